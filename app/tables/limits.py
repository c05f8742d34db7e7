"""How large a table may be."""

from dataclasses import dataclass

from app.problems import OverLimit
from app.text import Text

MEGABYTE = 2**20
# The squares of numbers and their sums must stay finite.
LARGEST = 1e100


@dataclass(frozen=True, slots=True)
class Limit:
    what: Text
    most: int

    def check(self, found: float) -> None:
        if found > self.most:
            raise OverLimit(what=self.what, found=found, limit=self.most)


MEGABYTES = Limit(Text("Size of the table, MB"), 50)
MOST_BYTES = MEGABYTES.most * MEGABYTE
UNPACKED_MEGABYTES = Limit(Text("Size of the workbook when unpacked, MB"), 150)
ROWS = Limit(Text("Rows in the table"), 200_000)
COLUMNS = Limit(Text("Columns in the table"), 500)
CELLS = Limit(Text("Cells in the table, empty ones included"), 3_000_000)
# Titles, the header and footnotes do not count as rows.
SPARE_LINES = 100


def check_extent(lines: int, columns: int) -> None:
    if lines > ROWS.most + SPARE_LINES:
        ROWS.check(lines)
    COLUMNS.check(columns)
    CELLS.check(lines * columns)
