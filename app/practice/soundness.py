"""Checking an `exercise:` block before a student meets it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from app.calculators.run.datasets import DataSets
from app.course.formulas import prose_only
from app.practice.exercise import Exercise, pose
from app.practice.expressions import find_value
from app.practice.places import WORDING, place_of
from app.practice.specification import PLACEHOLDER, Spec
from app.practice.wording import fill
from app.problems import Problem
from app.text import Text

# A check allows far fewer draws, so that an exercise which passes it will not run out of them for a student.
CHECKED_ATTEMPTS = 80
CHECKED_SEEDS = 3

_BRACES = re.compile(r"\{\{.*?\}\}")
_UNFILLED = Text("“@text” is not filled in: write one name with a space on each side.")


class Texts(NamedTuple):
    """An exercise's blocks in one language."""

    wording: str
    slips: Mapping[str, str]
    labels: Mapping[str, str]
    solution: str


class Flaw(NamedTuple):
    """It lies at a key of the declaration, or else in a block."""

    message: Text
    key: str = ""
    block: str = ""  # such as `exercise` or `slip | name`
    line: int = 0  # within the block's text, from 0


def check_exercise(
    declared: Mapping[str, Any], texts: Texts, data_sets: DataSets, *, is_translation: bool = False
) -> list[Flaw]:
    """Why an `exercise:` block would not give a sound problem; empty if it would.

    A translation shows the numbers that are drawn for the original, so one draw is enough to fill it in."""
    try:
        spec = Spec.of(declared)
    except Problem as problem:
        return [Flaw(problem.message, place_of(problem))]
    return [*_undrawable(spec, texts, data_sets, 1 if is_translation else CHECKED_SEEDS), *_unpaired(spec, texts)]


def _undrawable(spec: Spec, texts: Texts, data_sets: DataSets, seeds: int) -> list[Flaw]:
    wording = "\n".join([texts.wording, *texts.labels.values()])
    try:
        for seed in range(seeds):
            exercise = pose(spec, wording, seed, data_sets, CHECKED_ATTEMPTS)
    except Problem as problem:
        if place_of(problem) != WORDING:
            return [Flaw(problem.message, place_of(problem))]
        with suppress(Problem):  # drawn for no wording, the numbers show each name at fault
            if flaws := list(_unfilled(pose(spec, "", 0, data_sets, CHECKED_ATTEMPTS), texts)):
                return flaws
        return [Flaw(problem.message, block="exercise")]
    return list(_unfilled(exercise, texts))


def _unpaired(spec: Spec, texts: Texts) -> Iterator[Flaw]:
    slip = Text("The slip “@name” needs both its value in `slips` and a `/// slip` block.")
    label = Text("The answer “@name” needs both its entry in `answers` and an `/// answer` block with its label.")
    slips = {name: f"{place}slips.{name}" for place, asked in spec.asked.values() for name in asked.slips}
    answers = {name: f"answers.{name}" for name in spec.answers}
    for kind, reason, keys, blocks in (("slip", slip, slips, texts.slips), ("answer", label, answers, texts.labels)):
        for name in sorted(keys.keys() ^ blocks.keys()):
            yield (
                Flaw(reason(name=name), keys[name]) if name in keys else Flaw(reason(name=name), "", f"{kind} | {name}")
            )


def _unfilled(exercise: Exercise, texts: Texts) -> Iterator[Flaw]:
    asking = {"exercise": texts.wording} | {f"answer | {name}": text for name, text in texts.labels.items()}
    telling = {"solution": texts.solution} | {f"slip | {name}": text for name, text in texts.slips.items()}
    for block, text in (asking | telling).items():
        for found in PLACEHOLDER.finditer(text):
            try:
                fill(exercise, found[0], "en")
                if block in asking and found[1].partition(".")[0] in ("answer", "answers"):
                    find_value(found[1], exercise.drawn, exercise.given)
            except Problem as problem:
                yield Flaw(problem.message, "", block, text.count("\n", 0, found.start()))
        for found in _BRACES.finditer(prose_only(text)):
            if not PLACEHOLDER.fullmatch(found[0]):
                yield Flaw(_UNFILLED(text=found[0]), "", block, text.count("\n", 0, found.start()))


def unfilled_placeholder(filled: str) -> Text | None:
    unfilled = _BRACES.search(prose_only(filled))
    return _UNFILLED(text=unfilled[0]) if unfilled else None
