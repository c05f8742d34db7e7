"""Typeset prose as one line of plain text, for a spreadsheet's cell: a fraction becomes (a+b)/c."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element, fromstring

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def as_plain_line(html: str) -> str:
    """`html` is what `Writer.prose` gives: escaped text with MathML in it."""
    xml = re.sub(r"&\w+;", lambda entity: escape(unescape(entity[0])), html)  # XML knows only five named entities
    return _written(fromstring(f"<p>{xml}</p>")).translate(INVISIBLE_OPERATORS)


def _written(element: Element) -> str:
    parts = [_written(child) for child in element]
    match element.tag:
        case "mfrac":
            return f"{_bracketed(parts[0])}/{_bracketed(parts[1])}"
        case "msqrt":
            return f"√{_bracketed(''.join(parts))}"
        case "msup":
            return parts[0] + _raised(parts[1])
        case "msub" | "msubsup":
            lowered = parts[1].translate(SUBSCRIPTS) if parts[1].isdigit() else f"_{_bracketed(parts[1])}"
            return parts[0] + lowered + "".join(map(_raised, parts[2:]))
    return (element.text or "") + "".join(part + (child.tail or "") for part, child in zip(parts, element, strict=True))


def _raised(power: str) -> str:
    return "²" if power == "2" else f"^{_bracketed(power)}"


def _bracketed(text: str) -> str:
    return text if text.isalnum() else f"({text})"
