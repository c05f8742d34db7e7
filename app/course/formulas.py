"""Finding formulas in Markdown, so that Markdown never sees them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_FENCED_CODE = r"^[ \t]*(?P<fence>`{3,20}+|~{3,20}+)[^\n`]*+\n.*?^[ \t]*(?P=fence)"
_INLINE_CODE = r"(?<!`)(?P<ticks>`{1,20}+)[^`\n][^\n]*?(?P=ticks)"
_WITHIN_DOLLARS = r"(?:\\[^\n]|\\?\n(?![ \t]*\n)|[^$\\\n`])"
# LaTeX's own delimiters give way to dollars, code and the end of a paragraph or a block.
_WITHIN_LATEX = r"(?:\\[^\n]|\\?\n(?![ \t]*(?:\n|///))|[^$\\\n`])"
_ENVIRONMENT = r"(?:equation|align(?:ed|at)?|gather(?:ed)?|multline|eqnarray|split|cases|array|[pbvBV]?matrix)\*?"
_SPANS = re.compile(
    r"(?=[\\$`~]|^[ \t])(?:"  # most characters open nothing, and are passed over at once
    r"^```math\n(?P<fenced>[^`]++)```$|"
    rf"{_FENCED_CODE}|{_INLINE_CODE}|\\[\\$]"
    r"|(?:\$\$(?P<display>(?:\\.|[^$\\])++)\$\$"
    rf"|\\\[(?P<bracketed>(?:(?!\\[\[\]]){_WITHIN_LATEX})++)\\\]"
    rf"|(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENT})\}}"
    rf"(?:(?!\\(?:begin|end)\{{(?P=name)\}}){_WITHIN_LATEX})*+\\end\{{(?P=name)\}})"
    r")(?P<stop>[.,;](?=\s|\Z))?"
    rf"|\\\((?P<parenthesised>(?:(?!\\[()]){_WITHIN_LATEX})++)\\\)"
    # A closing dollar is never followed by a digit: that is how `$5-$10` stays a price range.
    rf"|\$(?!\s|\d+ [а-яё])(?P<inline>{_WITHIN_DOLLARS}++)(?:(?<!\s)|(?<=\\ ))\$(?!\d)"
    r"|(?P<stray>\$\$|(?<!\d)\$(?!\d)))",
    re.DOTALL | re.MULTILINE,
)
_TEX_SIGN = re.compile(r"\\[a-zA-Z]|(?<!\\)[_^={}<>+/]")
_QUOTE_MARKS = re.compile(r"(?:[ \t]*>)*")
_TWO_WORDS = re.compile(r"(?<![\\\w])[^\W\d]{2,} [^\W\d]{2,}")


@dataclass(frozen=True, slots=True)
class Formula:
    tex: str
    display: bool
    position: int
    end: int
    in_dollars: bool

    def is_accidental(self, source: str) -> bool:
        """Whether its dollars more likely belong to words, as in `df$x and df$y` or `$5 or about US$ 6`."""
        if self.display or not self.in_dollars:
            return False
        opens_inside_word = source[self.position - 1 : self.position].isalnum() and self.tex[0].isalnum()
        closes_inside_word = source[self.end : self.end + 1].isalpha()
        opens_price = self.tex[0].isdigit() and "\\" not in self.tex and bool(_TWO_WORDS.search(self.tex))
        return (opens_inside_word and closes_inside_word) or opens_price


def _formula(span: re.Match[str]) -> Formula | None:
    displayed = span["display"] or span["fenced"] or span["environment"] or _bracketed_tex(span)
    tex = displayed or span["inline"] or span["parenthesised"]
    if not tex:
        return None
    tex = _unquoted(tex, span)
    if not span["inline"]:
        # Punctuation after a displayed formula would otherwise open the next line.
        tex = tex.strip() + (span["stop"] or "")
    return Formula(tex, bool(displayed), span.start(), span.end(), in_dollars=span[0].startswith("$"))


def _bracketed_tex(span: re.Match[str]) -> str | None:
    r"""Markdown escapes brackets in the same way, so `see \[1\]` within a sentence stays text."""
    source, tex = span.string, span["bracketed"]
    if not tex:
        return None
    opens_line = source[span.start() - 1 : span.start()] in ("", "\n")
    closes_line = source[span.end() : span.end() + 1] in ("", "\n")
    is_spaced = tex.strip() and tex[0] == tex[-1] == " "
    return tex if (opens_line and closes_line) or is_spaced or _TEX_SIGN.search(tex) else None


def _unquoted(tex: str, span: re.Match[str]) -> str:
    """Without the `>` that opens each line of a quotation."""
    if "\n" not in tex:
        return tex
    marks = _QUOTE_MARKS.match(span.string, span.string.rfind("\n", 0, span.start()) + 1)
    depth = marks[0].count(">") if marks else 0
    return re.sub(rf"\n(?:[ \t]*>){{1,{depth}}}", "\n", tex) if depth else tex


def find_formulas(source: str) -> Iterator[Formula]:
    return filter(None, map(_formula, _SPANS.finditer(source)))


def stray_dollars(source: str) -> list[int]:
    """Positions of dollars that neither delimit a formula nor stand beside a price."""
    return [span.start() for span in _SPANS.finditer(source) if span["stray"]]


def replace_formulas(source: str, replacement: Callable[[Formula], str]) -> str:
    def replace(span: re.Match[str]) -> str:
        formula = _formula(span)
        return replacement(formula) if formula else span[0]

    return _SPANS.sub(replace, source)


def prose_only(source: str) -> str:
    """The source with formulas and code blanked out, every other character staying where it was."""

    def blank(span: re.Match[str]) -> str:
        return span[0] if span["bracketed"] and not _formula(span) else blanked(span[0])

    return _SPANS.sub(blank, source)


def blanked(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def skeleton(tex: str) -> str:
    """What a formula and its translation share: all but words, spacing, punctuation and the decimal mark."""
    wordless = re.sub(r"\\(?:text[a-z]*|mbox)\s*\{(?:[^{}]|\{[^{}]*\})*\}", "", tex).replace("{,}", ".")
    return re.sub(r"\\\\|\\[,;:! ]|\\q?quad|[\s{}&~]", "", wordless).replace(";", ",").rstrip(".,")
