"""Tables saved by other libraries than those that read them."""

import io
from datetime import date

import openpyxl
import xlwt
from odf import opendocument, table, text

from app.tables.reader import ReadOptions, read_table


def read(source, **options):
    """The table as plain lists, with None for a gap."""
    found = read_table(source, ReadOptions(**options))
    return {name: found[name].cells() for name in found.names}


def notes(source, **options):
    return " ".join(note.say("en") for note in read_table(source, ReadOptions(**options)).notes)


def saved(book):
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def xlsx(rows, merges=(), hidden=()):
    """A merge is its top, bottom, left and right, from 0. Hidden rows count from 1."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for top, bottom, left, right in merges:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    for line in hidden:
        book.active.row_dimensions[line].hidden = True
    return saved(book)


def xls(rows, merges=()):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet", cell_overwrite_ok=True)
    for merge in merges:
        sheet.merge(*merge)
    for line, row in enumerate(rows):
        for at, cell in enumerate(row):
            style = xlwt.easyxf(num_format_str="DD.MM.YYYY" if isinstance(cell, date) else "General")
            if cell is not None:
                sheet.write(line, at, cell, style)
    return saved(book)


def ods(rows, merges=(), hidden=(), last_row_repeats=1):
    sheet = table.Table(name="Sheet")
    spans = {(top, left): (bottom - top + 1, right - left + 1) for top, bottom, left, right in merges}
    for line, row in enumerate(rows, 1):
        repeats = last_row_repeats if line == len(rows) else 1
        element = table.TableRow(numberrowsrepeated=repeats, visibility="filter" if line in hidden else "visible")
        for at, cell in enumerate(row):
            element.addElement(ods_cell(cell, *spans.get((line - 1, at), (1, 1))))
        sheet.addElement(element)
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    return saved(book)


def ods_cell(cell, height, width):
    span = {"numberrowsspanned": height, "numbercolumnsspanned": width}
    if cell is None:
        return table.TableCell()
    if isinstance(cell, date):
        return table.TableCell(valuetype="date", datevalue=cell.isoformat(), **span)
    if isinstance(cell, tuple):  # a number, and how it is shown
        element = ods_cell(cell[0], height, width)
        element.addElement(text.P(text=cell[1]))
        return element
    if not isinstance(cell, str):
        return table.TableCell(valuetype="float", value=cell, **span)
    element = table.TableCell(valuetype="string", **span)
    element.addElement(text.P(text=cell))
    return element
