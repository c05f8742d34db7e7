"""Column expressions such as `log(wage)` or `age^2`: a small grammar of our own, so nothing typed is executed."""

import re
from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np

from app.problems import OverLimit, Problem
from app.tables.expression_tree import Expression
from app.tables.limits import LARGEST
from app.tables.names import matching_name
from app.tables.operations import AGGREGATES, COMPARISONS, FUNCTIONS, SHIFTS
from app.tables.problems import BadExpression, UnknownColumn, quote
from app.text import Text

__all__ = ["Expression", "Parser", "parse"]

LONGEST = 500
DEEPEST = 30

CALLABLE = (*FUNCTIONS, *SHIFTS, "factor", "if", *AGGREGATES)
ARGUMENT_COUNTS = {"if": (3,), "min": (1, 2), "max": (1, 2)}
SYNONYMS = {"ln": "log", "lg": "log10", "atan": "arctan", "**": "^", "−": "-", "–": "-", "×": "*", "·": "*"}
SYNONYMS |= {"==": "=", "≠": "!=", "<>": "!=", "≤": "<=", "⩽": "<=", "=<": "<=", "≥": ">=", "⩾": ">=", "=>": ">="}
SYNONYMS |= {"и": "and", "&": "and", "&&": "and", "или": "or", "|": "or", "||": "or", "не": "not", "если": "if"}
SUPERSCRIPTS = {"²": 2.0, "³": 3.0}

