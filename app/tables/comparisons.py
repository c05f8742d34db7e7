"""A column compared with a category, a date or a number as people write them, turned into a comparison of numbers."""

import re
from dataclasses import replace

import numpy as np

from app.locale import LANGUAGES
from app.problems import Refusal
from app.tables.dates import SECONDS_A_DAY, is_date, parse_date, seconds_of, written_parts
from app.tables.expression import Expression
from app.tables.numbers import parse_number
from app.tables.operations import COMPARISONS
from app.tables.problems import LOOKALIKES, first_few, quote
from app.tables.table import Column, Floats, Table
from app.tables.terms import is_about_table
from app.text import Text, say

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
SECONDS_IN = {"second": 1, "minute": 60, "day": SECONDS_A_DAY, "one": SECONDS_A_DAY, "week": 7 * SECONDS_A_DAY}
MONTHS_IN = {"month": 1, "name": 1, "quarter": 3, "half": 6, "year": 12}
THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]00")
PERIOD = re.compile(r"[0-9]{1,3}")


def bound_comparison(part: Expression, table: Table) -> Expression | None:
    """None if both sides are plain numbers."""
    left, right = part.operands
    if rank(right, table) > rank(left, table):
        left, right = right, left
        part = replace(part, operation=MIRRORED.get(part.operation, part.operation), operands=(left, right))
    if left.operation == "name":
        column = table[left.name]
        if right.operation == "name" and column.kind == table[right.name].kind != "number":
            return of_two_columns(part, column, table[right.name])
        if column.kind == "text" and (not column.numbers or right.operation == "word"):
            return with_category(part, column)
        if column.kind == "date" and is_constant(right) and not PERIOD.fullmatch(right.text):
            return with_date(part, column)
    if is_constant(right) and is_date(written(right)) and right.operation != "number":
        message = Text("“@value” is a date, and “@side” holds no dates. Compare it with a number.")
        raise Refusal(message(value=quote(written(right)), side=quote(left.text)))
    if THOUSANDS.fullmatch(right.text):
        message = Text("Is “@value” a fraction, or does the comma part thousands? Write it without the comma.")
        raise Refusal(message(value=right.text))
    if right.operation == "word" and left.operation == "name":
        return replace(part, operands=(left, as_number(right, left.name)))
    return None


def rank(side: Expression, table: Table) -> int:
    """The side of the higher rank tells what the other means."""
    if side.operation == "name":
        return 2 if table[side.name].kind == "number" else 3
    return 0 if is_constant(side) else 1


def is_constant(side: Expression) -> bool:
    return not is_about_table(side)


def written(side: Expression) -> str:
    return side.name or side.text


def as_number(word: Expression, column: str) -> Expression:
    """`12 500` and `5%`, as the table's own cells may have been."""
    typed = word.name.removesuffix("%")
    try:
        number = parse_number(typed)
    except ValueError:
        message = Text("“@name” holds numbers, so it cannot be compared with @word.")
        raise word.value or Refusal(message(name=column, word=quote(word.text))) from None
    return Expression(word.text, "number", number=number if typed == word.name else float(f"{number / 100:.15g}"))


def require_equality(part: Expression, column: Column) -> None:
    if part.operation in MIRRORED:
        raise Refusal(Text("“@name” holds words, which have no order. Compare it with = or !=.")(name=column.name))


def with_category(part: Expression, column: Column) -> Expression:
    left, right = part.operands
    if not column.numbers:
        require_equality(part, column)
    code = code_of(written(right), column)
    number = column.numbers[code] if column.numbers else code
    category = Expression(right.text, "category", number=number, name=column.keys[code], value=column)
    return replace(part, operands=(left, category))


def code_of(typed: str, column: Column) -> int:
    if typed in column.keys:
        return column.keys.index(typed)
    wanted = by_look(typed)
    for code, (key, label) in enumerate(zip(column.keys, column.labels, strict=True)):
        if wanted in map(by_look, {key, *(say(label, language) for language in LANGUAGES)}):
            return code
    message = Text("“@name” has no category “@value”. It has: @known.")
    raise Refusal(message(name=column.name, value=quote(typed), known=first_few(column.labels)))


def by_look(word: str) -> str:
    return " ".join(word.casefold().replace("ё", "е").translate(LOOKALIKES).split()).removesuffix(".")


def of_two_columns(part: Expression, left: Column, right: Column) -> Expression | None:
    """Each column numbers its categories and its periods in its own way."""
    if left.numbers and right.numbers:
        return None
    ours, theirs = left.moments, right.moments
    if left.kind == "text":
        require_equality(part, left)
        codes = {key: code for code, key in enumerate(left.keys)}
        recoded = np.array([*(codes.get(key, -1) for key in right.keys), np.nan])
        ours, theirs = left.values, recoded[np.nan_to_num(right.values, nan=-1).astype(int)]
    return Expression(part.text, "known", value=COMPARISONS[part.operation](ours, theirs), source=part)


def with_date(part: Expression, column: Column) -> Expression:
    """A date is all the time that it names: `date <= 2020` runs to the year's end, and `date = 2020-03` is a month."""
    left, right = part.operands
    first, after = (first_period_from(moment, column) for moment in span_of(written(right), column.name))

    def against(sign: str, period: float) -> Expression:
        return Expression(part.text, sign, (left, Expression(right.text, "number", number=period)))

    if part.operation == "=":
        return Expression(part.text, "and", (against(">=", first), against("<", after)))
    if part.operation == "!=":
        return Expression(part.text, "or", (against("<", first), against(">=", after)))
    return against(">=" if ">" in part.operation else "<", first if part.operation in ("<", ">=") else after)


def first_period_from(moment: float, column: Column) -> float:
    moments: Floats = np.asarray(column.moments)
    later = column.values[moments >= moment]
    return float(later.min() if later.size else np.nan_to_num(column.values).max() + 1)


def span_of(typed: str, column: str) -> tuple[float, float]:
    """Its first second, and the first after it."""
    cell = f"{typed} г." if typed.isdigit() else typed
    readings = {date for day_first in (True, False) if (date := parse_date(cell, day_first))}
    if len(readings) != 1 or not (parts := written_parts(cell)):
        message = Text("“@name” holds dates, and “@value” is not clearly one. Write it as 2020-01-31, 2020Q1 or 2020.")
        raise Refusal(message(name=column, value=quote(typed)))
    start = float(seconds_of(list(readings))[0])
    unit = next(unit for unit in (*SECONDS_IN, *MONTHS_IN) if parts.groupdict().get(unit))
    if unit in SECONDS_IN:
        return start, start + SECONDS_IN[unit]
    month = np.datetime64(int(start), "s").astype("datetime64[M]") + MONTHS_IN[unit]
    return start, float(month.astype("datetime64[s]").astype(float))
