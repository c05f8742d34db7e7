"""Typeset prose as one line of plain text, for a spreadsheet's cell or a terminal: a fraction becomes (a+b)/c."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element, fromstring

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
RAISED = {"2": "²", "3": "³", "T": "ᵀ", "′": "′", "*": "*", "∗": "*"}
# For each of MathML's accents: the mark that goes over one letter, and the word that goes before anything longer.
HAT, BAR, TILDE = ("\u0302", "est"), ("\u0304", "mean"), ("\u0303", "tilde")
ACCENTS = {"\u0302": HAT, "ˆ": HAT, "\u0332": BAR, "¯": BAR, "˜": TILDE, "~": TILDE}
SCRIPTS = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
APPLIED_TO = "\u2061"
SIGNS = tuple("=≈<>≤≥+−±;,")
_READ_AS_ONE = re.compile(r"\d[\d., ]*|[A-Z]{3,}|\([^()]*\)")
_UNSEEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\u2062-\u2064\ufffe\uffff]")  # XML also forbids most of them


def as_plain_line(html: str) -> str:
    """`html` is what `Writer` gives: escaped text with MathML in it."""
    xml = re.sub(r"&\w+;", lambda entity: escape(unescape(entity[0])), html)  # XML knows only five named entities
    root = fromstring(f"<p>{_UNSEEN.sub(' ', xml)}</p>")
    return (root.text or "") + "".join(_written(formula) + (formula.tail or "") for formula in root)


def _written(element: Element) -> str:
    parts = [_written(child) for child in element]

    def whole(place: int) -> str:
        is_one = _is_one_symbol(element[place]) or _READ_AS_ONE.fullmatch(parts[place])
        return parts[place] if is_one else f"({parts[place]})"

    def raised(place: int) -> str:
        if any(inner.tag in ("msup", "msubsup") for inner in element[place].iter()):
            return f"^({parts[place]})"
        return RAISED.get(parts[place]) or f"^{whole(place)}"

    match element.tag:
        case "mfrac":
            return f"{whole(0)}/{whole(1)}"
        case "msqrt":
            inside = _row(element, parts)
            return f"√{inside}" if len(element) == 1 and element[0].tag in ("mi", "mn") else f"√({inside})"
        case "mroot":
            return f"{whole(0)}^(1/{whole(1)})"
        case "mover" if parts[1] in ACCENTS:
            mark, word = ACCENTS[parts[1]]
            return parts[0] + mark if len(parts[0]) == 1 else f"{word}({parts[0]})"
        case "munder" if parts[1].startswith("("):  # a standard error under its estimate
            return f"{parts[0]} [{parts[1][1:-1]}]"
        case "msup" | "mover":
            return parts[0] + raised(1)
        case "msub" | "msubsup" | "munder" | "munderover":
            index = parts[1] if parts[1].isalnum() else whole(1)
            lowered = index.translate(SUBSCRIPTS) if index.isdigit() else f"_{index}"
            return parts[0] + lowered + (raised(2) if parts[2:] else "")
        case "mtable":
            return "; ".join(parts)
        case "mtr":
            return "  ".join(parts)
        case "mspace":
            return " " if element.get("width") else ""
    return (element.text or "") + _row(element, parts)


def _row(row: Element, parts: list[str]) -> str:
    """Symbols side by side, with the brackets and spaces that height and size made needless on the page."""
    line = ""
    for place, (symbol, part) in enumerate(zip(row, parts, strict=True)):
        after = "".join(parts[place + 1 : place + 3]).strip()
        if symbol.tag == "mfrac":
            is_free_before = not line.strip() or line.rstrip().endswith((*SIGNS, "(", "|", "⋅"))
            is_free_after = not after or after.startswith((*SIGNS, ")", "|", "⋅"))
            part = part if is_free_before and is_free_after else f"({part})"
        elif part == APPLIED_TO:
            part = "" if after.startswith("(") or row[min(place + 1, len(row) - 1)].tag == "mfrac" else " "
        elif symbol.tag in (*SCRIPTS, "msqrt") and part[-1:].isalnum() and any(sign in part for sign in "_^√"):
            part += " " if after[:1].isalnum() and row[place + 1].tag != "mspace" else ""
        line += part
    return line


def _is_one_symbol(element: Element) -> bool:
    if element.tag == "mrow":
        shown = [child for child in element if child.tag != "mspace"]
        return len(shown) == 1 and _is_one_symbol(shown[0])
    if element.tag == "mtext":
        return (element.text or "").isalnum()
    return element.tag in ("mi", "mn", "mo", "msqrt", *SCRIPTS)
