"""A system as it is typed: `c ~ y + lag(c)` is to be estimated, and `y = c + i` is an identity."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from app.problems import Refusal
from app.tables.expression import CALLABLE, SYNONYMS, Expression
from app.tables.names import matching_name
from app.tables.operations import AGGREGATES
from app.tables.problems import LOOKALIKES, quote
from app.tables.terms import LONGEST_WITH_MODEL, TermParser, is_about_table
from app.text import Text

WORD = r"`[^`]+`|[^\W\d]\w*?"
# C(-1), C(t-1), C[t-1], C_{t-1} and C(t); then C_t-1, and Ct-1 or y1t-1 after a single letter.
SUBSCRIPT = r"(?:(?<=\w)_t|(?<=\b[^\W\d])t|(?<=\b[^\W\d]\d)t)"
PERIOD = rf"(?:[(\[]|_\{{)\s*(?:t|t?\s*[-−–]\s*(\d+))\s*[)\]}}]|{SUBSCRIPT}[-−–](\d+)(?![\w.,*])"
CURRENT = re.compile(rf"{SUBSCRIPT}$")
ERROR_TERM = r"(?:[eеuv]|ε|eps|epsilon)_?\d*_?t?"
COEFFICIENT = r"const|[αβγδ]\w*|[aаb]_?\d*|[cd]_?\d+|[aаbcd]_?\d+[^\W\d_]\w*|[ab][A-Z]\w*"
NOT_A_VARIABLE = re.compile(f"{ERROR_TERM}|{COEFFICIENT}")
WITH_COEFFICIENTS = Text(
    "Write an equation to estimate with ~ and with no coefficients or error term, as in c ~ y + lag(c). "
    "The sign = is for identities, such as y = c + i."
)


@dataclass(frozen=True, slots=True)
class Statement:
    """An identity has a weight for each term on its right, and perhaps a constant."""

    text: str
    left: Expression
    right: tuple[Expression, ...]
    weights: tuple[float, ...] | None = None
    constant: float = 0.0


class SystemParser(TermParser):
    is_comparing = False

    def compared(self, left: Expression | None) -> Expression:
        """After a comparison's sign an unknown word is a category, as in `(region = South)`."""
        outer, self.is_comparing = self.is_comparing, self.is_comparing or left is not None
        try:
            return super().compared(left)
        finally:
            self.is_comparing = outer

    def variable(self, typed: str) -> Expression:
        """Identification needs no data, so a variable need not be a column."""
        if self.is_comparing or matching_name(typed, self.names) or typed.lower() == "row":
            return super().variable(typed)
        name = _undated(typed, self.names)
        return Expression(name, "name", name=name)


def _undated(typed: str, columns: Sequence[str]) -> str:
    """`Y`, `Yt` and `Y_t` are one variable, unless the table has columns that tell them apart."""
    bare = CURRENT.sub("", typed)
    spellings = (typed, bare, *(each for each in (f"{bare}t", f"{bare}_t") if CURRENT.search(each)))
    return next(filter(None, (matching_name(each, columns) for each in spellings)), bare)


def parser_of(text: str, columns: Sequence[str]) -> SystemParser:
    def as_lag(found: re.Match[str]) -> str:
        name, periods = found[1], found[2] or found[3]
        is_call = SYNONYMS.get(name.lower(), name.lower()) in CALLABLE
        if is_call or any(found[0] in column for column in columns):
            return found[0]
        name = next((each for each in (name, f"{name}t", f"{name}_t") if matching_name(each, columns)), name)
        return name if not periods else f"lag({name})" if periods == "1" else f"lag({name}, {periods})"

    phrases = sorted((name for name in columns if name and not name.isidentifier()), key=len, reverse=True)
    names = "|".join([*(f"(?i:{re.escape(name)})" for name in phrases if name.lower() in text.lower()), WORD])
    dated = re.compile(rf"(?<!\w)({names})(?:{PERIOD})")
    # The parser refuses a longer text, which would be slow to search.
    spelled = dated.sub(as_lag, text) if len(text) <= LONGEST_WITH_MODEL else text
    return SystemParser(spelled.strip(), list(columns), allow_unknown=False)


def read_statement(text: str, columns: Sequence[str]) -> Statement:
    parser = parser_of(text, columns)
    left = parser.sum()
    if not (sign := parser.accept("~", "∼", "=")):
        raise Refusal(Text("“@text” is not an equation. @advice")(text=quote(text), advice=WITH_COEFFICIENTS))
    statement = _identity(text, left, parser.sum()) if sign == "=" else _behavioural(text, left, parser)
    if parser.peek() == ",":
        raise Refusal(Text("“@text”: join variables with +, and start each equation on a new line.")(text=quote(text)))
    if parser.peek():
        raise parser.unexpected()
    for term in (left, *statement.right):
        factors = [factor for part in term.walk() if part.operation == "*" for factor in part.operands]
        if not is_about_table(term) or any(each.name and each.name not in columns for each in factors):
            raise Refusal(Text("“@term” is not a variable. @advice")(term=quote(term.text), advice=WITH_COEFFICIENTS))
    if meaning(left) in map(meaning, statement.right):
        raise Refusal(Text("“@term” stands on both sides of “@text”.")(term=quote(left.text), text=quote(text)))
    return statement


