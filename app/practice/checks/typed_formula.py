"""Reading a formula as people write it: `2n`, `RSS(n−1)`, `σ²`, `√n`, `Σ(x−x̄)²`, `|t|`."""

import math
import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from app.practice.checks.keyboard import to_keyboard
from app.practice.checks.symbols import Symbol, pattern_of
from app.practice.typed_answer import NotAnAnswer
from app.problems import OverLimit
from app.tables.expression import Expression, Parser
from app.tables.operations import AGGREGATES
from app.tables.problems import quote
from app.text import Text

LONGEST_FORMULA = 300
FUNCTIONS = {name: name for name in (*AGGREGATES, "sqrt", "abs", "exp", "log", "log2", "log10", "lag", "diff", "frac")}
FUNCTIONS |= {"ln": "log", "lg": "log10", "Σ": "sum", "√": "sqrt", "dfrac": "frac", "Δ": "diff"}
CONSTANTS = {"pi": math.pi, "e": math.e}
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)?|\.[0-9]+")
_WORD = re.compile(r"\w+")
_INDEX = re.compile(r"_?(?:\((?P<inner>[ijkmt])(?P<lag> ?- ?1)?\)|(?P<bare>[ijkmt]))")


class Unreadable(NotAnAnswer):
    wording = Text("The formula cannot be read: @reason.")


class _Habits(NamedTuple):
    """Where people differ. With none of them, a formula has its likeliest meaning."""

    other_division: bool  # a/bc
    other_sum: bool  # sum(x-m)^2
    long_reach: bool  # e^-at, ln 2π


def readings(typed: str, symbols: Sequence[Symbol]) -> list[Expression]:
    """What it means under each of the habits, the likeliest first. Many are the same."""
    text = to_keyboard(typed[: LONGEST_FORMULA + 1]).strip().rstrip(".=")
    if max(len(typed), len(text)) > LONGEST_FORMULA:
        raise Unreadable(field="answer", reason=Text("it has over @most characters")(most=LONGEST_FORMULA))
    if text.count("=") > 1:
        raise Unreadable(field="answer", reason=Text("it has several “=”, so leave one form of it"))
    text = text.rpartition("=")[2].strip()
    for symbol in symbols:
        text = symbol.with_index_first(text)
    # A symbol's own name comes last, so it wins over any other word that is spelled the same.
    words = {word: word for word in (*CONSTANTS, *FUNCTIONS)}
    words |= {spelling: symbol.name for symbol in symbols for spelling in symbol.spellings(symbols)}
    words |= {symbol.name.replace("_", ""): symbol.name for symbol in symbols}
    try:
        every = (_Habits(*habits) for habits in product((False, True), repeat=len(_Habits._fields)))
        return [_Reader(text, symbols, words, habits).formula() for habits in every]
    except OverLimit as limit:
        raise Unreadable(field="answer", reason=Text("it has too many levels of brackets")) from limit


