"""Column expressions such as `log(wage)` or `age^2`: a small grammar of our own, so nothing typed is executed."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from app.problems import OverLimit
from app.tables.limits import LARGEST
from app.tables.names import matching_name
from app.tables.problems import BadExpression, UnknownColumn, quote
from app.text import Text

LONGEST = 500
DEEPEST = 30
YEAR_DIGITS = 4

Operation = Callable[..., Any]


def absolute(value: Any) -> Any:
    """Keeps the imaginary part, which complex-step derivatives rely on."""
    return np.where(np.real(value) < 0, -value, value)


def shifted(values: Any, steps: int) -> Any:
    """Each row gets the value from `steps` rows above it."""
    if np.ndim(values) == 0:
        return values
    kept = max(len(values) - steps, 0)
    return np.concatenate([np.full(len(values) - kept, np.nan), values[:kept]])


OPERATORS: dict[str, Operation] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
FUNCTIONS: dict[str, Operation] = {
    "log": np.log,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "sin": np.sin,
    "cos": np.cos,
    "arctan": np.arctan,
    "abs": absolute,
}
OPERATIONS = OPERATORS | FUNCTIONS | {"negate": np.negative, "factor": np.positive}
SHIFTS = ("lag", "diff")
CALLABLE = (*FUNCTIONS, *SHIFTS, "factor")
SYNONYMS = {"ln": "log", "lg": "log10", "atan": "arctan", "**": "^", "−": "-", "–": "-", "×": "*", "·": "*"}
SUPERSCRIPTS = {"²": 2.0, "³": 3.0}

WORD = re.compile(r"[^\W\d²³][^\W²³]*")
NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
COMMA_NUMBER = re.compile(r"[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
SIGN = re.compile(r"\*\*|\S")
QUOTED = re.compile(r"`([^`]+)`")


@dataclass(frozen=True, slots=True)
class Expression:
    """A tree. `operation` is "number", "name", a shift or a key of OPERATIONS; `text` is the part as typed."""

    text: str
    operation: str
    # The text decides them, and comparing a long sum level by level would overflow the stack.
    operands: tuple["Expression", ...] = field(default=(), compare=False)
    number: float = 0.0
    name: str = ""

    def walk(self) -> Iterator["Expression"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.name for part in self.walk() if part.operation == "name"))

    @property
    def looks_back(self) -> bool:
        return any(part.operation in SHIFTS for part in self.walk())

    def evaluate(self, variables: Mapping[str, Any], shift: Operation = shifted, check: Operation | None = None) -> Any:
        """NaN or infinity where undefined, unless `check(part, operands, result)` raises at that step."""
        if self.operation == "number":
            return np.float64(self.number)
        if self.operation == "name":
            return np.asarray(variables[self.name]) * 1.0
        operands = []
        for operand in self.operands:  # A comprehension would double the depth of the stack.
            operands.append(operand.evaluate(variables, shift, check))
        with np.errstate(all="ignore"):
            if self.operation in SHIFTS:
                earlier = shift(operands[0], int(self.number))
                operands.append(earlier)
                result = earlier if self.operation == "lag" else operands[0] - earlier
            else:
                result = OPERATIONS[self.operation](*operands)
        if check:
            check(self, operands, result)
        return result


def parse(text: str, names: Iterable[str], allow_unknown: bool = False) -> Expression:
    """An exact column name wins over any other reading. `allow_unknown` admits new words, a model's parameters."""
    known = list(names)
    if name := column_named(text, known, any_case=not allow_unknown):
        return Expression(name, "name", name=name)
    if len(text) > LONGEST:
        raise OverLimit(what=Text("Characters in an expression"), found=len(text), limit=LONGEST)
    return Parser(text.strip(), known, allow_unknown).whole()


def parse_term(text: str, names: Iterable[str]) -> Expression:
    """An expression that must be about the table: `2014` or `2024-02-01` is a column's name, not arithmetic."""
    known = list(names)
    expression = parse(text, known)
    for part in expression.walk():
        if part.operation == "number" and len(part.text) >= YEAR_DIGITS and part.text in known:
            reason = Text("@number is also a column; write `@number` for the column, or @number.0 for the number")
            raise BadExpression(text=quote(text), reason=reason(number=part.text))
    if not expression.names:
        raise UnknownColumn.among(text, known)
    return expression


def column_named(typed: str, names: list[str], any_case: bool) -> str | None:
    """Where new words are parameters, `b` beside a column `B` is one of them."""
    name = matching_name(typed, names)
    is_exact = name in (typed, " ".join(typed.split()))
    return name if is_exact or (any_case and typed != "pi") else None


