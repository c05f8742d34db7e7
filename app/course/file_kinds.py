"""What a file is, judged by its place in the course folder."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import lru_cache
from pathlib import PurePosixPath

from app.locale import LANGUAGES, Language

Files = Mapping[str, bytes]

CACHED_PATHS = 20_000
COURSE_FILE = "course.yml"
LESSON_FILE = "index.md"
DATA_FOLDER = "data"
FIGURE_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}


class Kind(Enum):
    COURSE = auto()
    PAGE = auto()
    LESSON = auto()
    CARD = auto()
    FIGURE = auto()
    DATA = auto()


DOCUMENTS = (Kind.PAGE, Kind.LESSON, Kind.CARD)


def is_hidden(name: str) -> bool:
    """Git's folder, editors' scratch files, and drafts, which start with an underscore."""
    return name.startswith((".", "_", "~", "#")) or name.endswith("~")


@lru_cache(CACHED_PATHS)
def kind_of(path: str) -> Kind | None:
    file = PurePosixPath(path)
    if any(map(is_hidden, file.parts)) or file.name.upper().startswith("README"):
        return None
    if path == COURSE_FILE:
        return Kind.COURSE
    if file.parts[0] == DATA_FOLDER:
        return Kind.DATA if len(file.parts) == 2 else None
    if file.suffix.lower() in FIGURE_TYPES:
        return Kind.FIGURE
    if file.suffix != ".md":
        return None
    if len(file.parts) == 1:
        return Kind.PAGE
    return Kind.LESSON if original_of(path)[0] == f"{file.parts[0]}/{LESSON_FILE}" else Kind.CARD


def is_card(path: str) -> bool:
    return kind_of(path) is Kind.CARD and not original_of(path)[1]


def folder_of(path: str) -> str:
    """The topmost one, which for a card is its chapter's."""
    return path.partition("/")[0]


def original_of(path: str) -> tuple[str, Language | None]:
    """`a.en.md` translates `a.md` into English; `a.md` translates nothing."""
    stem, _, language = path.removesuffix(".md").rpartition(".")
    return (f"{stem}.md", language) if language in LANGUAGES else (path, None)


def without_order(name: str) -> str:
    return re.sub(r"^\d+[-_. ]+(?=.)", "", name)


def reading_order(path: str) -> list[str | int]:
    """Sorts `2-a` before `10-b`."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", path))]
