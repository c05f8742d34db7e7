"""Text as rows of cells. `csv.Sniffer` takes decimal commas for separators, so the choice is made here."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from app.problems import Refusal
from app.tables import limits
from app.tables.cells import is_gap, is_label, is_unit, is_value
from app.tables.numbers import spelling
from app.tables.options import Separator
from app.text import Text

SIGNS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}
# Excel's `sep=;`, a code fence and the rule under a Markdown table's header.
DECORATION = re.compile(r"\A\"?sep=.\"?$|^```\w*$|^(?=.*\|)\|? ?:?---[-:| ]*+$", re.MULTILINE)
QUOTED_NAMES = re.compile(r'"[^"]*"(?: "[^"]*")+')
COUNTER_NAME = re.compile(
    r"[tinx№#]|no\.?|id|obs|time|period|day|week|month|year|номер|период|день|неделя|месяц|год|[хт]"
)
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 100_000


def undecorated(text: str) -> str:
    may_be_decorated = "sep=" in text[:5] or "`" in text or "|" in text
    return DECORATION.sub("", text) if may_be_decorated else text


def split(text: str, separator: Separator) -> Iterator[list[str]]:
    sign = SIGNS[separator]
    if separator == "space":
        text = "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))
        text = re.sub("  +", " ", text) if '"' not in text else text
    limits.check_cells(text.count(sign))
    # A spreadsheet copies `"Заря" ООО` to the clipboard as it stands, with no quoting around it.
    literal = separator in ("tab", "none") and '"' in text and not is_well_quoted(text, sign)
    reader = csv.reader(
        lines_of(text),
        delimiter=sign,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
    )
    finished = 0
    try:
        for row in reader:
            finished = reader.line_num
            yield row
    except csv.Error:
        message = Text(
            "Line @line has an unpaired quotation mark or a cell of over @size characters. Correct that cell."
        )
        raise Refusal(message(line=finished + 1, size=csv.field_size_limit())) from None


def lines_of(text: str) -> Iterator[str]:
    """StringIO would hold four bytes for every character."""
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="\n")


def is_well_quoted(text: str, sign: str) -> bool:
    try:
        return all(True for _ in csv.reader(lines_of(text), delimiter=sign, strict=True))
    except csv.Error:
        return False


def sample_lines(text: str) -> list[str]:
    lines = text.lstrip("\n")[:SAMPLE_CHARACTERS].split("\n")
    return list(islice(filter(str.strip, lines), SAMPLE_LINES))


def sheet_separator(text: str) -> Separator:
    """A CSV file opened under another locale lands in a sheet's first column, a line to a cell."""
    lines = sample_lines(text)
    if "\t" not in text and '"' not in text:
        for separator in ("semicolon", "comma"):
            if lines and all(SIGNS[separator] in line for line in lines):
                return separator if find_separator(text) == separator else "tab"
    return "tab"


def has_row_names(text: str, separator: Separator) -> bool:
    """R writes no name over its column of row names, so each row has one cell more than the header."""
    lines = sample_lines(text)
    if len(lines) < 3 or not text.startswith(lines[0]):
        return False
    header, *rows = sample_rows(lines[:-1] if len(text) > SAMPLE_CHARACTERS else lines, separator)
    if not rows or not all(map(is_label, header)) or any(len(row) != len(header) + 1 for row in rows):
        return False
    names = [row[0] for row in rows]
    if len(set(names)) < len(names) or not any(row[-1] for row in rows) or not any(map(is_value, rows[0][1:])):
        return False
    if all(line.startswith('"') for line in lines):
        return True
    if len(header) == 1:
        return False
    # A comma or a space may as well be inside one number in every row: `t,y` over `1,2,5`.
    if separator not in ("comma", "space") or (separator == "comma" and "." in "".join(lines[1:])):
        return True
    counts_rows = names == [str(number + 1) for number in range(len(names))]
    return counts_rows and not COUNTER_NAME.fullmatch(header[0].lower())


def find_separator(text: str) -> Separator:
    lines = sample_lines(text)
    if lines and QUOTED_NAMES.fullmatch(lines[0]):
        return "space"
    for separator in ("tab", "semicolon", "bar"):
        parted = [len(row) > 1 for row in sample_rows(lines, separator)]
        if 2 * sum(parted) > len(parted) or parted[-2:] == [True, True]:
            return separator
    if is_one_column(lines):
        return "none"
    by_comma, by_space = sample_rows(lines, "comma"), sample_rows(lines, "space")
    if has_header(by_comma):
        return "comma"
    numeric = sum(all(spelling(cell) and not cell.endswith(",") for cell in row) for row in by_space)
    with_numbers = sum(any(map(spelling, row)) for row in by_space)
    looks_parted = 2 * numeric > len(by_space) or (has_header(by_space) and with_numbers)
    if usual_width(by_space) > 1 and looks_parted:
        return "space"
    return "comma" if usual_width(by_comma) > 1 else "none"


def is_one_column(lines: list[str]) -> bool:
    """The header settles it: under `y,x` the line `3,4` is two numbers; under `Цена, руб` or `y` it is one."""
    cells = [line.strip().strip('"') for line in lines]
    first = next((at for at, cell in enumerate(cells) if is_value(cell)), None)
    if first is None:
        return False
    titles = [line for line in lines[:first] if is_label(line.strip())]
    if titles and names_several(titles[-1]):
        return False
    if not titles and all(cell.count(",") > 1 and "." not in cell and spelling(cell) for cell in cells):
        question = Text("Is “@line” one number or several? Choose what stands between columns.")
        raise Refusal(question(line=cells[0]), field="separator")
    others = [cell for cell in cells[first:] if not is_value(cell) and not is_gap(cell)]
    several = any(all(map(spelling, parts)) for cell in others for parts in (cell.split(), cell.split(",")))
    named_once = len(titles) > 0 and not re.search("[, ]", titles[-1].strip())
    return 2 * len(others) <= len(cells) - first and (named_once or not several)


def names_several(header: str) -> bool:
    others = sample_rows([header.replace(", ", " ").rstrip(",")], "comma")[0][1:]
    # A lone letter is more often a variable than a unit.
    ends_in_unit = len(others) == 1 and len(others[0]) > 2 and not others[0].isascii() and is_unit(others[0])
    return bool(others) and not ends_in_unit


def sample_rows(lines: list[str], separator: Separator) -> list[list[str]]:
    stripped = (line.strip(" ") + "\n" for line in lines)
    return list(csv.reader(stripped, delimiter=SIGNS[separator], skipinitialspace=True))


def usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def has_header(rows: list[list[str]]) -> bool:
    width = usual_width(rows)
    return width > 1 and any(len(row) == width and all(is_label(cell) for cell in row if cell) for row in rows)
