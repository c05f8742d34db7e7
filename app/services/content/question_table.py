"""A table of questions and answers as cards, with all that was decided or left out on the way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from app.course.anki_html import html_to_markdown
from app.course.cloze import cloze_cards
from app.course.plain_text import text_to_markdown
from app.problems import Refusal
from app.services.content.question_columns import Columns, choose_sheet, find_columns
from app.services.content.question_pictures import Pictures
from app.services.content.question_rows import card_rows
from app.services.content.question_sheets import SIGNS, Row, Sheet, check_length, read_sheets
from app.tables.options import ReadOptions
from app.tables.workbook import is_workbook, survey
from app.text import Text

Markup = Literal["text", "html", "markdown"]
_SOUND = re.compile(r"\[sound:([^\[\]]+)\]")
_ANKI_HTML = re.compile(r"<br ?/?>|</(?:div|b|i|span)>|<img src=|&nbsp;")


@dataclass(frozen=True, slots=True)
class Choices:
    """What the author may say about a table. Whatever is left out is worked out from the table, or asked."""

    question: str | None = None
    answers: tuple[str, ...] = ()
    markup: Markup | None = None
    media: Path | None = None
    decks_are_chapters: bool = True


@dataclass(frozen=True, slots=True)
class Entry:
    """A card's texts, in Markdown. Its question or answer may be missing."""

    row: int
    question: str
    answer: str
    chapter: str
    number: int | None
    pictures: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Questions:
    entries: list[Entry]
    reading: list[Text]
    """Which sheet and columns were taken."""
    remarks: list[Text]


def read_questions(source: bytes, options: ReadOptions, choices: Choices) -> Questions:
    sheets = read_sheets(source, options)
    if is_workbook(source) and not survey(source):
        raise Refusal(Text("From XLS and XLSB, 10² would be read as 102. Save the file as XLSX or ODS."))
    sheet = choose_sheet(sheets)
    columns = find_columns(sheet, choices.question, choices.answers, bool(options.header))
    markup = choices.markup or _markup_of(sheet, columns)
    entries: list[Entry] = []
    remarks: list[Text] = []
    rows = card_rows(sheet, columns, remarks)
    check_length(len(rows))
    deck = sheet.anki_column("deck") if choices.decks_are_chapters else None
    reader = _RowReader(columns, deck, markup, bool(sheet.anki) or markup == "html", choices.media, remarks)
    for row in rows:
        entries += reader.entries(row)
        check_length(len(entries))
    if not any(entry.question and entry.answer for entry in entries):
        raise Refusal(Text("No row has both a question and an answer."))
    return Questions(entries, list(_reading(sheet, sheets, columns, markup)), remarks)


def _markup_of(sheet: Sheet, columns: Columns) -> Markup:
    if "html" in sheet.anki:
        return "html" if sheet.anki["html"].strip().lower() == "true" else "text"
    # Older versions of Anki export HTML and do not say so.
    if sheet.anki or (sheet.separator == "\t" and not columns.header):
        for row in sheet.rows:
            if tag := _ANKI_HTML.search(" ".join(row.cells)):
                reason = Text("Row @row holds “@tag”. Say whether the cells are HTML: --markup html or --markup text.")
                raise Refusal(reason(row=row.number, tag=tag[0]))
    return "text"


def _reading(sheet: Sheet, sheets: list[Sheet], columns: Columns, markup: Markup) -> Iterator[Text]:
    if sheet.name is not None:
        yield Text("Sheet: @name")(name=sheet.name)
    if others := [other.name for other in sheets if other is not sheet]:
        yield Text("Sheets left out: @names")(names=others)
    if sheet.separator:
        names = {sign: name for name, sign in SIGNS.items()}
        yield Text("Separator: @name")(name=names.get(sheet.separator, repr(sheet.separator)))
    answers = [columns.label(column) for column in columns.answers]
    taken = Text("Questions: column @question. Answers: column @answers. Markup: @markup")
    yield taken(question=columns.label(columns.question), answers=answers, markup=markup)
    if columns.chapter is not None:
        yield Text("Chapters: column @name")(name=columns.label(columns.chapter))
    if columns.number is not None:
        yield Text("Numbers: column @name")(name=columns.label(columns.number))
    if columns.left_out:
        left_out = Text("Columns left out: @names. Give --answer once for each column that the answer should hold.")
        yield left_out(names=[columns.label(column) for column in columns.left_out])


@dataclass(frozen=True, slots=True)
class _RowReader:
    columns: Columns
    deck: int | None
    markup: Markup
    has_sounds: bool
    media: Path | None
    remarks: list[Text]

    def entries(self, row: Row) -> list[Entry]:
        """One for the row, or one for each number of a cloze."""
        front = row.cell(self.columns.question)
        backs = [row.cell(column) for column in self.columns.answers]
        sides = list(cloze_cards(front, ("<b>", "</b>") if self.markup == "html" else ("", ""))) or [(front, "")]
        pictures = Pictures(self.media)
        try:
            cards = [self._card(question, [filled_in, *backs], pictures) for question, filled_in in sides]
        except RecursionError:
            self.remarks.append(Text("row @row: left out, since its HTML is nested too deeply")(row=row.number))
            return []
        self.remarks.extend(self._losses(row, pictures.missing))

        number = _number(row, self.columns) if all(cards[0]) else None
        chapter = " ".join((row.cell(self.columns.chapter) or row.cell(self.deck).rpartition("::")[2]).split())
        return [
            Entry(row.number, question, answer, chapter, None if place else number, pictures.found)
            for place, (question, answer) in enumerate(cards)
        ]

    def _card(self, question: str, answers: list[str], pictures: Pictures) -> tuple[str, str]:
        title_lines = filter(None, map(str.strip, self._markdown(question, pictures).split("\n")))
        paragraphs = filter(None, (self._markdown(answer, pictures) for answer in answers))
        return " <br>".join(title_lines), "\n\n".join(paragraphs)

    def _markdown(self, cell: str, pictures: Pictures) -> str:
        if self.has_sounds:
            cell = _SOUND.sub("", cell)
        if self.markup == "html":
            return html_to_markdown(cell, pictures.address).strip()
        return cell if self.markup == "markdown" else text_to_markdown(cell.strip())

    def _losses(self, row: Row, missing_pictures: list[str]) -> Iterator[Text]:
        for column in (self.columns.question, *self.columns.answers):
            if column in row.unformatted:
                reason = Text("row @row: “@value” is the cell's value, which the sheet may show in another form")
                yield reason(row=row.number, value=row.cell(column))
            for sound in _SOUND.findall(row.cell(column)) if self.has_sounds else ():
                yield Text("row @row: the sound @name is left out")(row=row.number, name=sound)
        for name in dict.fromkeys(missing_pictures):
            reason = Text("row @row: the picture @name was not found; --media names the folder that holds the pictures")
            yield reason(row=row.number, name=name)


def _number(row: Row, columns: Columns) -> int | None:
    written = row.cell(columns.number)
    number = re.fullmatch(r"([0-9]{1,6})(?:[.,]0*|\))?", written)
    if written and not number:
        raise Refusal(Text("Row @row: “@cell” is not a whole number.")(row=row.number, cell=written))
    return int(number[1]) if number else None
