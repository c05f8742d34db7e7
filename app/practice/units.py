"""The units that an answer can be asked in, and the words that people type for them."""

import re
from typing import Literal, NamedTuple

from app.text import Text, verbatim

UnitName = Literal["percent", "points", "thousand", "million", "billion"]


class Unit(NamedTuple):
    size: float
    after_number: Text
    spellings: str


UNITS: dict[UnitName, Unit] = {
    "percent": Unit(1e-2, verbatim("%"), r"%|проц(?:ент(?:а|ов)?)?|per ?cent"),
    "points": Unit(1e-2, Text("pp"), r"п\.? ?п|p\.? ?p|процентн\w+ пункт\w*|(?:percentage )?points?"),
    "thousand": Unit(1e3, Text("thousand"), r"тыс(?:яч[аи]?)?|thousands?|k"),
    "million": Unit(1e6, Text("million"), r"млн|миллион(?:а|ов)?|millions?|mln|mn|m"),
    "billion": Unit(1e9, Text("billion"), r"млрд|миллиард(?:а|ов)?|billions?|bn"),
}


def size_of(typed: str) -> float | None:
    """None if these are not the words for a unit."""
    return next((unit.size for unit in UNITS.values() if re.fullmatch(unit.spellings, typed, re.IGNORECASE)), None)
