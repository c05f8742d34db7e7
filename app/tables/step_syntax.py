"""A step as it is typed: `keep condition` or `name = expression`."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from app.problems import Problem, Refusal
from app.tables.expression import Expression
from app.tables.operations import CONDITIONS
from app.tables.terms import is_about_table, parse_value
from app.text import Text

KEEP = re.compile(r"(?i)(?:keep|оставить)(?:\s+(?:if|если)(?=\s))?(?![\w.])(?!\s*=)")
NAMED = re.compile(r"(?:`(?P<quoted>[^`]+)`|(?P<plain>[^=`]*[^=`<>!\s]))\s*=(?![=<>])")
NEW_NAME = re.compile(r"[^\W\d][\w.]*")
FORMS = Text("Write keep and a condition, as in keep age > 30, or a new name and its formula, as in z = log(x).")


@dataclass(frozen=True, slots=True)
class Step:
    """Without a `name`, it keeps the rows where the expression holds."""

    expression: Expression
    name: str | None = None


def name_defined(text: str, names: Collection[str]) -> tuple[str, str] | None:
    """The name before `=`, and the rest."""
    if KEEP.match(text) or not (found := NAMED.match(text)):
        return None
    name = found["plain"] or found["quoted"].strip()
    is_fit = name and (found["quoted"] or name in names or NEW_NAME.fullmatch(name))
    return (name, text[found.end() :].strip()) if is_fit else None


def definitions(texts: Iterable[str], names: Collection[str]) -> dict[str, str]:
    """The first formula of each column that these steps add to a table of these `names`."""
    found: dict[str, str] = {}
    for text in texts:
        if (defined := name_defined(text, [*names, *found])) and defined[0] not in names:
            found.setdefault(*defined)
    return found


def parse_step(text: str, names: Collection[str]) -> Step:
    known = list(names)
    if defined := name_defined(text, known):
        name, formula = defined
        is_taken = name.casefold() in (each.casefold() for each in known)
        try:
            expression = parse_value(formula, known)
        except Problem:
            if is_taken and reads_as_condition(text, known):
                raise meant_as_filter(text, name) from None
            raise
        if is_taken and not is_about_table(expression):
            raise meant_as_filter(text, name)
        return Step(expression, name)
    if word := KEEP.match(text):
        return Step(parse_value(text[word.end() :].strip(), known))
    if NAMED.match(text) or not reads_as_condition(text, known):
        if re.search(r"[<>≠≤≥]|[=!]=", text) and not NAMED.match(text):
            parse_value(text, known)  # Its own fault says more.
        raise Refusal(FORMS)
    return Step(parse_value(text, known))


def reads_as_condition(text: str, names: list[str]) -> bool:
    try:
        expression = parse_value(text, names)
    except Problem:
        return False
    return expression.operation in CONDITIONS


def meant_as_filter(text: str, name: str) -> Refusal:
    """`sex = 1` would fill a column with ones, which nobody means."""
    message = Text("“@name” is already a column. To filter, write keep @step; for a new variable, take another name.")
    return Refusal(message(name=name, step=text))
