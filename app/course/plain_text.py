"""Plain text with optional formulas, as the Markdown that shows it just as it was typed."""

import re
from collections.abc import Iterator
from html import unescape

from app.course.formulas import Formula, find_formulas

# Only what Markdown, or `check`, would take for markup, so that the card's file stays easy to read.
_MARKUP = re.compile(
    r"\\\$|[\\*`$]|(?<![^\W_])_|_(?![^\W_])"
    r"|&(?=#?\w+;)|<(?!=?[\d.,;)]*+(?: |$))"
    r"|(?<=\])[(:]|(?<=\[)(?:[\[!^]|(?=sound:|latex\]).)|(?<=([=~%{]))\1"
    r"|^(?:[#>]|[-+](?= |$)|-(?=--)|/(?=//)|:(?=:)|!(?=!!))"
)
# Every break that a course's file is split at, with the indent after it, which would make the line code.
_LINE_BREAK = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]\s*")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= )")
_ESCAPE = re.compile(r"\\(\W|_)|&#?\w{1,8};")
_TAKES_BACKSLASH = "\\*`$_#>-+!"


def text_to_markdown(text: str) -> str:
    """Markdown would run lines together, so each becomes a paragraph."""
    lines = [""]
    for piece in _pieces(text):
        if isinstance(piece, Formula):
            lines[-1] += written_formula(piece.tex, piece.display, before=text[piece.end : piece.end + 1])
        else:
            first, *others = (_escaped(re.sub(r"[ \t]+", " ", line)) for line in _LINE_BREAK.split(piece))
            lines[-1] += first
            lines += others
    return "\n\n".join(lines)


def as_read(markdown: str) -> str:
    """One line with no escapes, so that two spellings of a question compare equal. Letter case counts: r is not R."""

    def read(piece: str | Formula) -> str:
        if isinstance(piece, Formula):
            return written_formula(piece.tex, piece.display, before="")
        return _ESCAPE.sub(lambda escape: escape[1] or unescape(escape[0]), piece.replace("<br>", " "))

    return " ".join("".join(map(read, _pieces(markdown))).split())


def written_formula(tex: str, display: bool, before: str) -> str:
    """`before` is the text that follows the formula."""
    tex = " ".join(tex.split())
    if tex.endswith("\\") and not tex.endswith("\\\\"):
        tex += " "
    if display:
        return f"$${tex}$$"
    in_dollars = f"${tex}$"
    is_found = any(find_formulas(in_dollars + before[:1]))
    return in_dollars if is_found and not (tex[:1].isalnum() and before[:1].isalpha()) else rf"\({tex}\)"


def _pieces(text: str) -> Iterator[str | Formula]:
    start = 0
    for formula in find_formulas(text):
        if formula.tex and not formula.is_accidental(text):
            yield text[start : formula.position]
            yield formula
            start = formula.end
    yield text[start:]


def _escaped(line: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(_escape, line))


def _escape(found: re.Match[str]) -> str:
    sign = found[0][-1]  # `\$` is a dollar sign here too
    if sign in _TAKES_BACKSLASH:
        return "\\" + sign
    return {"<": "&lt;", "&": "&amp;"}.get(sign, f"&#{ord(sign)};")
