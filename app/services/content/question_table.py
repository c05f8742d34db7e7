"""Questions and answers in a spreadsheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.course.new_card import cell_to_markdown
from app.problems import OverLimit, Refusal
from app.tables.options import ReadOptions
from app.tables.reader import read_rows
from app.text import Text

MAX_CARDS = 5000
HEADER_WITHIN = 20  # rows; a title may stand above the header
HEADINGS = {
    "question": r"questions?|front|вопросы?",
    "answer": r"answers?|back|ответы?",
    "chapter": r"chapter|topic|глава|тема|раздел",
    "number": r"number|no\.?|#|№( п/п)?|номер",
}
_ANKI_HEADER = re.compile(rb"^#([a-z ]+):(\w+)", re.MULTILINE)
_ANKI_SEPARATORS = {b"tab": "tab", b"semicolon": "semicolon", b"comma": "comma", b"pipe": "bar"}
UNCLEAR = Text(
    "Cannot tell which columns hold the questions and the answers: head them Question and Answer. "
    "If the file was misread, give --separator or --encoding. Its first row reads: @row"
)


@dataclass(frozen=True, slots=True)
class Entry:
    row: int
    question: str
    answer: str
    chapter: str
    number: int | None


def read_questions(source: bytes, options: ReadOptions) -> list[Entry]:
    """One entry for each row under the header that is not blank; its question or answer may be missing."""
    anki = dict(_ANKI_HEADER.findall(source[:1000])) if source.startswith(b"#separator:") else {}
    if anki:
        separator = options.separator or _ANKI_SEPARATORS.get(anki[b"separator"].lower())
        options = options.model_copy(update={"separator": separator})
    extras = {int(at) for name, at in anki.items() if name.endswith(b" column") and at.isdigit()}  # tags, deck...
    rows = [
        (line, [cell for at, cell in enumerate(row, 1) if at not in extras])
        for line, row in enumerate(read_rows(source, options)[0], 1)
        if line > len(anki) and any(map(str.strip, row))
    ]
    if len(rows) > MAX_CARDS + 1:
        raise OverLimit(what=Text("Rows"), found=len(rows), limit=MAX_CARDS)
    start, columns = _find_columns([row for _, row in rows], options.header)
    entries = [_entry(line, row, columns) for line, row in rows[start:] if _headed(row) != columns]
    if not any(entry.question and entry.answer for entry in entries):
        raise Refusal(Text("No row has both a question and an answer."))
    return entries


def _headed(row: Sequence[str]) -> dict[str, int]:
    names = [" ".join(cell.split()).casefold().rstrip(":") for cell in row]
    return {role: at for role, words in HEADINGS.items() for at, name in enumerate(names) if re.fullmatch(words, name)}


def _find_columns(rows: Sequence[Sequence[str]], header: bool | None) -> tuple[int, dict[str, int]]:
    for place, row in enumerate(rows[:HEADER_WITHIN]):
        if {"question", "answer"} <= (columns := _headed(row)).keys():
            return place + 1, columns
    filled = sorted({at for row in rows for at, cell in enumerate(row) if cell.strip()})
    if len(filled) != 2:
        raise Refusal(UNCLEAR(row=" | ".join(rows[0])[:200] if rows else "—"))
    return int(bool(header)), {"question": filled[0], "answer": filled[1]}


def _entry(line: int, row: Sequence[str], columns: dict[str, int]) -> Entry:
    cells = dict.fromkeys(HEADINGS, "") | {role: row[at].strip() for role, at in columns.items() if at < len(row)}
    question, answer = cell_to_markdown(cells["question"]), cell_to_markdown(cells["answer"])
    number = re.fullmatch(r"([0-9]{1,6})(?:[.,]0*|\))?", cells["number"])
    if cells["number"] and not number and question and answer:
        reason = Text("Row @row: “@cell” is not a whole number.")
        raise Refusal(reason(row=line, cell=cells["number"]))
    return Entry(line, question, answer, " ".join(cells["chapter"].split()), int(number[1]) if number else None)
