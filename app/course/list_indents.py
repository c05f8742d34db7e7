"""Lists as people type them, rewritten in the four-space form that Python-Markdown insists on."""

import re

_ITEM = re.compile(r"(?:[-*+•]|(?P<number>\d{1,3})[.)])[ ]+(?=\S)")
_RULE = re.compile(r"([-*] *){3,}")
_FENCES = ("```", "~~~")
INDENT = "    "


def even_lists(source: str) -> str:
    lines: list[str] = []
    markers: list[int] = []  # the column of each open item's marker, outermost first
    code_indent: int | None = None
    for line in source.expandtabs(4).split("\n"):
        text = line.lstrip(" ")
        column = len(line) - len(text)
        in_paragraph = bool(lines and lines[-1].strip())
        if text.startswith(_FENCES):
            code_indent = column if code_indent is None else None
            lines.append(text)
        elif code_indent is not None:
            lines.append(line[min(column, code_indent) :])
        elif not text:
            lines.append("")
        elif _opens_item(text, may_interrupt=bool(markers) or not in_paragraph):
            # One space of difference is untidy typing, not nesting.
            markers = [marker for marker in markers if marker < column - 1]
            written = INDENT * len(markers)
            while item := _ITEM.match(text):
                markers.append(column)
                written += f"{item['number']}. " if item["number"] else "- "
                column, text = column + item.end(), text[item.end() :]
            lines += ["", written + text]
        elif text.startswith("///") and not (markers := [marker for marker in markers if marker < column]):
            lines += ["", text, ""]
        elif markers:
            if not in_paragraph:
                markers = [marker for marker in markers if marker < column]
            indented = INDENT * len(markers) + text
            lines += ["", indented, ""] if text.startswith("///") else [indented]
        else:
            starts_table = text.startswith("|") and in_paragraph and "|" not in lines[-1]
            lines += ["", line] if starts_table else [line]
    return "\n".join(lines)


def _opens_item(text: str, may_interrupt: bool) -> bool:
    """A wrapped sentence may start a line with `12.`, so only 0 or 1 opens a list inside a paragraph."""
    item = _ITEM.match(text)
    return bool(item and not _RULE.fullmatch(text) and (may_interrupt or item["number"] in (None, "0", "1")))
