"""TeX to MathML. The page shows it at once, and KaTeX draws over it if and when KaTeX arrives."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from html import escape

from math_core import LatexError, LatexToMathML

from app.course.limits import DEFINES_COMMAND, formula_excess, mathml_excess
from app.text import Text

CACHED_FORMULAS = 20_000
BUILT_IN_MACROS = {"mbox": r"{\text{#1}}"}
_NUMBERED_ENVIRONMENT = re.compile(r"\\begin\{(?:equation|align|gather|multline)\*?\}")
_TAG = re.compile(r"\\tag(?![a-zA-Z])")
_STRUCTURE = re.compile(r"\\(?:begin|end|left|right)(?![a-zA-Z])|\\.|[{}&]")
_EMPTY_MARGIN = re.compile(r'<mtd style="width: [\d.]+%"></mtd>')
_NUMBER_CELL = re.compile(r'(<mtd style=")width: [\d.]+%')
_OVERLINE = '<mo stretchy="true">\u0332</mo></mover>'  # the style sheet draws this line, since Chromium does not
# Chromium does not enlarge a `\bigr)` that carries a power, unless it is one part of a row.
_BIG_BRACKET_WITH_SCRIPT = re.compile(r"(<msu[bp]>|<msubsup>)(<mo [^>]*minsize[^>]*>[^<]*</mo>)")


class Typesetter:
    """Raises `LatexError` if a macro's definition is not valid TeX."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        self.macros = BUILT_IN_MACROS | dict(macros)
        self._converter = LatexToMathML(macros=self.macros, allow_unreliable_rendering=True, fancy_error=False)
        self._convert = lru_cache(CACHED_FORMULAS)(self._convert_afresh)

    def _convert_afresh(self, tex: str, display: bool) -> str | Text:
        """The MathML, or the limit that the formula is over."""
        if excess := formula_excess(tex, self.macros):
            return excess
        try:
            mathml = self._to_mathml(_with_rows(tex), display)
        except LatexError:
            mathml = self._to_mathml(tex, display)  # so that the rows never make valid TeX a fault
        return mathml_excess(mathml) or _fitted(mathml)

    def _to_mathml(self, tex: str, display: bool) -> str:
        if display and _TAG.search(tex) and not _NUMBERED_ENVIRONMENT.search(tex):
            tex = f"\\begin{{equation*}}{tex}\n\\end{{equation*}}"
        return self._converter.convert_with_local_state(tex, displaystyle=display)

    def excess(self, tex: str, display: bool = False) -> Text | None:
        with suppress(LatexError):
            if isinstance(converted := self._convert(tex, display), Text):
                return converted
        return None

    def error(self, tex: str, display: bool = False) -> str | None:
        """Why the formula is not valid TeX, or None if it is."""
        try:
            self._convert(tex, display)
        except LatexError as error:
            return str(error).partition(": ")[2]
        return None

    def mathml(self, tex: str, display: bool = False) -> str:
        """The formula as HTML. What only KaTeX can typeset is shown as TeX until KaTeX does."""
        try:
            inner = self._convert(tex, display)
        except LatexError:
            inner = _as_typed(tex)
        if inner is DEFINES_COMMAND:
            inner = _as_typed(tex)
        elif isinstance(inner, Text):
            return _as_typed(tex)  # it would stall KaTeX too
        kind = "math display" if display else "math"
        return f'<span class="{kind}" data-tex="{escape(_with_rows(tex))}">{inner}</span>'


def _fitted(mathml: str) -> str:
    # The wrapper is the block; the formula stays inline so that KaTeX can share its baseline.
    mathml = mathml.replace('display="block"', 'displaystyle="true"', 1)
    if "width: 100%" in mathml:
        # A numbered equation asks for the page's width, but here a formula's box is only as wide as the formula.
        mathml = _EMPTY_MARGIN.sub("", mathml.replace(' style="width: 100%"', ""))
        mathml = _NUMBER_CELL.sub(r"\1padding-left: .6em", mathml)
    mathml = mathml.replace(_OVERLINE, _OVERLINE.replace("<mo ", '<mo class="overline" '))
    return _BIG_BRACKET_WITH_SCRIPT.sub(r"\1<mrow>\2<mi></mi></mrow>", mathml)


def _as_typed(tex: str) -> str:
    return f"<code>{escape(tex)}</code>"


def _with_rows(tex: str) -> str:
    r"""Outside an environment `\\` breaks a line only for KaTeX: MathML and Anki would run the lines together."""
    if "\\\\" not in tex:
        return tex
    depth, outermost = 0, set()
    for token in _STRUCTURE.findall(tex):
        depth += (token in ("{", r"\begin", r"\left")) - (token in ("}", r"\end", r"\right"))
        if depth == 0:
            outermost.add(token)
    if "\\\\" not in outermost or _NUMBERED_ENVIRONMENT.search(tex):
        return tex
    environment = "aligned" if "&" in outermost else "gathered"
    return f"\\begin{{{environment}}}{tex}\n\\end{{{environment}}}"
