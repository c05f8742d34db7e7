"""Checks that are answered by picking: one option, or every step in turn."""

import re
from functools import cached_property
from itertools import count

from app.course.checks import Option
from app.practice.checks.posed import Answer, Marked, Posed
from app.practice.typed_answer import NotAnAnswer
from app.text import Text


class NotAnOption(NotAnAnswer):
    wording = Text("Choose one option: an index from 0 to @last.")


class NotAnOrder(NotAnAnswer):
    wording = Text("Put every step in its place, each of them once.")


def indexes(answer: Answer) -> list[int] | None:
    parts = [answer] if isinstance(answer, str | int) else answer
    words = re.split(r"[\s,;]+", " ".join(map(str, parts)).strip())
    return list(map(int, words)) if all(re.fullmatch(r"[0-9]{1,3}", word) for word in words) else None


class Choice(Posed):
    @cached_property
    def places(self) -> list[int]:
        """Where each option shown stands in the file."""
        return sorted(range(len(self.text.options)), key=self.lot)

    @property
    def options(self) -> list[Option]:
        return [self.text.options[place] for place in self.places]

    @property
    def key(self) -> list[int]:
        return [self.places.index(self.text.right or 0)]

    def mark(self, answer: Answer) -> Marked:
        chosen = indexes(answer)
        if not chosen or len(chosen) > 1 or chosen[0] >= len(self.places):
            raise NotAnOption(field="answer", last=len(self.places) - 1)
        option = self.check.option_keys[self.places[chosen[0]]]
        return Marked(chosen == self.key, lambda: self._explanation(chosen[0]), option)

    def _explanation(self, index: int) -> str:
        chosen, right = self.options[index], self.options[self.key[0]]
        if index == self.key[0]:
            return right.explanation or right.text
        correction = Text("The right answer: @option")(option=right.text).say(self.language)
        return "\n\n".join(filter(None, [chosen.explanation, correction, right.explanation]))


class Order(Choice):
    @cached_property
    def places(self) -> list[int]:
        written = list(range(len(self.text.options)))
        shuffles = (sorted(written, key=lambda place: self.lot((turn, place))) for turn in count())
        return next(shuffled for shuffled in shuffles if shuffled != written)

    @property
    def key(self) -> list[int]:
        return [self.places.index(place) for place in range(len(self.places))]

    def mark(self, answer: Answer) -> Marked:
        chosen = indexes(answer)
        if not chosen or sorted(chosen) != sorted(self.places):
            raise NotAnOrder(field="answer")
        steps = (f"{n}. {step.text} {step.explanation}".strip() for n, step in enumerate(self.text.options, 1))
        explanation = "\n".join(steps)
        return Marked(chosen == self.key, lambda: explanation)
