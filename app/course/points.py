"""The blocks of a card that are lists: its key points, its other names, and its lines of the formula sheet."""

import re
import zlib
from dataclasses import dataclass

from app.course.formulas import prose_only, replace_formulas

_BULLET = re.compile(r"^(?:[-*+•]|\d{1,2}[.)])[^\S\n]", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Point:
    key: str  # the same in every language, and wherever in the list the point is moved
    text: str


def key_of(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def list_items(source: str) -> list[str]:
    """Each on one line. With no bullets, every line is an item."""
    bullets = list(_BULLET.finditer(prose_only(source)))
    starts, ends = [0, *(bullet.end() for bullet in bullets)], [*(bullet.start() for bullet in bullets), len(source)]
    items = [source[start:end] for start, end in zip(starts, ends, strict=True)] if bullets else source.splitlines()
    return [" ".join(item.split()) for item in items if item.strip()]


def word_count(source: str) -> int:
    """A formula is one word, and a dash is none."""
    return sum(any(map(str.isalnum, word)) for word in replace_formulas(source, lambda _: "x").split())
