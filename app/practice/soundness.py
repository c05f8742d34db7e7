"""Checking an `exercise:` block before a student meets it."""

import re
from collections.abc import Mapping
from typing import Any

from app.calculators.run.datasets import DataSets
from app.course.formulas import prose_only
from app.practice.drawing import pose
from app.practice.specification import Spec
from app.practice.wording import fill
from app.problems import Problem
from app.text import Text

# A check allows far fewer draws, so that an exercise which passes it will not run out of them for a student.
CHECKED_ATTEMPTS = 80
CHECKED_SEEDS = 3


def check_exercise(
    declared: Mapping[str, Any], wording: str, slips: Mapping[str, str], data_sets: DataSets, last_step: str = ""
) -> list[Text]:
    """Why an `exercise:` block would not give a sound problem; empty if it would."""
    try:
        spec = Spec.of(declared)
        for seed in range(CHECKED_SEEDS):
            exercise = pose(spec, wording, seed, data_sets, CHECKED_ATTEMPTS)
        filled = "\n\n".join(fill(exercise, text, "en") for text in (wording, last_step, *slips.values()))
    except Problem as problem:
        return [problem.message]
    if reason := unfilled_placeholder(filled):
        return [reason]
    unmatched = Text("The slip “@name” needs both its value in `slips` and a `/// slip` block.")
    return [unmatched(name=name) for name in sorted(set(spec.slips) ^ set(slips))]


def unfilled_placeholder(filled: str) -> Text | None:
    unfilled = re.search(r"\{\{.*?\}\}", prose_only(filled))
    reason = Text("“@text” is not filled in: write one name with a space on each side.")
    return reason(text=unfilled[0]) if unfilled else None
