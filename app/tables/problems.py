"""What can be wrong with a table or with the columns asked of it."""

from collections.abc import Iterable
from difflib import get_close_matches

from app.problems import Problem
from app.text import Text

LISTED = 12
LONGEST_QUOTE = 40
# A Latin x and a Cyrillic х look the same, and students switch keyboards mid-word.
LOOKALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")


def quote(cell: str) -> str:
    return cell if len(cell) <= LONGEST_QUOTE else cell[:LONGEST_QUOTE] + "…"


def first_few(items: Iterable[object]) -> list[object]:
    listed = list(items)
    return listed if len(listed) <= LISTED else [*listed[:LISTED], "…"]


class UnknownColumn(Problem):
    wording = Text("There is no column “@column”. @advice")

    @classmethod
    def among(cls, name: str, names: Iterable[str]) -> "UnknownColumn":
        by_look = {known.casefold().translate(LOOKALIKES): known for known in names}
        advice = Text("The table has: @names.")(names=first_few(by_look.values()))
        for close in get_close_matches(name.casefold().translate(LOOKALIKES), by_look, n=1, cutoff=0.8):
            advice = Text("Did you mean “@name”? Check the case and the keyboard layout.")(name=by_look[close])
        return cls(column=quote(name), advice=advice)


class MistypedCell(Problem):
    wording = Text("Column “@column”, @place: “@cell” is not a number. Correct the cell or clear it.")


class DoubtfulMark(Problem):
    wording = Text(
        "Column “@column”, @place: is “@cell” a fraction, or does the mark part thousands? "
        "The rest of the table does not tell. Choose the decimal mark."
    )


class NotNumeric(Problem):
    wording = Text("Numbers are needed here, but column “@column” holds text, such as “@cell”.")


class Undefined(Problem):
    wording = Text("“@expression” cannot be computed, @place: @reason.")


class GapInSeries(Problem):
    wording = Text("The series has a gap: “@column”, @place. Fill it in, or keep only the part before or after it.")


class BadExpression(Problem):
    wording = Text("Cannot read “@text”: @reason.")
