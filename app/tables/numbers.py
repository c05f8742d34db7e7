"""Numbers as people write them: `0,5`, `−1.5`, `12 500`, `1,234.5`, `5%`, `300 руб.`, `(40)`."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from app.tables.options import Decimal

SPACES = " \u00a0\u202f\u2002\u2003\u2007\u2009\u200a\u3000"
PADDING = SPACES + "\t\n\r"
MINUSES = "−–—‑"
MARKS: dict[Decimal, str] = {"comma": ",", "point": "."}
CURRENCIES = {"₽": "₽|рублей|рубля|рубль|руб\\.?|р\\.?|rub|rur", "$": "\\$|usd|долл\\.?", "€": "€|eur|евро"}
CURRENCY = "|".join([*CURRENCIES.values(), "[£¥₸₴]"])
LONGEST = 400

GAP = f"[{SPACES}]?"
WRITTEN = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+{MINUSES}])?{GAP}(?:(?P<before>[$€£¥₽]){GAP}(?(sign)|-?))?"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,'’{SPACES}]*[0-9])?[.,]??)"
    rf"(?:(?P<exponent>[eе][-+−]?[0-9]+)|{GAP}(?P<after>%|{CURRENCY}))?(?(open)\))",
    re.IGNORECASE,
)
WHOLE = re.compile(rf"[0-9]+|[0-9]{{1,3}}(?:['’{SPACES}][0-9]{{3}})+")
WITH_MARK: dict[Decimal, re.Pattern[str]] = {
    decimal: re.compile(rf"(?:{WHOLE.pattern}|[0-9]{{1,3}}(?:[{group}][0-9]{{3}})+)?(?:[{mark}][0-9]*)?")
    for (decimal, mark), group in zip(MARKS.items(), ".,", strict=True)
}
TO_NINES = str.maketrans("012345678", "9" * 9)
TO_PLAIN = {
    **dict.fromkeys(f"{SPACES}\t\r'’)", ""),
    **dict.fromkeys(f"{MINUSES}(", "-"),
    **dict.fromkeys("еЕ", "e"),
    "%": "e-2",
}


@dataclass(frozen=True, slots=True)
class Spelling:
    """How a number is written. `decimal` is None for a whole number; when `doubtful`, it may part thousands."""

    decimal: Decimal | None
    doubtful: bool
    grouped: bool
    symbol: str

    @property
    def unit(self) -> str:
        same = (sign for sign, words in CURRENCIES.items() if re.fullmatch(words, self.symbol, re.IGNORECASE))
        return self.symbol and next(same, self.symbol)


def spelling(cell: str) -> Spelling | None:
    """None if the cell is not a number. The answer does not depend on which digits it holds."""
    if len(cell) > LONGEST or cell[:1].isalpha():
        return None
    return spelling_of_shape(cell.strip(PADDING).translate(TO_NINES))


@lru_cache(maxsize=1024)
def spelling_of_shape(cell: str) -> Spelling | None:
    found = WRITTEN.fullmatch(cell)
    if not found or (found["before"] and found["after"]) or (found["open"] and re.search(f"[-+{MINUSES}]", cell)):
        return None
    digits, symbol = found["digits"], found["before"] or found["after"] or ""
    if WHOLE.fullmatch(digits):
        return Spelling(None, False, False, symbol)
    fitting = [decimal for decimal, pattern in WITH_MARK.items() if pattern.fullmatch(digits)]
    if len(fitting) == 2:
        return Spelling("comma" if "," in digits else "point", not found["exponent"], False, symbol)
    return Spelling(fitting[0], False, MARKS[other(fitting[0])] in digits, symbol) if fitting else None


def other(decimal: Decimal) -> Decimal:
    return "point" if decimal == "comma" else "comma"


def plain(text: str, decimal: Decimal, symbols: Iterable[str] = ()) -> str:
    """Rewrites numbers, one or a whole column of them, as `float` reads them."""
    currencies = dict.fromkeys(sorted(set(symbols) - {"", "%"}, key=len, reverse=True), "")
    marks = {MARKS[other(decimal)]: "", MARKS[decimal]: "."}
    for old, new in (currencies | TO_PLAIN | marks).items():
        if old in text:  # far quicker than a replacement that finds nothing
            text = text.replace(old, new)
    return text


def parse_number(text: str) -> float:
    """One typed number, where a lone comma or point is the decimal mark. Raises ValueError for anything else."""
    written = spelling(text)
    if written and "(" not in text:
        number = float(plain(text, written.decimal or "point", [written.symbol]))
        if math.isfinite(number):
            return number
    raise ValueError(f"not a number: {text!r}")
