"""Part of the course: what is studied, printed or examined."""

from collections.abc import Collection
from dataclasses import dataclass

from app.course.course import Card, Course


@dataclass(frozen=True, slots=True)
class Scope:
    """No chapters means all of them."""

    chapters: Collection[str] = ()
    numbered_only: bool = False

    @classmethod
    def ticked(cls, course: Course, chapters: Collection[str], numbered_only: bool) -> "Scope":
        """With every chapter ticked, one that is written later belongs to the scope too."""
        offered = [chapter.id for chapter in course.chapters.values() if chapter.cards]
        chosen = [chapter for chapter in offered if chapter in chapters]
        return cls(chosen if len(chosen) < len(offered) else [], numbered_only)

    def cards(self, course: Course) -> list[Card]:
        """A chapter chosen by name counts even if none of its cards is numbered."""
        cards = [card for card in course.cards.values() if not self.chapters or card.chapter in self.chapters]
        return [card for card in cards if not self.numbered_only or card.number is not None] or cards