class Parser:
    """Recursive descent straight over the text, because a column's name may hold any character."""

    def __init__(self, text: str, names: list[str], allow_unknown: bool) -> None:
        self.text, self.names, self.allow_unknown = text, names, allow_unknown
        self.at = 0
        self.depth = 0
        self.comma_is_decimal = True

    def whole(self) -> Expression:
        expression = self.sum()
        if self.peek():
            raise self.unexpected()
        return expression

    def sum(self) -> Expression:
        return self.chain(("+", "-"), self.product)

    def product(self) -> Expression:
        return self.chain(("*", "/"), self.signed)

    def chain(self, signs: tuple[str, ...], operand: Callable[[], Expression]) -> Expression:
        start = self.at
        left = operand()
        while sign := self.accept(*signs):
            left = self.node(start, sign, left, operand())
        return left

    def signed(self) -> Expression:
        self.depth += 1
        if self.depth > DEEPEST:
            raise OverLimit(what=Text("Levels of nesting"), found=self.depth, limit=DEEPEST)
        start = self.at
        if self.column_here() is None and (sign := self.accept("+", "-")):
            result = self.signed() if sign == "+" else self.node(start, "negate", self.signed())
        else:
            result = self.power()
        self.depth -= 1
        return result

    def power(self) -> Expression:
        start = self.at
        base = self.atom()
        if raised := self.accept(*SUPERSCRIPTS):
            return self.node(start, "^", base, Expression(raised, "number", number=SUPERSCRIPTS[raised]))
        return self.node(start, "^", base, self.signed()) if self.accept("^") else base

    def atom(self) -> Expression:
        if name := self.column_here():
            self.at += len(name)
            return Expression(name, "name", name=name)
        if quoted := self.take(QUOTED):
            return self.variable(quoted[1:-1])
        if digits := (self.comma_is_decimal and self.take(COMMA_NUMBER)) or self.take(NUMBER):
            if (number := float(digits.replace(",", "."))) > LARGEST:
                raise self.fault(Text("a number is too large"))
            return Expression(digits, "number", number=number)
        start = self.at
        if word := self.take(WORD):
            if self.accept("("):
                return self.call(start, word)
            return Expression(word, "number", number=np.pi) if word.lower() in ("pi", "π") else self.variable(word)
        if not self.accept("("):
            raise self.unexpected()
        inner = self.enclosed(comma_is_decimal=True)
        self.close()
        return inner

    def call(self, start: int, word: str) -> Expression:
        function = SYNONYMS.get(word.lower(), word.lower())
        if function not in CALLABLE:
            reason = Text("there is no function “@word”; there are @known")
            raise self.fault(reason(word=quote(word), known=CALLABLE))
        argument = self.enclosed(comma_is_decimal=function not in SHIFTS)
        steps = "1"
        if function in SHIFTS and self.accept(",", ";"):
            steps = self.take(NUMBER)
            if not steps.isdigit() or not 1 <= int(steps) < 10**6:
                raise self.fault(Text("a lag is a whole number from 1 up"))
        self.close()
        return self.node(start, function, argument, number=float(steps))

    def enclosed(self, comma_is_decimal: bool) -> Expression:
        outer, self.comma_is_decimal = self.comma_is_decimal, comma_is_decimal
        inner = self.sum()
        self.comma_is_decimal = outer
        return inner

    def close(self) -> None:
        if not self.accept(")"):
            raise self.unexpected() if self.peek() else self.fault(Text("a bracket is left open"))

    def variable(self, typed: str) -> Expression:
        name = typed if self.allow_unknown else matching_name(typed, self.names)
        if name is None:
            plain = not re.search(r"[-+*/^()`]", self.text)
            raise UnknownColumn.among(self.text if plain else typed, self.names)
        return Expression(name, "name", name=name)

    def column_here(self) -> str | None:
        """The longest column name that starts here and is neither part of a word, a number nor a function."""
        self.peek()
        ahead = self.text[self.at :].lower()
        lengths = {len(name) for name in self.names if name and ahead.startswith(name.lower())}
        for length in sorted(lengths, reverse=True):
            typed, rest = self.text[self.at : self.at + length], self.text[self.at + length :]
            if not (name := column_named(typed, self.names, any_case=not self.allow_unknown)):
                continue
            inside_word = re.fullmatch(r"[^\W²³]{2}", name[-1] + rest[:1])
            called = SYNONYMS.get(name.lower(), name.lower()) in CALLABLE and rest.lstrip().startswith("(")
            if not (inside_word or called or NUMBER.fullmatch(name.lstrip("-"))):
                return name
        return None

    def peek(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        found = SIGN.match(self.text, self.at)
        return found[0] if found else ""

    def accept(self, *signs: str) -> str:
        typed = self.peek()
        sign = SYNONYMS.get(typed, typed)
        if sign not in signs:
            return ""
        self.at += len(typed)
        return sign

    def take(self, pattern: re.Pattern[str]) -> str:
        self.peek()
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def node(self, start: int, operation: str, *operands: Expression, number: float = 0.0) -> Expression:
        return Expression(self.text[start : self.at].strip(), operation, operands, number)

    def fault(self, reason: Text) -> BadExpression:
        return BadExpression(text=quote(self.text), reason=reason)

    def unexpected(self) -> BadExpression:
        if not self.peek():
            return self.fault(Text("a column or a number is missing at the end"))
        reason = Text("“@rest” is unexpected at position @at; a product is written with *, as in 2*x")
        return self.fault(reason(rest=quote(self.text[self.at :]), at=self.at + 1))