def _behavioural(text: str, left: Expression, parser: SystemParser) -> Statement:
    terms, intercept = parser.regressors()
    if not intercept:
        raise Refusal(Text("“@text”: every equation of a system has an intercept here.")(text=quote(text)))
    if any(term.operation == "*" and term.operands[0].operation == "number" for term in terms):
        raise Refusal(Text("“@text” is not an equation. @advice")(text=quote(text), advice=WITH_COEFFICIENTS))
    return Statement(text, left, tuple({meaning(term): term for term in terms}.values()))


def check_free_names(names: Sequence[str], columns: Collection[str], determined: Collection[str]) -> None:
    """With no column to check it against, a slip would count as one more instrument and change the verdicts."""
    by_look: dict[str, str] = {}
    for name in names:
        if name not in columns and name not in determined and NOT_A_VARIABLE.fullmatch(name):
            message = Text(
                "“@name” looks like a coefficient or an error term. If it is a variable, give it another name. @advice"
            )
            raise Refusal(message(name=quote(name), advice=WITH_COEFFICIENTS), "equations")
        twin = by_look.setdefault(name.casefold().translate(LOOKALIKES), name)
        if twin != name and not (name in columns and twin in columns):
            message = Text(
                "“@first” and “@second” differ only in case or in alphabet, Latin or Cyrillic. Spell a variable the "
                "same way throughout, and give different ones clearly different names."
            )
            raise Refusal(message(first=quote(twin), second=quote(name)), "equations")


def definition(term: Expression) -> Statement | None:
    """The identity that a sum such as `(y - tax)` or `diff(y)` stands for."""
    if term.operation == "diff":
        now, periods = term.operands[0], int(term.number)
        text = f"lag({now.text})" if periods == 1 else f"lag({now.text}, {periods})"
        before = replace(term, text=text, operation="lag")
        return Statement(f"{term.text} = {now.text} - {text}", term, (now, before), (1.0, -1.0))
    if term.operation in ("+", "-"):
        return _weighted(f"({term.text}) = {term.text}", term, term)
    return None


def _identity(text: str, left: Expression, right: Expression) -> Statement:
    if left.operation in ("+", "-"):
        raise Refusal(Text("“@text”: leave one variable on the left of an identity.")(text=quote(text)))
    return _weighted(text, left, right)


def _weighted(text: str, left: Expression, right: Expression) -> Statement:
    weighted: dict[object, tuple[Expression, float]] = {}
    constant = 0.0
    for term, weight in _summands(right, 1.0):
        if not math.isfinite(weight) or abs(weight) > 1e100:
            raise Refusal(Text("A number in “@restriction” is undefined or too large.")(restriction=quote(text)))
        if term is None:
            constant += weight
        else:
            weighted[meaning(term)] = term, weighted.get(meaning(term), (term, 0.0))[1] + weight
    kept = [pair for pair in weighted.values() if pair[1]]
    return Statement(text, left, tuple(term for term, _ in kept), tuple(weight for _, weight in kept), constant)


def _summands(part: Expression, weight: float) -> Iterator[tuple[Expression | None, float]]:
    """A constant is a weight with no term."""
    operation, operands = part.operation, part.operands
    if operation == "number":
        yield None, weight * part.number
    elif operation in ("+", "-"):
        yield from _summands(operands[0], weight)
        yield from _summands(operands[1], weight if operation == "+" else -weight)
    elif operation == "negate":
        yield from _summands(operands[0], -weight)
    elif operation == "*" and (number := _number(operands[0])) is not None:
        yield from _summands(operands[1], weight * number)
    elif operation in ("*", "/") and (number := _number(operands[1])) is not None:
        yield from _summands(operands[0], weight * (number if operation == "*" else 1 / number if number else math.inf))
    else:
        yield part, weight


def _number(part: Expression) -> float | None:
    is_arithmetic = all(each.operation in ("number", "negate", "+", "-", "*", "/") for each in part.walk())
    return float(part.evaluate({})) if is_arithmetic else None


def meaning(term: Expression) -> tuple[object, ...]:
    """The same for `ln(P)` and `log( p )`."""
    return tuple((part.operation, part.number, part.name) for part in term.walk())


def current_columns(term: Expression) -> set[str]:
    """Those whose value in the same period the term depends on."""
    found, pending = set(), [term]
    while pending:
        part = pending.pop()
        if part.operation == "name":
            found.add(part.name)
        elif part.operation not in ("lag", *AGGREGATES):
            pending += part.operands
    return found