class _Reader(Parser):
    def __init__(self, text: str, symbols: Sequence[Symbol], words: dict[str, str], habits: _Habits) -> None:
        super().__init__(text, [], allow_unknown=False)
        self.symbols = {symbol.name: symbol for symbol in symbols}
        self.words, self.habits = words, habits
        self.in_bars = False
        # By where they open. A Σ reads its brackets and its divisor twice, which would double the work with each level.
        self.brackets: dict[int, tuple[Expression, int]] = {}
        self.factors: dict[int, tuple[Expression, int]] = {}

    def formula(self) -> Expression:
        formula = self.sum()
        if self.peek():
            raise self.unexpected()
        return formula

    def sign_here(self) -> str:
        """A formula has no conditions, so a bar is not "or"."""
        return self.peek().replace("**", "^")

    def product(self) -> Expression:
        start = self.at
        left = self.signed()
        while (sign := self.accept("*", "/", ":")) or self.factor_follows():
            if sign == ":" and self.habits.other_division:  # a/b : c/d
                return self.node(start, "/", left, self.product())
            divides = sign in ("/", ":")
            left = self.node(start, "/" if divides else "*", left, self.divisor() if divides else self.signed())
        return left

    def power(self) -> Expression:
        """`(x-m)2` is a square, as `R2` is."""
        start = self.at
        base = self.atom()
        if self.text[: self.at].endswith(")") and re.match(r"2(?![0-9]|[.,][0-9])", self.text[self.at :]):
            self.at += 1
            return _squared(base)
        if not self.accept("^"):
            return base
        return self.node(start, "^", base, self.reach() if base.text == "e" and self.peek() != "(" else self.signed())

    def reach(self, *signs: str) -> Expression:
        """An exponent or a logarithm's argument with no brackets round it."""
        start = self.at
        reach = self.signed()
        while self.habits.long_reach:
            if not (sign := self.accept(*signs)) and (not self.factor_follows() or self.is_apart()):
                break
            reach = self.node(start, sign or "*", reach, self.signed())
        return reach

    def is_apart(self) -> bool:
        """Whether a space, a sum or a logarithm parts the next factor from the last."""
        return self.text[self.at - 1].isspace() or FUNCTIONS.get(self.word_here()[0]) in ("sum", "log")

    def divisor(self) -> Expression:
        """`a/2n` divides by both. A space or a sum parts them: `1/n sum(x)`."""
        start = self.at
        divisor = self.signed()
        while self.factor_follows() and self.is_apart() == self.habits.other_division:
            divisor = self.node(start, "*", divisor, self.signed())
        return divisor

    def factor_follows(self) -> bool:
        ahead = self.peek()
        return ahead.isalnum() or ahead in ("(", "√") or (ahead == "|" and not self.in_bars)

    def atom(self) -> Expression:
        start = self.at
        if digits := self.take(_NUMBER):
            if self.peek().isdigit():
                raise self.unexpected()
            return Expression(digits, "number", number=float(digits.replace(",", ".")))
        if self.accept("("):
            return self.within(")")
        if self.accept("|"):
            return self.node(start, "abs", self.within("|"))
        word, length = self.word_here()
        if not word:
            raise self.unknown_word() if self.peek().isalpha() else self.unexpected()
        self.at += length
        if word in self.symbols:
            return self.symbol(word)
        if word in CONSTANTS:
            return Expression(word, "number", number=CONSTANTS[word])
        return self.function(start, word)

    def within(self, closing: str) -> Expression:
        if (opening := self.at) in self.brackets:
            inner, self.at = self.brackets[opening]
            return inner
        outer, self.in_bars = self.in_bars, closing == "|"
        inner = self.sum()
        self.in_bars = outer
        if not self.accept(closing):
            raise self.unexpected() if self.peek() else self.fault(Text("a bracket is left open"))
        self.brackets[opening] = inner, self.at
        return inner

    def symbol(self, name: str) -> Expression:
        """`R2` is R², unless other symbols are numbered in that way."""
        symbol = Expression(name, "name", name=name)
        if self.symbols[name].is_list and (index := self.index()) and index["lag"]:
            return Expression(f"lag({name})", "lag", (symbol,), number=1)
        if not (digits := re.match(r"_?[0-9]+", self.text[self.at :])):
            return symbol
        if digits[0] != "2" or any(re.fullmatch(rf"{name}_?\d+", other) for other in self.symbols):
            raise self.unknown_word()
        self.at += 1
        return _squared(symbol)

    def index(self) -> re.Match[str] | None:
        """Takes the `i` of `x_i`, `xi` or `x(i)`, unless with no underscore it spells something else."""
        if not (index := _INDEX.match(self.text, self.at)):
            return None
        is_a_word = (index["inner"] or index["bare"]) in self.symbols or (index["bare"] and self.word_here()[1] > 1)
        if is_a_word and not index[0].startswith("_"):
            return None
        self.at = index.end()
        return index

    def function(self, start: int, word: str) -> Expression:
        function = FUNCTIONS[word]
        if function == "frac":
            return self.node(start, "/", self.bracketed(), self.bracketed())
        if self.peek() != "(":
            argument = self.run() if function == "sum" else self.reach("/") if function == "log" else self.signed()
            return self.node(start, function, argument, number=1)
        opening = self.at
        argument = self.bracketed()
        if function == "sum" and (word == "Σ" or (self.habits.other_sum and argument.operation in ("+", "-"))):
            self.at = opening
            argument = self.run()
        return self.node(start, function, argument, number=1)

    def bracketed(self) -> Expression:
        if not self.accept("("):
            raise self.unexpected()
        return self.within(")")

    def run(self) -> Expression:
        """What a Σ reaches over: the factors up to the next sum, and the divisors that differ from term to term."""
        start = self.at
        run = self.signed()
        while True:
            before = self.at
            sign = self.accept("*", "/")
            if not (sign or self.factor_follows()) or FUNCTIONS.get(self.word_here()[0]) == "sum":
                break
            if (opening := self.at) not in self.factors:
                self.factors[opening] = self.signed(), self.at
            factor, self.at = self.factors[opening]
            if sign == "/" and not self.is_list(factor):
                break
            run = self.node(start, sign or "*", run, factor)
        self.at = before
        return run

    def is_list(self, part: Expression) -> bool:
        if part.operation == "name":
            return self.symbols[part.name].is_list
        return part.operation not in AGGREGATES and any(map(self.is_list, part.operands))

    def word_here(self) -> tuple[str, int]:
        """The longest word that starts here, and its length. Its case matters only if that tells two apart."""
        initial = self.peek()[:1].lower()
        found: dict[tuple[int, bool], set[str]] = {}
        for spelling, word in self.words.items():
            if spelling[0].lower() != initial:
                continue
            is_sign = len(spelling) == 1 and word not in self.symbols
            pattern = re.compile(pattern_of(spelling), re.NOFLAG if is_sign else re.IGNORECASE)
            if typed := pattern.match(self.text, self.at):
                found.setdefault((len(typed[0]), re.sub("[_ ]", "", typed[0]) == spelling), set()).add(word)
        if not found or len(words := found[best := max(found)]) > 1:
            return "", 0
        return words.pop(), best[0]

    def unknown_word(self) -> Unreadable:
        word = next(found[0] for found in _WORD.finditer(self.text) if found.end() > self.at)
        return self.fault(Text("“@word” is none of the symbols here: @known")(word=quote(word), known=[*self.symbols]))

    def fault(self, reason: Text) -> Unreadable:  # type: ignore[override]
        return Unreadable(field="answer", reason=reason)

    def unexpected(self) -> Unreadable:  # type: ignore[override]
        if not self.peek():
            return self.fault(Text("something is missing at its end"))
        return self.fault(Text("“@rest” is out of place")(rest=quote(self.text[self.at :])))


def _squared(base: Expression) -> Expression:
    return Expression(f"{base.text}2", "^", (base, Expression("2", "number", number=2)))
