"""How intricate a text may be. What is over a limit is shown as it was typed, and `check` names it."""

import re
from collections.abc import Mapping
from itertools import accumulate

from app.course.macros import written_out
from app.text import Text

# The typesetter recurses on each command and group, and a native stack that overflows ends the process.
MOST_TEX_PARTS = 1000
MOST_MACRO_DEPTH = 20
# Browsers stop nesting elements at about 500 levels, which breaks the rest of the page.
MOST_TEX_NESTING = 100
# Beyond these, Markdown's time grows faster than the text.
LONGEST_PARAGRAPH = 30_000
MOST_NESTING = 20
MOST_OPEN_LINKS = 50
MOST_CELLS = 20_000
MOST_LINK_CHARACTERS = 1_000_000

DEFINES_COMMAND = Text("a formula cannot define a command: put it under `macros:` in course.yml")
PARAGRAPH = re.compile(r"^.+(?:\n.+)*", re.MULTILINE)
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand)(?![a-zA-Z])")
_TOO_DEEP = re.compile(
    rf"^(?:(?:[ \t]*+(?:>|[-*+•] (?![-* ]*$)|\d{{1,9}}[.)] )){{{MOST_NESTING + 1}}}|[ \t]{{{8 * MOST_NESTING}}})",
    re.MULTILINE,
)
_LINK_DEFINITION = re.compile(r"\]:\s*+.*+\n?.*")
_ELEMENT_EDGE = re.compile(r"<[^<>]*[^/<>]>")
_OPEN_LINK = re.compile(r"""\]\((?![^()"'<\n]*+(?:"[^"()\n]*+")?\))""")


def paragraph_excess(paragraph: str, brackets: int) -> Text | None:
    """`brackets` counts the `[` of the whole text, each of which may repeat a link that the paragraph defines."""
    if len(paragraph) > LONGEST_PARAGRAPH:
        return Text("over @limit characters with no blank line")(limit=LONGEST_PARAGRAPH)
    if _TOO_DEEP.search(paragraph):
        return Text("lists or quotations nested over @limit deep")(limit=MOST_NESTING)
    if len(_OPEN_LINK.findall(paragraph)) > MOST_OPEN_LINKS:
        return Text("over @limit unclosed links in one paragraph")(limit=MOST_OPEN_LINKS)
    lines = paragraph.split("\n")
    if len(lines) * max(line.count("|") for line in lines) > MOST_CELLS:
        return Text("over @limit cells in one table")(limit=MOST_CELLS)
    if brackets * max(map(len, _LINK_DEFINITION.findall(paragraph)), default=0) > MOST_LINK_CHARACTERS:
        return Text("this link's address is too long for a text with so many links")
    return None


def formula_excess(tex: str, macros: Mapping[str, str]) -> Text | None:
    too_large = Text("over @limit commands and groups in one formula")(limit=MOST_TEX_PARTS)
    # Finding a macro's arguments takes as long as they are, at each level.
    if tex.count("\\") + tex.count("{") > 2 * MOST_TEX_PARTS:
        return too_large
    count = length = 0
    for written, depth in written_out(tex, macros):
        count += written[0] in "\\{"
        length += len(written)
        if depth > MOST_MACRO_DEPTH:
            return Text("a macro in this formula is defined through itself")
        if _DEFINITION.fullmatch(written):
            return DEFINES_COMMAND
        if count > MOST_TEX_PARTS or length > LONGEST_PARAGRAPH:
            return too_large
    return None


def mathml_excess(mathml: str) -> Text | None:
    if mathml.count("</") <= MOST_TEX_NESTING:
        return None
    steps = (-1 if tag.startswith("</") else 1 for tag in _ELEMENT_EDGE.findall(mathml))
    if max(accumulate(steps)) > MOST_TEX_NESTING:
        return Text("a formula nested over @limit deep")(limit=MOST_TEX_NESTING)
    return None
