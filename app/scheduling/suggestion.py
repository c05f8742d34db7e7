"""The grade that follows from a card's key points. The student may give another."""

from app.scheduling.memory import AGAIN, GOOD, HARD


def suggested_grade(missed: int, points: int, hinted: bool = False) -> int:
    if 2 * missed >= points:
        return AGAIN
    return HARD if missed or hinted else GOOD