WORD = re.compile(r"[^\W\d²³][^\W²³]*")
NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
COMMA_NUMBER = re.compile(r"[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
COMMA_FRACTION = re.compile(r"[0-9],0*[1-9]")
SIGN = re.compile(r"\*\*|[=!<>]=|<>|=[<>]|&&|\|\||(?i:and|or|not|или|и|не)(?!\w)|\S")
QUOTED = re.compile(r"`([^`]+)`")


def parse(text: str, names: Iterable[str], allow_unknown: bool = False) -> Expression:
    """An exact column name wins over any other reading. `allow_unknown` admits new words, a model's parameters."""
    known = list(names)
    if name := column_named(text, known, any_case=not allow_unknown):
        return Expression(name, "name", name=name)
    return Parser(text.strip(), known, allow_unknown).whole()


def column_named(typed: str, names: list[str], any_case: bool) -> str | None:
    """Where new words are parameters, `b` beside a column `B` is one of them."""
    name = matching_name(typed, names)
    is_exact = name in (typed, " ".join(typed.split()))
    return name if is_exact or (any_case and typed != "pi") else None


class Parser:
    """Recursive descent straight over the text, because a column's name may hold any character."""

    functions: tuple[str, ...] = CALLABLE
    longest = LONGEST

    def __init__(self, text: str, names: list[str], allow_unknown: bool) -> None:
        if len(text) > self.longest:
            raise OverLimit(what=Text("Characters in an expression"), found=len(text), limit=self.longest)
        self.text, self.names, self.allow_unknown = text, names, allow_unknown
        self.at = 0
        self.depth = 0
        self.comma_is_decimal = True
        # A call's arguments are read in two ways, which would double the work with each level of calls.
        self.calls: dict[int, tuple[list[Expression], int] | Problem] = {}

    def whole(self) -> Expression:
        expression = self.either()
        if self.peek():
            raise self.unexpected()
        return expression

    def either(self) -> Expression:
        return self.chain(("or",), self.both)

    def both(self) -> Expression:
        return self.chain(("and",), self.denied)

    def denied(self) -> Expression:
        starts, start = [], self.at
        while self.sign_here() == "not" and self.column_here() is None:
            starts.append(start)
            self.accept("not")
            start = self.at
        return reduce(lambda inner, at: self.node(at, "not", inner), reversed(starts), self.comparison())

    def comparison(self) -> Expression:
        """`1 < x < 5` is two comparisons, as in mathematics."""
        first = start = self.at
        result = left = self.compared(None)
        while sign := self.accept(*COMPARISONS):
            next_start, right = self.at, self.compared(left)
            link = self.node(start, sign, left, right)
            result = link if start == first else self.node(first, "and", result, link)
            start, left = next_start, right
        return result

    def compared(self, left: Expression | None) -> Expression:
        """One side of a comparison, or all that there is."""
        return self.sum()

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
        if function not in self.functions:
            reason = Text("there is no function “@word”; there are @known")
            raise self.fault(reason(word=quote(word), known=self.functions))
        if function in ARGUMENT_COUNTS:
            arguments = self.arguments(function)
            of_two = {"min": "minimum", "max": "maximum"}
            return self.node(start, of_two[function] if len(arguments) == 2 else function, *arguments)
        argument = self.enclosed(comma_is_decimal=function not in SHIFTS)
        steps = "1"
        if function in SHIFTS and self.accept(",", ";"):
            steps = self.take(NUMBER)
            if not steps.isdigit() or not 1 <= int(steps) < 10**6:
                raise self.fault(Text("a lag is a whole number from 1 up"))
        self.close()
        return self.node(start, function, argument, number=float(steps))

    def arguments(self, function: str) -> list[Expression]:
        start = self.at
        if start not in self.calls:
            try:
                self.calls[start] = self.only_reading(function)
            except Problem as problem:
                self.calls[start] = problem
        if isinstance(found := self.calls[start], Problem):
            raise found
        arguments, self.at = found
        return arguments

    def only_reading(self, function: str) -> tuple[list[Expression], int]:
        """A comma between digits parts two arguments or is a decimal mark, whichever gives the right number."""
        start, state = self.at, (self.depth, self.comma_is_decimal)
        readings, faults = {}, []
        for comma_is_decimal in (True, False):
            self.at, (self.depth, self.comma_is_decimal) = start, state
            try:
                arguments, marks = [self.enclosed(comma_is_decimal)], set()
                while mark := self.accept(",", ";"):
                    marks.add(mark)
                    arguments.append(self.enclosed(comma_is_decimal))
                self.close()
            except Problem as problem:
                faults.append(problem)
                continue
            if len(arguments) in ARGUMENT_COUNTS[function] and (comma_is_decimal or ";" not in marks):
                readings[len(arguments)] = arguments, self.at
        self.depth, self.comma_is_decimal = state
        if len(readings) > 1 and COMMA_FRACTION.search(self.text, start, readings[2][1]):
            raise self.fault(Text("a comma may be a decimal mark here; write 0.5 for a number, or ; between two"))
        if readings:
            return readings[max(readings)]
        if len(faults) == 2:
            raise faults[0]
        if function == "if":
            raise self.fault(Text("write if(condition; value; other value), with three parts"))
        raise self.fault(Text("@function takes one column, or two values with ; between them")(function=function))

    def enclosed(self, comma_is_decimal: bool) -> Expression:
        outer, self.comma_is_decimal = self.comma_is_decimal, comma_is_decimal
        inner = self.either()
        self.comma_is_decimal = outer
        return inner

    def close(self) -> None:
        if not self.accept(")"):
            raise self.unexpected() if self.peek() else self.fault(Text("a bracket is left open"))

    def variable(self, typed: str) -> Expression:
        name = typed if self.allow_unknown else matching_name(typed, self.names)
        if name is None:
            plain = not re.search(r"[-+*/^()`=<>≠≤≥]", self.text)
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
            called = SYNONYMS.get(name.lower(), name.lower()) in self.functions and rest.lstrip().startswith("(")
            if not (inside_word or called or NUMBER.fullmatch(name.lstrip("-"))):
                return name
        return None

    def peek(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        found = SIGN.match(self.text, self.at)
        return found[0] if found else ""

    def sign_here(self) -> str:
        typed = self.peek().lower()
        return SYNONYMS.get(typed, typed)

    def accept(self, *signs: str) -> str:
        if (sign := self.sign_here()) not in signs:
            return ""
        self.at = len(self.peek()) + self.at
        return sign

    def take(self, pattern: re.Pattern[str]) -> str:
        self.peek()
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def node(self, start: int, operation: str, *operands: Expression, number: float = 0.0) -> Expression:
        if operation in ("and", "or") and (bare := [each for each in operands if each.operation in ("number", "word")]):
            reason = Text("“@part” is not a condition; write each comparison in full, as in x = 1 or x = 2")
            raise self.fault(reason(part=quote(bare[0].text)))
        return Expression(self.text[start : self.at].strip(), operation, operands, number)

    def fault(self, reason: Text) -> BadExpression:
        return BadExpression(text=quote(self.text), reason=reason)

    def unexpected(self) -> BadExpression:
        if not self.peek():
            return self.fault(Text("a column or a number is missing at the end"))
        reason = Text("“@rest” is unexpected at position @at; a product is written with *, as in 2*x")
        return self.fault(reason(rest=quote(self.text[self.at :]), at=self.at + 1))
