"""A table's steps as the page lists them, and the ways in which its buttons change the list."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count, takewhile
from typing import Any, NamedTuple

import numpy as np

from app.calculators.framework import Calculator
from app.calculators.run.request import CalculationRequest
from app.calculators.run.source import after_each_step
from app.problems import Problem
from app.tables.step_syntax import definitions
from app.tables.steps import FaultyStep
from app.tables.table import Column, Table
from app.tables.terms import formula_text
from app.text import Text

SEE_QUESTION = Text("This step needs an answer to the question above.")
MODEL_COLUMNS = (
    ("resid", "e", Text("Save the residuals"), Text("The residuals are the column @name.")),
    ("fitted", "y_hat", Text("Save the fitted values"), Text("The fitted values are the column @name.")),
)


class Line(NamedTuple):
    """With neither an `effect` nor a `fault`, it waits for an earlier step to be mended."""

    text: str
    effect: Text | None
    fault: Text | None


class Offer(NamedTuple):
    """A step that one press adds; empty if the table has it already."""

    caption: Text
    step: str


@dataclass(frozen=True)
class StepList:
    """After a `problem`, the `table` has an empty column for each later name, so that the model keeps its choices."""

    texts: tuple[str, ...]
    table: Table
    problem: Problem | None = None

    @classmethod
    def applied(cls, request: CalculationRequest, table: Table) -> "StepList":
        texts = request.steps.written
        try:
            for after in after_each_step(table, request):
                table = after
        except Problem as problem:
            gaps = np.full(len(table), np.nan)
            awaited = {name: Column(name, "number", gaps) for name in definitions(texts, table.names)}
            return cls(texts, replace(table, columns=table.columns | awaited), problem)
        return cls(texts, table)

    @property
    def lines(self) -> Iterator[Line]:
        done = self.table.steps
        for place, text in enumerate(self.texts):
            fault = None
            if place == len(done) and self.problem:
                fault = self.problem.cause.message if isinstance(self.problem, FaultyStep) else SEE_QUESTION
            yield Line(text, done[place].summary if place < len(done) else None, fault)

    def offers(self, calculator: Calculator[Any]) -> Iterator[Offer]:
        with suppress(Problem):
            if not (formula := calculator.regression_formula()):
                return
            model = formula_text(formula, self.table.names)
            # A filter or a replaced column since then has made it another model.
            current = takewhile(lambda step: step.name and not step.replaces, reversed(self.table.steps))
            made = {step.text.partition("=")[2].strip(): step.name for step in current}
            for function, stem, caption, done in MODEL_COLUMNS:
                name = made.get(call := f"{function}({model})")
                yield Offer(done(name=name), "") if name else Offer(caption, f"{self._free_name(stem)} = {call}")

    def _free_name(self, stem: str) -> str:
        taken = {name.casefold() for name in self.table.names}
        return next(name for name in chain([stem], (f"{stem}{number}" for number in count(2))) if name not in taken)


def examples_for(table: Table) -> list[str]:
    """In the table's own names, where they are easy to type."""
    columns = [each for each in table.columns.values() if each.name.isidentifier() and not each.is_computed]
    numeric = [each for each in columns if each.kind == "number" and (each.values[:1000] > 0).all()]
    name = numeric[-1].name if numeric else "x"
    examples = [f"keep {name} > mean({name})"]
    examples += [f'keep {each.name} = "{each.keys[0]}"' for each in columns if each.kind == "text" and each.keys][:1]
    examples += [f"keep {each.name} >= {each.keys[len(table) // 2]}" for each in columns if each.kind == "date"][:1]
    return [*examples, "keep row != 7", f"z = log({name})", f"d = if({name} > median({name}); 1; 0)"]


def edited(steps: Sequence[str], action: str) -> list[str]:
    """What a button does to the boxes of a form that has no script: `add TEXT`, `up 2`, `remove 0`, `restore JSON`."""
    verb, _, argument = action.partition(" ")
    changed = list(steps)
    with suppress(ValueError, IndexError, RecursionError):
        if verb == "add":
            changed.append(argument)
        elif verb == "restore" and isinstance(earlier := json.loads(argument), list):
            changed = [str(text) for text in earlier]
        elif verb == "remove":
            del changed[int(argument)]
        elif verb in ("up", "down") and (upper := int(argument) - (verb == "up")) >= 0:
            changed[upper], changed[upper + 1] = changed[upper + 1], changed[upper]
    return changed
