"""Reading a formula as people write it: `2n`, `RSS(n−1)`, `σ²`, `√n`, `Σ(x−x̄)²`, `|t|`."""

import math
import re
from collections.abc import Sequence
from itertools import product

from app.practice.checks.symbols import Symbol, to_keyboard
from app.practice.typed_answer import NotAnAnswer
from app.problems import OverLimit
from app.tables.expression import Expression, Parser
from app.tables.operations import AGGREGATES
from app.tables.problems import quote
from app.text import Text

LONGEST_FORMULA = 300
FUNCTIONS = {name: name for name in (*AGGREGATES, "sqrt", "abs", "exp", "log", "log2", "log10", "lag", "diff", "frac")}
FUNCTIONS |= {"ln": "log", "lg": "log10", "Σ": "sum", "√": "sqrt", "dfrac": "frac", "Δ": "diff"}
FUNCTIONS |= {"корень": "sqrt", "сумма": "sum", "среднее": "mean"}
CONSTANTS = {"pi": math.pi, "e": math.e}
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)?|\.[0-9]+")
_WORD = re.compile(r"\w+")


class Unreadable(NotAnAnswer):
    wording = Text("The formula cannot be read: @reason.")


def readings(typed: str, symbols: Sequence[Symbol]) -> list[Expression]:
    """The likeliest first. `a/bc` and `sum(x-m)^2` are each written with two meanings, and either is accepted."""
    text = to_keyboard(typed[: LONGEST_FORMULA + 1].rpartition("=")[2]).strip().removesuffix(".")
    if max(len(typed), len(text)) > LONGEST_FORMULA:
        raise Unreadable(field="answer", reason=Text("it has over @most characters")(most=LONGEST_FORMULA))
    try:
        return [_Reader(text, symbols, *habits).formula() for habits in product((False, True), repeat=2)]
    except OverLimit as limit:
        raise Unreadable(field="answer", reason=Text("it has too many levels of brackets")) from limit


class _Reader(Parser):
    def __init__(self, text: str, symbols: Sequence[Symbol], other_division: bool, other_sum: bool) -> None:
        super().__init__(text, [], allow_unknown=False)
        self.symbols = {symbol.name: symbol for symbol in symbols}
        self.other_division, self.other_sum = other_division, other_sum
        self.in_bars = False
        # By where they open. A Σ reads its brackets twice, which would double the work with each level.
        self.brackets: dict[int, tuple[Expression, int]] = {}
        # A symbol's own name comes last, so it wins over any other word that is spelled the same.
        self.words = {word: word for word in (*CONSTANTS, *FUNCTIONS)}
        self.words |= {spelling: symbol.name for symbol in symbols for spelling in symbol.spellings}
        self.words |= {name.replace("_", ""): name for name in self.symbols}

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
        while (sign := self.accept("*", "/")) or self.factor_follows():
            left = self.node(start, sign or "*", left, self.divisor() if sign == "/" else self.signed())
        return left

    def divisor(self) -> Expression:
        """`a/2n` divides by both. A space or a sum parts them: `1/n sum(x)`."""
        start = self.at
        divisor = self.signed()
        while self.factor_follows():
            is_apart = self.text[self.at - 1].isspace() or FUNCTIONS.get(self.word_here()[0]) == "sum"
            if is_apart != self.other_division:
                break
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
        if not (digits := re.match(r"_?[0-9]+", self.text[self.at :])):
            return symbol
        if digits[0] != "2" or any(re.fullmatch(rf"{name}_?\d+", other) for other in self.symbols):
            raise self.unknown_word()
        self.at += 1
        return Expression(f"{name}2", "^", (symbol, Expression("2", "number", number=2)))

    def function(self, start: int, word: str) -> Expression:
        function = FUNCTIONS[word]
        if function == "frac":
            return self.node(start, "/", self.bracketed(), self.bracketed())
        if self.peek() != "(":
            argument = self.run() if function == "sum" else self.signed()
            return self.node(start, function, argument, number=1)
        opening = self.at
        argument = self.bracketed()
        if function == "sum" and argument.operation in ("+", "-") and (word == "Σ") != self.other_sum:
            self.at = opening
            argument = self.run()
        return self.node(start, function, argument, number=1)

    def bracketed(self) -> Expression:
        if not self.accept("("):
            raise self.unexpected()
        return self.within(")")

    def run(self) -> Expression:
        """What a Σ reaches over: the factors up to the next sum or sign of division."""
        start = self.at
        run = self.signed()
        while True:
            before = self.at
            if not (self.accept("*") or self.factor_follows()) or FUNCTIONS.get(self.word_here()[0]) == "sum":
                self.at = before
                return run
            run = self.node(start, "*", run, self.signed())

    def word_here(self) -> tuple[str, int]:
        """The longest word that starts here, and its length. Its case matters only if that tells two apart."""
        initial = self.peek()[:1].lower()
        found: dict[tuple[int, bool], set[str]] = {}
        for spelling, word in self.words.items():
            if spelling[0].lower() != initial:
                continue
            is_sign = len(spelling) == 1 and word not in self.symbols
            pattern = re.compile("_?".join(spelling), re.NOFLAG if is_sign else re.IGNORECASE)
            if typed := pattern.match(self.text, self.at):
                found.setdefault((len(typed[0]), typed[0].replace("_", "") == spelling), set()).add(word)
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
