"""Looks through an ODS file before calamine does, for its size and for what calamine does not report."""

import zipfile
from xml.parsers import expat

from app.tables import limits
from app.tables.origin import MOST_PLACES
from app.tables.sheet import Markup

CONTENT = "content.xml"


def survey(archive: zipfile.ZipFile) -> dict[str, Markup]:
    scan = Scan()
    parser = expat.ParserCreate()
    parser.StartElementHandler = scan.element
    with archive.open(CONTENT) as stream:
        parser.ParseFile(stream)
    return scan.sheets


class Scan:
    """One element may stand for a million equal rows, which calamine would write out."""

    def __init__(self) -> None:
        self.sheets: dict[str, Markup] = {}
        self.start_sheet()

    def start_sheet(self) -> None:
        self.markup = Markup()
        self.rows = range(0)
        self.column = self.width = 0
        self.is_hidden = False

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell(attributes)
        elif tag == "table:table-row":
            repeats = int(attributes.get("table:number-rows-repeated", 1))
            self.rows = range(self.rows.stop, self.rows.stop + repeats)
            self.column = 0
            self.is_hidden = attributes.get("table:visibility", "visible") != "visible"
        elif tag == "table:table":
            self.start_sheet()
            self.sheets[attributes.get("table:name", "")] = self.markup

    def cell(self, attributes: dict[str, str]) -> None:
        top, left = self.rows.start, self.column
        self.column += int(attributes.get("table:number-columns-repeated", 1))
        if "office:value-type" not in attributes:
            if "table:formula" in attributes and "calcext:value-type" not in attributes:
                self.markup.uncalculated.append((top, left))
            return
        self.width = max(self.width, self.column)
        limits.check_extent(self.rows.stop, self.width)
        if self.is_hidden:
            self.markup.hidden += [row + 1 for row in self.rows[:MOST_PLACES]]
            self.is_hidden = False
        height = int(attributes.get("table:number-rows-spanned", 1))
        width = int(attributes.get("table:number-columns-spanned", 1))
        if height * width > 1:
            self.markup.merges.append(((top, left), (top + height - 1, left + width - 1)))
