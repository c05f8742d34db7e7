"""The rows of a sheet that hold cards, each in one piece."""

from collections.abc import Iterator

from app.services.content.question_columns import Columns, headed
from app.services.content.question_sheets import Row, Sheet
from app.text import Text


def card_rows(sheet: Sheet, columns: Columns, remarks: list[Text]) -> list[Row]:
    """Adds to `remarks` each row that it puts together or leaves out."""
    return list(_mended(_body(sheet, columns), sheet, columns, remarks))


def _body(sheet: Sheet, columns: Columns) -> list[Row]:
    """The rows under the header, which a long table may repeat."""
    if not columns.header:
        return sheet.rows
    roles = headed(columns.header)
    below = (row for row in sheet.rows if row.number > columns.header.number)
    return [row for row in below if not (len(roles) > 1 and headed(row) == roles)]


def _mended(rows: list[Row], sheet: Sheet, columns: Columns, remarks: list[Text]) -> Iterator[Row]:
    """Puts together an answer that a separator or a line break cut, in a file that has no quoting."""
    if columns.width is None:
        yield from rows
        return
    last = columns.width - 1
    for row, following in _with_continuations(rows, may_continue=not columns.header):
        cells = row.cells[: columns.width]
        if row.filled[-1] > last and (row.line is None or columns.answers[-1] != last):
            reason = Text("row @row: left out, since it has more cells than the others; put its texts in quotes")
            remarks.append(reason(row=row.number))
            continue
        if row.filled[-1] > last and row.line:
            cells[last] = row.line.split(sheet.separator, last)[last]
            reason = Text("row @row: all that follows “@start” is taken as the answer")
            remarks.append(reason(row=row.number, start=row.cell(last - 1)[-40:]))
        if following:
            cells[last] = "\n".join([cells[last].strip(), *(line.cell(0) for line in following)])
            reason = Text("row @row: the lines down to @last are taken as one answer")
            remarks.append(reason(row=row.number, last=following[-1].number))
        yield Row(row.number, cells)


def _with_continuations(rows: list[Row], may_continue: bool) -> list[tuple[Row, list[Row]]]:
    groups: list[tuple[Row, list[Row]]] = []
    for row in rows:
        card, following = groups[-1] if groups else (row, [])
        is_next_line = len(card.cells) > 1 and row.number == card.number + len(following) + 1
        if may_continue and is_next_line and len(row.cells) == 1 and not row.cell(0).endswith("?"):
            following.append(row)
        else:
            groups.append((row, []))
    return groups
