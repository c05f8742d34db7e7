"""Telling HTML from the less-than signs of `t<critical and p>alpha`."""

import re
from collections.abc import Iterator

_NEED_NO_CLOSING = {"br", "hr", "img", "wbr", "col", "li", "dt", "dd", "tr", "td", "th", "input", "embed", "source"}
_ATTRIBUTE = r"""\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?+"""
_ANGLE = re.compile(
    r"(?P<kept>"
    r"<!--(?:(?!<!--|-->).)*+-->"
    r"|</[a-zA-Z][\w-]*+\s*+>"
    r"|<(?:(?:f|ht)tps?://[^<>\s]*+|[^<>\s@]++@[^<>\s]++)>"  # an address that Markdown makes a link of
    r"|(?:(?<=\]\()|(?<=\]: ))<"  # a link's address that has spaces
    rf")|<(?P<name>[a-zA-Z][\w-]*+)(?P<attributes>(?:{_ATTRIBUTE})*+)\s*+/?>"
    r"|<(?=[a-zA-Z/!?])",
    re.DOTALL,
)
_CLOSING = re.compile(r"</([a-zA-Z][\w-]*+)\s*+>")


def angles(source: str) -> Iterator[tuple[int, str | None]]:
    """The position of each `<` that HTML would take for an opening tag, with the tag's name if it is meant as one."""
    if "<" not in source:
        return
    closed = _NEED_NO_CLOSING | {name.lower() for name in _CLOSING.findall(source)}
    for angle in _ANGLE.finditer(source):
        if angle["kept"]:
            continue
        name, attributes = (angle["name"] or "").lower(), angle["attributes"] or ""
        is_markup = "=" in attributes or attributes.strip() in ("", "open")
        opens_paragraph = name == "p" and source[angle.start() - 1 : angle.start()] in ("", "\n")
        yield angle.start(), name if is_markup and (name in closed or opens_paragraph) else None


def replace_less_than_signs(source: str, replacement: str) -> str:
    pieces, start = [], 0
    for position, tag in angles(source):
        if not tag:
            pieces.append(source[start:position])
            start = position + 1
    return replacement.join([*pieces, source[start:]])
