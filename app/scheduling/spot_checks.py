"""Which cards that are graded as known get checked as well."""

from collections.abc import Sequence
from datetime import date
from random import Random

RATE = 0.125  # more would cost an honest student too much of their time


def spot_check(student: int, card: str, day: date, checks: Sequence[str], rate: float = RATE) -> str | None:
    """The check that follows if the day's first answer to the card is a pass.

    The draw knows nothing of the grade or the memory, so the checked passes are a fair sample of all. It is the same
    on every device and after an undo.
    """
    lot = Random(f"{student} {card} {day}")
    return lot.choice(checks) if checks and lot.random() < rate else None
