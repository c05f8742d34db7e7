"""Which sheet holds the questions, and in which columns. Where that is in doubt, the author is asked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice

from openpyxl.utils import column_index_from_string, get_column_letter

from app.problems import Refusal
from app.services.content.question_sheets import Row, Sheet
from app.text import Text

HEADER_WITHIN = 20  # rows; a title may stand above the header
HEADINGS = {
    "question": r"questions?|front|term|вопросы?|термин",
    "answer": r"answers?|back|definition|ответы?|определение",
    "chapter": r"chapter|topic|глава|тема|раздел",
    "number": r"number|no\.?|#|№( п/п)?|номер",
    "student": r"students?|(full |last |sur)?name|студенты?|ф\.? ?и\.? ?о\.?|фамилия|имя",
    "mark": r"marks?|grades?|scores?|points|оценк[аи]|баллы?",
}
_NUMBER = re.compile(r"[-−(]?\d[\d\s.,]*[%)]?")
UNCLEAR = Text(
    "Cannot tell which columns hold the questions and the answers: head them Question and Answer, or give --question "
    "and --answer. If the file was misread, give --separator or --encoding. Row @row reads: @cells"
)


@dataclass(frozen=True, slots=True)
class Columns:
    header: Row | None
    question: int
    answers: tuple[int, ...]
    chapter: int | None
    number: int | None
    left_out: tuple[int, ...]
    width: int | None
    """How many cells a row of a text file has, if that is known: any more were cut off by a stray separator."""

    def label(self, column: int) -> str:
        heading = _excerpt(self.header.cell(column)) if self.header else ""
        return get_column_letter(column + 1) + (f" ({heading})" if heading else "")


def choose_sheet(sheets: Sequence[Sheet]) -> Sheet:
    candidates = [sheet for sheet in sheets if _full_header(sheet.rows)] or sheets
    if len(candidates) > 1:
        reason = Text("Cannot tell which sheet holds the questions: choose one with --sheet. There are: @names.")
        raise Refusal(reason(names=[sheet.name for sheet in sheets]))
    if not candidates or not candidates[0].rows:
        raise Refusal(Text("The table has no rows of data."))
    return candidates[0]


def find_columns(sheet: Sheet, question: str | None, answers: Sequence[str], has_header: bool) -> Columns:
    """`question` and `answers` are the columns that the author named: by heading, letter or number."""
    header = _header(sheet, [name for name in (question, *answers) if name], has_header)
    body = [row for row in sheet.rows if not header or row.number > header.number]
    roles = defaultdict(list, headed(header) if header else {})
    if question:
        roles["question"] = [_column(question, header)]
    if answers:
        roles["answer"] = [_column(name, header) for name in answers]

    width = None
    if sheet.separator and not sheet.anki and header:
        width = len(header.cells)
    elif sheet.separator and not sheet.anki and not answers and _holds_pairs(sheet):
        width = 2
    present = _present(sheet, body, width)
    # Columns with no heading take the roles that no heading names. An Anki note opens with its front and its back.
    taken = {column for columns in roles.values() for column in columns}
    free = [column for column in (present[:2] if sheet.anki else present) if column not in taken]
    missing = [role for role in ("question", "answer") if not roles[role]]
    if len(free) == len(missing):
        roles.update({role: [column] for role, column in zip(missing, free, strict=True)})

    is_settled = len(roles["question"]) == 1 and (bool(answers) or len(roles["answer"]) == 1)
    if not is_settled or (missing and not sheet.anki and _looks_like_a_register(body, roles)):
        raise _unclear(header or _first_wide_row(sheet) or sheet.rows[0])

    texts = {*roles["question"], *roles["answer"]}
    chapter = next((column for column in roles["chapter"] if column not in texts), None)
    number = next((column for column in roles["number"] if column not in texts), None)
    left_out = tuple(column for column in present if column not in {*texts, chapter, number})
    return Columns(header, roles["question"][0], tuple(roles["answer"]), chapter, number, left_out, width)


def headed(row: Row) -> dict[str, list[int]]:
    names = [_heading(cell) for cell in row.cells]
    found = {
        role: [at for at, name in enumerate(names) if re.fullmatch(words, name)] for role, words in HEADINGS.items()
    }
    return {role: columns for role, columns in found.items() if columns}


def _heading(cell: str) -> str:
    return " ".join(cell.split()).casefold().rstrip(":")


def _excerpt(cell: str) -> str:
    return " ".join(cell.split())[:40]


def _unclear(row: Row) -> Refusal:
    cells = (f"{get_column_letter(column + 1)}: {_excerpt(row.cell(column))}" for column in row.filled[:12])
    return Refusal(UNCLEAR(row=row.number, cells=" | ".join(cells)))


def _present(sheet: Sheet, body: Sequence[Row], width: int | None) -> list[int]:
    """The columns that hold text, and in Anki's export the first two fields even if they hold none."""
    filled = {column for row in body for column in row.filled if width is None or column < width}
    if not sheet.anki:
        return sorted(filled)
    service = {sheet.anki_column(name) for name in ("guid", "notetype", "deck", "tags")}
    fields = (column for column in count() if column not in service)
    return sorted((filled - service).union(islice(fields, 2)))


