"""Turning imported questions into card files, in chapters that exist or are started for them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from app.course.document import parse_document
from app.course.faults import BrokenFile
from app.course.file_kinds import (
    DATA_FOLDER,
    Kind,
    folder_of,
    kind_of,
    without_order,
)
from app.course.new_card import slug
from app.course.plain_text import as_read
from app.services.content.authoring import add_card, next_order, require_course, start_lesson
from app.services.content.course_folder import read_folder
from app.services.content.question_table import Entry
from app.text import Text


@dataclass(frozen=True, slots=True)
class ImportPlan:
    chapters: dict[str, Path]
    """The folders that exist, by title and by name."""
    new_chapters: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Text] = field(default_factory=list)


def plan_import(course: Path, entries: Iterable[Entry], default_chapter: str) -> ImportPlan:
    """Importing the same table again adds nothing."""
    require_course(course)
    questions, chapters = _titles(course)
    plan, title = ImportPlan(chapters), default_chapter
    known_chapters = set(chapters)
    for entry in entries:
        # A chapter's name is often written once, or in a merged cell, for the rows below it.
        title = entry.chapter or title
        if not entry.question or not entry.answer:
            plan.skipped.append(Text("row @row: no question or no answer")(row=entry.row))
        elif as_read(entry.question) in questions:
            plan.skipped.append(Text("row @row: the course has this question")(row=entry.row))
        else:
            questions.add(as_read(entry.question))
            plan.entries.append(replace(entry, chapter=title))
            if _chapter_key(title) not in known_chapters:
                known_chapters.add(_chapter_key(title))
                plan.new_chapters.append(title)
    return plan


def write_cards(course: Path, plan: ImportPlan) -> list[Path]:
    chapters = plan.chapters | {_chapter_key(title): _add_chapter(course, title) for title in plan.new_chapters}
    next_orders = {chapter: next_order(chapter) for chapter in set(chapters.values())}
    written = []
    for entry in plan.entries:
        chapter = chapters[_chapter_key(entry.chapter)]
        order = next_orders[chapter] if entry.number is None else entry.number
        next_orders[chapter] = max(next_orders[chapter], order + 1)
        for name, content in entry.pictures.items():
            with suppress(FileExistsError), (chapter / name).open("xb") as picture:
                picture.write(content)
        written.append(add_card(chapter, order, entry.question, entry.answer, entry.number))
    return written


def _titles(course: Path) -> tuple[set[str], dict[str, Path]]:
    """The course's questions, and its chapters' folders by title and by name."""
    questions: set[str] = set()
    chapters: dict[str, Path] = {}
    for path, content in read_folder(course)[0].items():
        folder = folder_of(path)
        if (kind := kind_of(path)) in (Kind.CARD, Kind.LESSON):
            chapters |= dict.fromkeys((_chapter_key(folder), _chapter_key(without_order(folder))), course / folder)
            with suppress(BrokenFile):
                title = parse_document(path, content).title
                if kind is Kind.CARD:
                    questions.add(as_read(title))
                else:
                    chapters[_chapter_key(title)] = course / folder
    return questions, chapters


def _add_chapter(course: Path, title: str) -> Path:
    order, name = next_order(course), slug(title) or "chapter"
    taken = {without_order(path.name) for path in course.iterdir()} | {DATA_FOLDER}
    folder = course / (f"{order:02}-{name}-{order}" if name in taken else f"{order:02}-{name}")
    folder.mkdir()
    start_lesson(folder, title)
    return folder


def _chapter_key(title: str) -> str:
    return as_read(title).casefold()
