"""Part of the course: what is studied, printed or examined."""

from collections.abc import Collection
from dataclasses import dataclass

from pydantic import Field

from app.course.course import Card, Course
from app.services.form_fields import Form, Ticked


@dataclass(frozen=True, slots=True)
class Scope:
    """No chapters means all of them."""

    chapters: Collection[str] = ()
    numbered_only: bool = False

    def cards(self, course: Course) -> list[Card]:
        """A chapter chosen by name counts even if none of its cards is numbered."""
        cards = [card for card in course.cards.values() if not self.chapters or card.chapter in self.chapters]
        numbered = [card for card in cards if card.number is not None]
        return numbered if self.numbered_only and numbered else cards


class TickedScope(Form):
    chapter: list[str] = Field(default_factory=list)
    numbered_only: Ticked = False

    def scope(self, course: Course) -> Scope:
        """With every chapter ticked, one that is written later belongs to the scope too."""
        offered = [chapter.id for chapter in course.chapters.values() if chapter.cards]
        chosen = [chapter for chapter in offered if chapter in self.chapter]
        return Scope(chosen if len(chosen) < len(offered) else [], self.numbered_only)