def _first_wide_row(sheet: Sheet) -> Row | None:
    return next((row for row in sheet.rows[:HEADER_WITHIN] if len(row.filled) > 1), None)


def _full_header(rows: Sequence[Row]) -> Row | None:
    return next((row for row in rows[:HEADER_WITHIN] if {"question", "answer"} <= headed(row).keys()), None)


def _header(sheet: Sheet, named: Sequence[str], has_header: bool) -> Row | None:
    if "columns" in sheet.anki:
        return Row(0, sheet.anki["columns"].split(sheet.separator))
    # One letter is taken for a column's letter even if some cell holds just that.
    wanted = {_heading(name) for name in named if len(name) > 1 and not name.isdigit()}
    for row in sheet.rows[:HEADER_WITHIN]:
        if wanted.intersection(map(_heading, row.cells)):
            return row
    if header := _full_header(sheet.rows):
        return header
    first = _first_wide_row(sheet)
    if first is None or has_header:
        return first
    # `term, a word or phrase` is a card, but `№; Вопрос` and `Student; Mark` are headers.
    roles = headed(first)
    is_header = len(roles) > 1 or any(re.fullmatch("questions?|вопросы?", _heading(cell)) for cell in first.cells)
    return first if is_header and not sheet.anki else None


def _column(name: str, header: Row | None) -> int:
    headings = [_heading(cell) for cell in header.cells] if header else []
    if _heading(name) in headings:
        return headings.index(_heading(name))
    if re.fullmatch("[1-9][0-9]{0,2}", name):
        return int(name) - 1
    if re.fullmatch("[a-zA-Z]{1,2}", name):
        return column_index_from_string(name) - 1
    raise Refusal(Text("No column is headed “@name”. Give a heading, a letter or a number.")(name=name))


def _holds_pairs(sheet: Sheet) -> bool:
    """Quizlet writes a term, a separator and a definition, and quotes neither of them."""

    def is_pair(row: Row) -> bool:
        rest = (row.line or "").split(sheet.separator)[2:]
        return len(row.cells) == 2 or (bool(rest) and all(cell.startswith(" ") for cell in rest))

    parted = [row for row in sheet.rows if len(row.cells) > 1]
    return 2 * sum(map(is_pair, parted)) >= len(parted) > 0


def _looks_like_a_register(body: Sequence[Row], roles: dict[str, list[int]]) -> bool:
    """A numbered list of questions, or a list of names with marks."""
    pairs = [(row.cell(roles["question"][0]), row.cell(roles["answer"][0])) for row in body]
    pairs = [(question, answer) for question, answer in pairs if question and answer]
    if len(pairs) > 2:
        del pairs[0]  # it may be a header in words of the author's own
    are_numbered = all(_NUMBER.fullmatch(question) for question, _ in pairs)
    are_marks = all(_NUMBER.fullmatch(answer) and "?" not in question for question, answer in pairs)
    return len(pairs) > 1 and (are_numbered or are_marks)
