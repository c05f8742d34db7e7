"""Part of the course: what is studied, printed or examined."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from app.course.course import Card, Course
from app.problems import Refusal
from app.services.form_fields import Form, Ticked
from app.text import Text


@dataclass(frozen=True, slots=True)
class Scope:
    """No chapters means all of them."""

    chapters: Collection[str] = ()
    numbered_only: bool = False

    def cards(self, course: Course) -> list[Card]:
        """A chapter chosen by name counts whole if none of its cards is numbered, as does a course with no numbers."""
        cards = [card for card in course.cards.values() if not self.chapters or card.chapter in self.chapters]
        with_numbers = {card.chapter for card in cards if card.number is not None}
        if not self.numbered_only or not with_numbers:
            return cards
        whole = set(self.chapters) - with_numbers
        return [card for card in cards if card.number is not None or card.chapter in whole]


class TickedScope(Form):
    part: Literal["course", "chapters"] | None = None
    """Left out, as in a link, it is the chapters that are named or else the course."""
    chapter: list[str] = Field(default_factory=list)
    numbered_only: Ticked = False

    def scope(self, course: Course) -> Scope:
        chosen = [chapter.id for chapter in course.chapters.values() if chapter.cards and chapter.id in self.chapter]
        if self.part == "chapters" and not chosen:
            raise Refusal(Text("Tick at least one chapter."), "chapter")
        return Scope([] if self.part == "course" else chosen, self.numbered_only)
