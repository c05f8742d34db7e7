"""A formula that the student types. It is judged by its values on several draws, so any equivalent form is right."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from app.calculators.framework.notation import to_tex
from app.course.checks import Check
from app.locale import Language
from app.practice.checks.formula_tex import formula_tex
from app.practice.checks.posed import Answer, Marked, Posed
from app.practice.checks.symbols import Symbol, tex_by_rule
from app.practice.checks.typed_formula import readings
from app.practice.drawing import Drawing, draw_numbers, first_sound, require
from app.practice.specification import FormulaSpec
from app.problems import Refusal
from app.tables.expression import Expression
from app.text import DIGITS, Text

DRAWS = 12
ATTEMPTS = 200
TOLERANCE = 1e-6  # derived symbols are rounded to ten places
GIVE_UP = "?"
CACHED_KEYS = 1000
SIGN_KEYS = {sign: sign for sign in "+−·/()"} | {"x²": "²"} | {digit: digit for digit in "1234"}
SIGN_KEYS |= {"xʸ": "^()", "√": "√()", "ln": "ln()"}
NUMBER_KEYS = {"exp": "exp()", "|x|": "abs()", "π": "π", "log₂": "log2()"}
LIST_KEYS = {"exp": "exp()", "|x|": "abs()", "Σ": "sum()", "Δ": "diff()"}

Values = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Key:
    spec: FormulaSpec
    symbols: list[Symbol]
    formula: Expression
    draws: list[Values]

    def value(self, draw: Values) -> np.ndarray:
        return _value(self.formula, draw)

    def tex(self, formula: Expression, language: Language) -> str:
        return formula_tex(formula, {symbol.name: symbol.tex for symbol in self.symbols}, language)

    def draw(self, rng: np.random.Generator) -> Values:
        def attempt() -> Values:
            drawn = draw_numbers(self.spec, rng)
            require(self.spec.where, Drawing(drawn, {}))
            if not np.isfinite(self.value(drawn)).any():
                raise Refusal(Text("“@text” is not a number.")(text=self.spec.formula))
            return drawn

        return first_sound(attempt, ATTEMPTS)


class Formula(Posed):
    @property
    def key(self) -> Key:
        return key_of(self.check)

    @property
    def sign_keys(self) -> list[tuple[str, str]]:
        """Each key's label and what it types. They do not depend on the answer, which they would give away."""
        has_lists = any(symbol.is_list for symbol in self.key.symbols)
        return list((SIGN_KEYS | (LIST_KEYS if has_lists else NUMBER_KEYS)).items())

    def tex(self, formula: Expression) -> str:
        return self.key.tex(formula, self.language)

    def meanings(self, typed: str) -> dict[str, Expression]:
        """By their TeX, the likeliest first. All are shown as it is typed, and it is right if one of them is."""
        return {self.tex(formula): formula for formula in readings(typed, self.key.symbols)}

    def mark(self, answer: Answer) -> Marked:
        typed = str(answer) if isinstance(answer, str | int) else " ".join(map(str, answer))
        if typed.strip() == GIVE_UP:
            return Marked(False, self._model_answer)
        understood = list(self.meanings(typed).values())
        for formula in understood:
            if not self._failures(formula):
                return Marked(True, lambda: self._agreement(formula))  # noqa: B023
        return Marked(False, lambda: f"{self._counterexample(understood[0])}\n\n{self._model_answer()}")

    def _failures(self, formula: Expression) -> list[Values]:
        return [draw for draw in self.key.draws if not _agree(_value(formula, draw), self.key.value(draw))]

    def _model_answer(self) -> str:
        lead = Text("The right formula:").say(self.language)
        return f"{lead}\n\n$${self.tex(self.key.formula)}$$\n\n{self.text.explanation}".strip()

    def _agreement(self, formula: Expression) -> str:
        forms = dict.fromkeys([self.tex(formula), self.tex(self.key.formula)])
        return f"$${'='.join(forms)}$$\n\n{self.text.explanation}".strip()

    def _counterexample(self, formula: Expression) -> str:
        def gap(draw: Values) -> float:
            mine, right = _value(formula, draw), self.key.value(draw)
            is_comparable = mine.shape == right.shape and np.isfinite(mine).all()
            return float(np.nanmax(abs(mine - right) / (abs(mine) + abs(right) + 1))) if is_comparable else 0

        draw = max(self._failures(formula), key=gap)
        used = {*formula.names, *self.key.formula.names}
        given = [f"${each.tex}={self._number(draw[each.name])}$" for each in self.key.symbols if each.name in used]
        mine, right = _value(formula, draw), self.key.value(draw)
        digits = DIGITS if self._number(mine) != self._number(right) else 9
        if not np.isfinite(mine).all():
            wording = Text("With @given, your @formula has no value, and the right one gives @right.")
        elif mine.ndim > right.ndim:
            wording = Text("With @given, your @formula gives a list, @mine, and the right one gives @right.")
        else:
            wording = Text("With @given, your @formula gives @mine, and the right one gives @right.")
        numbers = {"mine": f"${self._number(mine, digits)}$", "right": f"${self._number(right, digits)}$"}
        return wording(given=given, formula=f"${self.tex(formula)}$", **numbers).say(self.language)

    def _number(self, value: Any, digits: int = DIGITS) -> str:
        written = to_tex(np.asarray(value).tolist(), self.language, digits)
        return f"({written})" if np.ndim(value) else written


def _value(formula: Expression, draw: Values) -> np.ndarray:
    try:
        return np.asarray(formula.evaluate(draw), float)
    except ValueError:  # lists of different lengths
        return np.asarray(np.nan)


def _agree(mine: np.ndarray, right: np.ndarray) -> bool:
    return mine.shape == right.shape and np.allclose(mine, right, rtol=TOLERANCE, atol=1e-9, equal_nan=True)


@lru_cache(CACHED_KEYS)
def key_of(check: Check) -> Key:
    """The draws are always the same, so an answer is always marked the same."""
    spec, rng = FormulaSpec.of(check.declared), np.random.default_rng(0)
    first = first_sound(lambda: draw_numbers(spec, rng), ATTEMPTS)
    symbols = [_symbol(name, value, spec) for name, value in first.items() if not name.startswith("_")]
    if strangers := spec.symbols.keys() - first.keys():
        raise Refusal(Text("symbols: “@name” is not drawn.")(name=min(strangers)))
    key = Key(spec, symbols, readings(spec.formula, symbols)[0], [])
    key.draws.extend(key.draw(rng) for _ in range(DRAWS))
    return key


def _symbol(name: str, value: Any, spec: FormulaSpec) -> Symbol:
    if not re.fullmatch(r"[A-Za-z](?:_?[A-Za-z0-9])*", name) or np.asarray(value).dtype.kind not in "fi":
        raise Refusal(Text("draw: “@name” must be a number or a list, named in Latin letters and digits.")(name=name))
    return Symbol(name, spec.symbols.get(name) or tex_by_rule(name), isinstance(value, list))
