"""A Word or OpenDocument text as lines, with its automatic numbers written out."""

import json
import subprocess
from collections.abc import Iterator
from typing import Any

from app.calculators.output.word import pandoc
from app.calculators.output.word.pandoc import Node
from app.problems import Refusal
from app.services.content.list_rows import rows_as_lines
from app.text import Text

READING_SECONDS = 20
INDENT = "    "
_LIMITED_MEMORY = "+RTS", "-M500m", "-RTS"
_LETTERED = ("LowerAlpha", "LowerRoman")


def document_lines(content: bytes, kind: str) -> list[str]:
    try:
        tree = pandoc.run(f"--from={kind}", "--to=json", *_LIMITED_MEMORY, given=content, seconds=READING_SECONDS)
        return list(_lines(json.loads(tree)["blocks"]))
    except (subprocess.SubprocessError, RecursionError):
        raise Refusal(Text("This document cannot be read. Copy its questions and paste them.")) from None


def _lines(blocks: list[Node]) -> Iterator[str]:
    for block in blocks:
        kind, content = block["t"], block.get("c", [])
        if kind in ("Para", "Plain"):
            yield from _words(content).split("\n")
        elif kind == "Header":
            yield f"# {_words(content[2])}"
        elif kind == "CodeBlock":
            yield from content[1].split("\n")
        elif kind in ("BlockQuote", "Div"):
            yield from _lines(content if kind == "BlockQuote" else content[1])
        elif kind == "BulletList":
            yield from (line for item in content for line in _item("- ", item))
        elif kind == "OrderedList":
            (start, style, _), items = content
            for number, item in enumerate(items, start):
                yield from _item("- " if style["t"] in _LETTERED else f"{number}. ", item)
        elif kind == "Table":
            rows = [*content[3][1], *(row for body in content[4] for row in body[2] + body[3]), *content[5][1]]
            yield from rows_as_lines([["\n".join(_lines(cell[4])) for cell in row[1]] for row in rows])


def _item(marker: str, blocks: list[Node]) -> list[str]:
    first, *rest = list(_lines(blocks)) or [""]
    return [marker + first, *(INDENT + line for line in rest)]


def _words(inline: Any) -> str:
    if isinstance(inline, list):
        return "".join(map(_words, inline))
    if not isinstance(inline, dict):
        return ""  # an attribute, or a link's address
    kind, content = inline["t"], inline.get("c", [])
    if kind == "Math":
        return f"${' '.join(content[1].split())}$"
    if kind in ("Str", "Code"):
        return str(content if kind == "Str" else content[1])
    if kind in ("Superscript", "Subscript"):
        return ("^" if kind == "Superscript" else "_") + _words(content)
    if kind == "Quoted":
        return f"“{_words(content)}”"
    spacing = {"Space": " ", "SoftBreak": " ", "LineBreak": "\n", "Note": "", "Image": "", "Strikeout": ""}
    return spacing[kind] if kind in spacing else _words(content)
