"""A student's own mark for one question of a ticket: by its key points or, if it has none, as a whole."""

from collections.abc import Collection
from dataclasses import dataclass

from app.course.course import Card
from app.problems import Refusal
from app.text import Text

BY_POINTS = "points"
SHARES = {"knew": 1, "partly": 0.5, "missed": 0}


@dataclass(frozen=True, slots=True)
class Mark:
    share: float
    points: tuple[str, ...] = ()
    """The keys of all the card's points, if it was marked by them."""
    missed: tuple[str, ...] = ()

    @classmethod
    def by_points(cls, points: tuple[str, ...], missed: Collection[str]) -> "Mark":
        lost = tuple(key for key in dict.fromkeys(points) if key in missed)
        return cls(sum(key not in lost for key in points) / len(points), points, lost)

    @property
    def made(self) -> int:
        return sum(key not in self.missed for key in self.points)

    @property
    def label(self) -> str:
        """The share as a fraction. A failed check of no one point halves it, whatever points were made."""
        if self.points and self.share == self.made / len(self.points):
            return f"{self.made}/{len(self.points)}"
        return "½" if self.share == SHARES["partly"] else f"{self.share:g}"

    def after_failed_check(self, point: str | None) -> "Mark":
        """The point that the check tested was not made after all. With no such point, the answer was partial."""
        if point in self.points:
            return Mark.by_points(self.points, {*self.missed, point})
        return Mark(min(self.share, SHARES["partly"]), self.points, self.missed)


def point_keys(card: Card) -> tuple[str, ...]:
    return tuple(point.key for point in card.points(next(iter(card.editions))))


def read_mark(card: Card, word: str | None, missed: Collection[str]) -> Mark:
    if word == BY_POINTS and (points := point_keys(card)):
        if not set(missed) <= set(points):  # or a point that was missed would count as made, in its new words
            raise Refusal(Text("A key point that you missed has been reworded since. Check your marks."), "marks")
        return Mark.by_points(points, missed)
    if word not in SHARES:
        raise Refusal(Text("Mark every question."), "marks")
    return Mark(SHARES[word])
