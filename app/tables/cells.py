"""What one cell's text looks like, before anything is known of its column."""

import re
import unicodedata

from app.tables.dates import SPOILED_NUMBER, is_date
from app.tables.numbers import spelling

MISSING = re.compile(r"|na|nan|<na>|#?n/a|#?н/д|н\.д\.|нет данных|#[^\s#]{2,12}[!?]", re.IGNORECASE)
# These mean “no value” among numbers, but may be categories among words.
MISSING_NUMBER = re.compile(r"[-–—−.…?:]{1,3}|null|none|nd", re.IGNORECASE)
LONGEST_GAP = 14
SLIP = re.compile(r"[-+]?[0-9][0-9., ]*[^0-9]?[0-9.,]*|[оoзl][.,]?[0-9]+", re.IGNORECASE)
UNIT = re.compile(
    r"[(\[].*[)\]]|(?:(?:в|тыс|млн|млрд|руб|долл|шт|кг|км|кв|м2?|м²|т|чел|лет|ед|units?|kg|km|cm|m|usd|eur|rub|pcs"
    r"|years)\b|[%₽$€./ ])+",
    re.IGNORECASE,
)
ANNOTATED_YEAR = re.compile(r"(19|20)[0-9]{2} [(\[]")
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\ufffe\uffff]")


def tidy(cell: str) -> str:
    if cell.isascii() and cell.isprintable() and " " not in cell:
        return cell
    return " ".join(CONTROL.sub("", unicodedata.normalize("NFC", cell)).split())


def are_tidy(lines: str) -> bool:
    """True only if `tidy` would change none of them. It is far quicker than trying each."""
    has_spare_spaces = any(pair in f"\n{lines}\n" for pair in ("  ", " \n", "\n "))
    return not has_spare_spaces and lines.replace("\n", "").isprintable() and unicodedata.is_normalized("NFC", lines)


def is_gap(cell: str) -> bool:
    return bool(MISSING.fullmatch(cell) or MISSING_NUMBER.fullmatch(cell))


def is_value(cell: str) -> bool:
    return bool(spelling(cell)) or is_date(cell)


def is_slip(cell: str) -> bool:
    """Meant as a number, as `12о` and `01.фев` are."""
    return len(cell) < 30 and bool(SLIP.fullmatch(cell) or SPOILED_NUMBER.fullmatch(cell))


def is_unit(cell: str) -> bool:
    return len(cell) < 30 and bool(UNIT.fullmatch(cell))


def is_label(cell: str) -> bool:
    number, _, rest = cell.partition(" ")
    is_quantity = spelling(number) and is_unit(rest) and not ANNOTATED_YEAR.match(cell)
    return not (is_gap(cell) or is_value(cell) or is_slip(cell) or is_quantity)
