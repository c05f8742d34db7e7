"""What can be set as homework, and what an instructor has chosen of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from app.course.checks import Check
from app.course.course import Card, Course
from app.locale import Language
from app.practice.checks.formula import key_of
from app.practice.specification import PLACEHOLDER
from app.problems import Problem, Refusal
from app.services.form_fields import Form, between
from app.text import Text

USUAL_VARIANTS, MOST_VARIANTS = 10, 100
MOST_QUESTIONS = 1000  # in one download

Group = Literal["exercises", "drawn", "fixed"]


@dataclass(frozen=True, slots=True)
class Item:
    """A card's exercise, or one of its checks."""

    card: Card
    check: Check | None = None

    @property
    def id(self) -> str:
        return f"{self.card.id}:{self.check.name}" if self.check else self.card.id

    @property
    def group(self) -> Group:
        if not self.check:
            return "exercises"
        return "fixed" if self.check.works_offline else "drawn"

    @property
    def shelf(self) -> str:
        """Its group within its chapter, which one tick takes whole."""
        return f"{self.group}:{self.card.chapter}"

    @property
    def kind(self) -> Text:
        return _KINDS[self.check.kind] if self.check else Text("Exercise")

    def caption_html(self, language: Language) -> str:
        """A card has several checks, so each goes by the start of its own question."""
        if not self.check:
            return self.card.title_html(language)
        opening = self.check.editions[self.check.language_for(language)].prompt.partition("\n\n")[0]
        return self.card.line_html(PLACEHOLDER.sub("?", opening), language)

    def questions(self, variants: int) -> int:
        """Moodle shuffles a fixed check's options itself, and nothing else in it can vary."""
        return 1 if self.group == "fixed" else variants

    @property
    def obstacle(self) -> Text | None:
        """Why Moodle could not mark it."""
        if not self.check or self.check.kind != "formula":
            return None
        try:
            key = key_of(self.check)
        except Problem as problem:
            return problem.message
        is_a_list = any(key.value(draw).ndim for draw in key.draws)
        return Text("The formula gives a list, and Moodle marks one number.") if is_a_list else None


_KINDS = {
    "choice": Text("Choice of an answer"),
    "order": Text("Steps to order"),
    "formula": Text("A formula's value"),
    "reading": Text("A chart or a table to read"),
}


def items_of(course: Course) -> Iterator[Item]:
    for card in course.cards.values():
        if card.exercise:
            yield Item(card)
        yield from (Item(card, check) for check in card.checks.values())


class Order(Form):
    """The instructor's form."""

    variants: Annotated[int, between(1, MOST_VARIANTS)] = USUAL_VARIANTS
    language: Language | None = None
    all_of: list[str]  # shelves, such as `exercises:inference`
    item: list[str]

    def items(self, course: Course) -> list[Item]:
        named, whole = set(self.item), set(self.all_of)
        offered = list(items_of(course))
        if lost := named - {item.id for item in offered}:
            raise Refusal(Text("“@name” is no longer in the course. Download again.")(name=min(lost)[:100]), "item")
        chosen = [item for item in offered if item.id in named or (item.shelf in whole and not item.obstacle)]
        if not chosen:
            raise Refusal(Text("Tick at least one exercise or check."), "item")
        if (count := sum(item.questions(self.variants) for item in chosen)) > MOST_QUESTIONS:
            reason = Text("That makes @found questions, and a file holds @limit. Tick less, or ask for fewer variants.")
            raise Refusal(reason(found=count, limit=MOST_QUESTIONS), "item")
        return chosen
