"""A table of questions as the lines of a list. Other columns, such as answers or marks, are passed over."""

import re
from collections import Counter
from collections.abc import Iterator

HEADER_ROWS = 10

_NUMBER = re.compile(r"(?:(?:билет|ticket|вопрос|question) ?)?(?:№ ?)?([0-9]{1,4}(?:[.,][0-9]{1,3}){0,2})[.)]?", re.I)
_QUESTION = re.compile(r"(?:[^\W\d]+ )?(?:вопрос(?:ы|а|ов)?|questions?)(?: ?№? ?[0-9])?", re.I)
_NUMBERS = re.compile(r"(?:№|#|номер|number|no\b|билет|ticket).*|.* number", re.I)


def rows_as_lines(rows: list[list[str]]) -> Iterator[str]:
    rows = [[cell.strip() for cell in row] for row in rows]
    start, columns = _question_columns(rows)
    yield from (f"# {_one_line(' '.join(dict.fromkeys(row)))}" for row in rows[: max(start - 1, 0)] if any(row))
    numbers = [_number(row[: columns[0]]) for row in rows[start:]]
    latest, is_numbered = "0", any(numbers)
    for row, own in zip(rows[start:], numbers, strict=True):
        filled = list(dict.fromkeys(filter(None, row)))
        asked = [row[column] for column in columns if column < len(row) and row[column]]
        if not asked or (columns[0] and len(filled) == 1 and row[0]):  # a heading, perhaps merged across the table
            yield from (f"# {_one_line(cell)}" for cell in filled[:1] if not _NUMBER.fullmatch(cell))
            continue
        number = latest = own or (_after(latest) if is_numbered else "")
        if number and len(columns) > 1:
            yield from (f"{number}.{place}. {_one_line(cell)}" for place, cell in enumerate(asked, 1))
        elif number:
            yield f"{number}. {_one_line(asked[0])}"
        else:
            yield from asked if len(rows) == 1 else map(_one_line, asked)


def _number(cells: list[str]) -> str:
    found = next(filter(None, map(_NUMBER.fullmatch, cells)), None)
    return found[1].replace(",", ".").removesuffix(".0") if found else ""


def _after(number: str) -> str:
    """For a row whose number is missing: it is a question all the same."""
    before, dot, last = number.rpartition(".")
    return f"{before}{dot}{int(last) + 1}"


def _question_columns(rows: list[list[str]]) -> tuple[int, list[int]]:
    """The first row under the header, and the columns that it names; with no header, the first column of phrases."""
    for place, row in enumerate(rows[:HEADER_ROWS], 1):
        named = [
            column
            for column, cell in enumerate(row)
            if _QUESTION.fullmatch(cell) and not _NUMBERS.fullmatch(cell) and not _numbers_a_question(row, column)
        ]
        if named and not (len(set(row)) == 1 < len(row)):
            return place, named
    worded = [{(column, cell) for column, cell in enumerate(row) if _is_worded(cell)} for row in rows]
    different = Counter(column for column, _ in set().union(*worded))  # a column of topics repeats itself
    most = max(different.values(), default=0)
    return 0, [min((column for column, count in different.items() if 3 * count >= 2 * most), default=0)]


def _numbers_a_question(row: list[str], column: int) -> bool:
    """“Question 1” beside its wording, as against “Question 1” beside “Question 2”."""
    return row[column][-1].isdigit() and sum(bool(_QUESTION.fullmatch(cell)) for cell in row) == 1


def _is_worded(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _NUMBER.fullmatch(cell)


def _one_line(cell: str) -> str:
    return " ".join(cell.split())
