"""Starting a course's folder and adding card files to it. No existing file is ever overwritten."""

import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import yaml

from app import paths
from app.course.document import parse_document
from app.course.faults import BrokenFile
from app.course.file_kinds import COURSE_FILE, DATA_FOLDER, LESSON_FILE, Kind, is_hidden, kind_of, without_order
from app.course.new_card import card_file, slug
from app.locale import Language
from app.problems import Refusal
from app.services.content.course_folder import read_folder
from app.services.content.question_table import Entry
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


def add_card(chapter: Path, question: str, answer: str, number: int | None = None) -> Path:
    """The id ends in random letters, so that it cannot inherit the history of a card that was deleted."""
    chapter.mkdir(exist_ok=True)
    card_id = f"{slug(question) or 'card'}-{''.join(secrets.choice('bcdfghjkmnpqrstvwxz') for _ in range(4))}"
    path = chapter / f"{_next_order(chapter) if number is None else number:03}-{card_id}.md"
    _create(path, card_file(card_id, question, answer, number))
    return path


def import_cards(course: Path, entries: Iterable[Entry], default_chapter: str) -> tuple[list[Path], list[Text]]:
    """The files written, and why each other row was left out. Importing the same table again adds nothing."""
    require_course(course)
    questions, chapters = _titles(course)
    written, skipped, title = [], [], default_chapter
    for entry in entries:
        # A chapter's name is often written once, or in a merged cell, for the rows below it.
        title = entry.chapter or title
        if not entry.question or not entry.answer:
            skipped.append(Text("row @row: no question or no answer")(row=entry.row))
        elif _key(entry.question) in questions:
            skipped.append(Text("row @row: the course has this question")(row=entry.row))
        else:
            questions.add(_key(entry.question))
            if _key(title) not in chapters:
                chapters[_key(title)] = _add_chapter(course, title)
            written.append(add_card(chapters[_key(title)], entry.question, entry.answer, entry.number))
    return written, skipped


def _titles(course: Path) -> tuple[set[str], dict[str, Path]]:
    """The course's questions, and its chapters' folders by title and by name."""
    questions: set[str] = set()
    chapters: dict[str, Path] = {}
    for path, content in read_folder(course)[0].items():
        folder = path.partition("/")[0]
        if (kind := kind_of(path)) in (Kind.CARD, Kind.LESSON):
            chapters |= dict.fromkeys((_key(folder), _key(without_order(folder))), course / folder)
            with suppress(BrokenFile):
                title = _key(parse_document(path, content).title)
                if kind is Kind.CARD:
                    questions.add(title)
                else:
                    chapters[title] = course / folder
    return questions, chapters


def _add_chapter(course: Path, title: str) -> Path:
    order, name = _next_order(course), slug(title) or "chapter"
    taken = {without_order(path.name) for path in course.iterdir()} | {DATA_FOLDER}
    folder = course / (f"{order:02}-{name}-{order}" if name in taken else f"{order:02}-{name}")
    folder.mkdir()
    _create(folder / LESSON_FILE, f"# {title}\n")
    return folder


def _next_order(folder: Path) -> int:
    return 1 + max((int(order[0]) for path in folder.iterdir() if (order := re.match(r"[0-9]+", path.name))), default=0)


def _key(title: str) -> str:
    return " ".join(title.split()).casefold()


def _require_empty(folder: Path) -> None:
    if folder.exists() and not all(is_hidden(path.name) for path in folder.iterdir()):
        raise Refusal(Text("@folder is not empty.")(folder=folder))


def _create(path: Path, text: str) -> None:
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
