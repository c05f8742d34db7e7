"""Variables and amounts in words that stay grammatical whatever a column is called.

A name is quoted and never inflected. A unit leaves its heading only if it reads the same after any number, or is years.
"""

import re

from app.calculators.catalog.ols.quantities import Quantity
from app.locale import Language
from app.tables.table import Label
from app.text import Text, counted, derived, format_number, rounded, say, verbatim

DIGITS = 3
HEADING = re.compile(r"(.+?)(?:, ([^,()]+)| ?\(([^()]+)\)| ?\[([^\[\]]+)\])")
SYMBOL = re.compile(
    r"(?:руб|р|тыс|млн|млрд|трлн|долл|евро|грн|чел|шт|ед|кг|т|ц|га|л|м|км|см|мм|кв|куб|мин|ч|сек|мес|дн|кВт|°[CСF]"
    r"|[$€£₽]|USD|EUR|RUB|GBP|CNY|kg|km|cm|mm|m|t|ha|min|h|kWh|mln|bn|thousand|million|billion)(?![^\W\d²³])"
)
YEARS = ("лет", "годы", "years")
PERCENT = re.compile(r"%|per ?cent|в %|проц")


def heading_parts(heading: str) -> tuple[str, str]:
    """The name and the unit, which is empty if the heading ends in none that is known."""
    if found := HEADING.fullmatch(heading):
        unit = (found[2] or found[3] or found[4]).strip()
        if SYMBOL.match(unit) or unit in YEARS or unit == "%":
            return found[1], unit
        if PERCENT.match(unit):
            return heading, "%"  # The heading says of what.
    return heading, ""


def _part(title: Label, index: int, language: Language) -> str:
    return heading_parts(say(title, language))[index]


def _slot(title: Label, index: int) -> Text:
    """In a slot of its own, so that a dollar sign stays text."""
    return verbatim("@part")(part=[derived(_part, title, index)])


def has_unit(quantity: Quantity) -> bool:
    return quantity.kind in ("column", "change", "growth") and not quantity.is_dummy


def name_of(quantity: Quantity) -> Text:
    name = Text("“@name”", context="any variable")(
        name=_slot(quantity.title, 0) if has_unit(quantity) else quantity.title
    )
    if quantity.kind == "change":
        name = Text("the change in @name over a period")(name=name)
    if quantity.kind == "growth":
        name = Text("the logarithmic growth rate of @name")(name=name)
    return Text("@name at lag @lag")(name=name, lag=quantity.lag) if quantity.lag else name


def per_cent(size: float) -> Text:
    return Text("@share%")(share=rounded(size, DIGITS))


def points(size: float) -> Text:
    return Text("@size pp")(size=rounded(size, DIGITS))


def amount(quantity: Quantity, size: float) -> Text:
    """A difference in the quantity, in its own units."""
    if quantity.kind == "growth":
        return points(100 * size)
    if quantity.kind == "time":
        return counted(round(size), "@n period", "@n periods")
    title = quantity.title if has_unit(quantity) else ""
    is_whole = format_number(size, "en").replace("\u202f", "").isdecimal()
    years = counted(round(size), "@n year", "@n years") if is_whole else Text("@size years")(size=size)
    return derived(_amount_pattern, title)(size=size, unit=_slot(title, 1), years=years, points=points(size))


def _amount_pattern(title: Label, language: Language) -> str:
    unit = _part(title, 1, language)
    return "@years" if unit in YEARS else "@points" if unit == "%" else "@size\u00a0@unit" if unit else "@size"


def equals(quantity: Quantity, value: object) -> Text:
    return verbatim("@name\u00a0=\u00a0@value")(name=name_of(quantity), value=value)
