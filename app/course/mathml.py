"""TeX to MathML. The page shows it at once, and KaTeX draws over it if and when KaTeX arrives."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape

from math_core import LatexError, LatexToMathML

CACHED_FORMULAS = 20_000
_OVERLINE = '<mo stretchy="true">\u0332</mo></mover>'  # the style sheet draws this line, since Chromium does not
# Chromium does not enlarge a `\bigr)` that carries a power, unless it is one part of a row.
_BIG_BRACKET_WITH_SCRIPT = re.compile(r"(<msu[bp]>|<msubsup>)(<mo [^>]*minsize[^>]*>[^<]*</mo>)")


class Typesetter:
    """Raises `LatexError` if a macro's definition is not valid TeX."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        self._converter = LatexToMathML(macros=dict(macros), allow_unreliable_rendering=True, fancy_error=False)
        self._convert = lru_cache(CACHED_FORMULAS)(self._convert_afresh)

    def _convert_afresh(self, tex: str, display: bool) -> str:
        mathml = self._converter.convert_with_local_state(tex, displaystyle=display)
        # The wrapper is the block; the formula stays inline so that KaTeX can share its baseline.
        mathml = mathml.replace('display="block"', 'displaystyle="true"', 1)
        mathml = mathml.replace(_OVERLINE, _OVERLINE.replace("<mo ", '<mo class="overline" '))
        return _BIG_BRACKET_WITH_SCRIPT.sub(r"\1<mrow>\2<mi></mi></mrow>", mathml)

    def error(self, tex: str, display: bool = False) -> str | None:
        """Why the formula cannot be typeset, or None if it can."""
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
            inner = f"<code>{escape(tex)}</code>"
        return f'<span class="math{" display" if display else ""}" data-tex="{escape(tex)}">{inner}</span>'
