"""What the site would show otherwise than its author meant. It is reported, and the file still served."""

import re
from collections.abc import Iterator
from functools import lru_cache

import nh3

from app.course.document import CACHED_DOCUMENTS, Document
from app.course.faults import Fault, line_at
from app.course.file_checks import tex_fault
from app.course.formulas import Formula, blanked, find_formulas, prose_only
from app.course.inline_html import angles
from app.course.limits import DEFINES_COMMAND, PARAGRAPH, paragraph_excess
from app.course.mathml import Typesetter
from app.text import Text

Finding = tuple[int, Text]

# Each pattern opens with its sign and only then looks behind, which is several times quicker to search for.
_FOREIGN_SYNTAX = {
    # > [!note]   :::note   !!! note
    r"\[!(?:(?<=>\[!)|(?<=> \[!))[\w-]+\]|^(?::::|!!!) ?\{?\.?\w+": Text(
        "`@text` would show as typed: for a box, write `/// details | Title` or `/// mistake`"
    ),
    # ![[plot.png]]
    r"!\[\[[^\[\]\n]+\]\]": Text("`@text` would show as typed: an image is `![what it shows](file.png)`"),
    # [[Variance]], but not R's x[[name]]
    r"\[\[(?<![\w!\\\])]\[\[)[^\W\d][^\[\]\n]*\]\](?!\()": Text(
        "`@text` would show as typed: a link is `[words](card:id)`"
    ),
    # ==marked==   ~~struck~~
    r"==(?<![\w=]==)[^\s=][^=\n]*+(?<!\s)==|~~[^\s~][^~\n]*+~~": Text(
        "`@text` would show as typed: write `<mark>…</mark>` to highlight and `<del>…</del>` to strike out"
    ),
    r"%%[^%]++%%": Text("`@text` would be shown to students: a comment is `<!-- … -->`"),
    r"\[\^(?<!\\\[\^)[\w-]+\]": Text("`@text`: there are no footnotes, so put the remark in the text"),
    r"\{\{c\d+::|\[sound:|\[latex\]": Text("`@text` works only in Anki"),
    r"\\[a-zA-Z]{2,}": Text("`@text` is TeX outside a formula: put it between dollars, or use Markdown"),
}
_FOREIGN = [(re.compile(pattern, re.MULTILINE), reason) for pattern, reason in _FOREIGN_SYNTAX.items()]
# Emphasis opens between words. Stars that are left, as in a*x + b*y or p*, q*, were not meant as it.
_EMPHASIS = re.compile(r"(?<![\w)\\*])(\*{1,3})(?![\s*])[^*]*+(?<!\s)\1")
_STARS = re.compile(r"\*(?<=[\w)]\*)(?![\s*])[^*\n]*+(?<![\s\\])\*(?!\*)")
_NOT_PROSE = re.compile(
    r"<!--(?:(?!<!--|-->)[\s\S])*+-->|<(code|pre)>(?:(?!</?\1>)[\s\S])*+</\1>"
    r"|\b[A-Z]:\\\S*|://[\w/.?&=%#~-]*"  # a Windows path, an address
    r"|^(?![-*+•] |\d+[.)] | ).++\n\n(?P<indented>(?:(?: {4}|\t).*\n+)++)",
    re.MULTILINE,
)
_TABLE = re.compile(r"\n(?P<rule>(?=[-: ]*+\|)(?=[|: ]*+-)[-:| ]++)\n(?P<rows>(?:.++\n)*+)")
_TEX_COMMENT = re.compile(r"\d%|\A[^\n]*?(?<!\\)%[^\n]*+\Z")
_TEX_REFERENCE = re.compile(r"\\(?:eq)?ref(?![a-zA-Z])")


@lru_cache(CACHED_DOCUMENTS)
def _findings(source: str, typesetter: Typesetter, katex_only: bool) -> tuple[Finding, ...]:
    if excesses := tuple(_over_limits(source)):
        return excesses
    prose = _NOT_PROSE.sub(_without_code, prose_only(source))
    findings = [*_foreign_syntax(source, prose), *_dropped_tags(prose), *_dropped_cells(prose)]
    for formula in find_formulas(source):
        if reason := _misread(formula, source) or _not_typeset(formula, typesetter, katex_only):
            findings.append((formula.position, reason))
    return tuple(findings)


def check_garbling(document: Document, typesetter: Typesetter, katex_only: bool) -> Iterator[Fault]:
    for position, reason in _findings(document.source, typesetter, katex_only):
        yield Fault(document.path, line_at(document.source, position), reason)


def _without_code(found: re.Match[str]) -> str:
    code = found["indented"] or found[0]
    return found[0].removesuffix(code) + blanked(code)


def _over_limits(source: str) -> Iterator[Finding]:
    brackets = source.count("[")
    for paragraph in PARAGRAPH.finditer(source):
        if reason := paragraph_excess(paragraph[0], brackets):
            yield paragraph.start(), reason


def _foreign_syntax(source: str, prose: str) -> Iterator[Finding]:
    for pattern, reason in _FOREIGN:
        for found in pattern.finditer(prose):
            yield found.start(), reason(text=" ".join(source[found.start() : found.end()].split())[:60])
    for found in _STARS.finditer(_EMPHASIS.sub(lambda emphasis: blanked(emphasis[0]), prose)):
        reason = Text(r"the stars in `@text` would turn into italics: write a formula, or `\*`")
        yield found.start(), reason(text=" ".join(source[found.start() : found.end()].split())[:60])


def _dropped_tags(prose: str) -> Iterator[Finding]:
    for position, tag in angles(prose):
        if tag and tag not in nh3.ALLOWED_TAGS | {"tfoot"}:
            yield position, Text("the HTML tag `<@name>` is not shown")(name=tag)


def _dropped_cells(prose: str) -> Iterator[Finding]:
    def width(row: str) -> int:
        return len(re.split(r"(?<!\\)\|", row.strip().strip("|")))

    for table in _TABLE.finditer(prose):
        position, columns = table.start("rows"), width(table["rule"])
        for row in table["rows"].split("\n"):
            if width(row) > columns:
                yield position, Text(r"the row has more cells than the table: a bar inside a cell is `\|`")
            position += len(row) + 1


def _misread(formula: Formula, source: str) -> Text | None:
    if formula.is_accidental(source):
        return Text(r"`@text` would become a formula: a dollar sign is `\$`")(text=f"${formula.tex[:60]}$")
    if _TEX_COMMENT.search(formula.tex):
        return Text(r"`%` hides the rest of a formula's line: a per cent sign is `\%`")
    if _TEX_REFERENCE.search(formula.tex):
        return Text(r"a formula cannot refer to another: number it with `\tag{1}` and write (1)")
    return None


def _not_typeset(formula: Formula, typesetter: Typesetter, katex_only: bool) -> Text | None:
    """Bad TeX between dollars is not reported here, since it keeps the whole file from being served."""
    if excess := typesetter.excess(formula.tex, formula.display):
        return None if katex_only and excess is DEFINES_COMMAND else excess
    return None if katex_only or formula.in_dollars else tex_fault(formula, typesetter)
