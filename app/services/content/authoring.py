"""Starting a course's folder and adding card files to it. No existing file is ever overwritten."""

import re
import secrets
import shutil
from difflib import get_close_matches
from pathlib import Path

import yaml

from app import paths
from app.course.course import title_of
from app.course.file_kinds import (
    COURSE_FILE,
    DATA_FOLDER,
    FIGURE_TYPES,
    LESSON_FILE,
    Files,
    is_hidden,
    kind_of,
    without_order,
)
from app.course.new_card import card_file, slug
from app.course.plain_text import text_to_markdown
from app.locale import Language
from app.problems import Refusal
from app.text import Text


def copy_bundled_course(folder: Path) -> None:
    _require_empty(folder)
    # Without the permissions: an installed package may be read-only.
    for source in (path for path in paths.CONTENT.rglob("*") if path.is_file()):
        target = folder / source.relative_to(paths.CONTENT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def start_blank_course(folder: Path, title: str, language: Language) -> None:
    _require_empty(folder)
    folder.mkdir(parents=True, exist_ok=True)
    fields = {"title": title, "languages": [language]}
    _create(folder / COURSE_FILE, yaml.safe_dump(fields, allow_unicode=True, sort_keys=False))


def require_course(folder: Path) -> None:
    if not (folder / COURSE_FILE).is_file():
        reason = Text("@folder is not a course: it has no course.yml. `statcards init` starts one.")
        raise Refusal(reason(folder=folder))


def start_card(chapter: Path, question: str, number: int | None) -> Path:
    """A folder that does not exist is made, unless its name looks like a slip for another chapter's."""
    course = chapter.resolve().parent
    require_course(course)
    if chapter.name == DATA_FOLDER:
        raise Refusal(Text("@folder holds data sets, not cards.")(folder=chapter))
    if not chapter.exists() and (similar := _similar_chapter(course, chapter.name)):
        reason = Text("There is no chapter @name. Did you mean @similar? To start a chapter, make its folder first.")
        raise Refusal(reason(name=chapter.name, similar=similar))
    chapter.mkdir(exist_ok=True)
    if not any(chapter.iterdir()) and without_order(chapter.name) not in _names_beside(chapter):
        start_lesson(chapter, title_of(chapter.name))
    return add_card(chapter, next_order(chapter) if number is None else number, question, "", number)


def add_card(chapter: Path, order: int, question: str, answer: str, number: int | None) -> Path:
    card_id = fresh_id(slug(question) or "card")
    path = chapter / f"{order:03}-{card_id}.md"
    _create(path, card_file(card_id, question, answer, number))
    return path


def start_lesson(chapter: Path, title: str) -> None:
    chapter_id = fresh_id(slug(title) or "chapter")
    _create(chapter / LESSON_FILE, f"---\nid: {chapter_id}\n---\n# {text_to_markdown(title)}\n")


def fresh_id(name: str) -> str:
    """It ends in random letters, so that it cannot inherit the history or the exams of what was deleted."""
    return f"{name}-{''.join(secrets.choice('bcdfghjkmnpqrstvwxz') for _ in range(4))}"


def _names_beside(chapter: Path) -> set[str]:
    """A folder named like one of these, but for its order, continues that chapter."""
    return {without_order(path.name) for path in chapter.resolve().parent.iterdir() if path.name != chapter.name}


def _similar_chapter(course: Path, name: str) -> str | None:
    folders = [path.name for path in course.iterdir() if path.is_dir() and not is_hidden(path.name)]
    by_name = {without_order(folder).casefold(): folder for folder in folders if folder != DATA_FOLDER}
    alike = [by_name[match] for match in get_close_matches(without_order(name).casefold(), by_name, cutoff=0.8)]
    same_order = [folder for folder in folders if order_of(name) and order_of(folder) == order_of(name)]
    return next(iter(alike + same_order), None)


def write_files(folder: Path, files: Files) -> int:
    """A whole course into an empty folder. Returns the number of files."""
    _require_empty(folder)
    visible = [path for path in files if kind_of(path)]
    for path in visible:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (folder / path).open("xb") as file:
            file.write(files[path])
    return len(visible)


def next_order(folder: Path) -> int:
    # A picture's name may start with a date.
    ordered = (path.name for path in folder.iterdir() if path.suffix.lower() not in FIGURE_TYPES)
    return 1 + max(map(order_of, ordered), default=0)


def order_of(name: str) -> int:
    digits = re.match("[0-9]+", name)
    return int(digits[0]) if digits else 0


def _require_empty(folder: Path) -> None:
    if folder.exists() and not all(is_hidden(path.name) for path in folder.iterdir()):
        raise Refusal(Text("@folder is not empty.")(folder=folder))


def _create(path: Path, text: str) -> None:
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
