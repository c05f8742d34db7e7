"""What a student is asked when a result depends on a structure that is in doubt."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from app.problems import Problem
from app.tables.options import NO_COLUMN
from app.tables.table import Column, Label
from app.text import Text

Role = Literal["time", "entity"]

MOST_OFFERED = 6


class Answer(NamedTuple):
    field: Role
    value: str
    caption: Label


AS_THEY_STAND = Answer("time", NO_COLUMN, Text("Take the rows as they stand"))
NO_ENTITY = Answer("entity", NO_COLUMN, Text("There are no entities"))


class StructureInDoubt(Problem):
    """The page offers the `answers` as buttons, and the message spells them out for the API and the command."""

    wording = Text("@question Choices: @choices.")

    def __init__(self, question: Text, field: Role, answers: Sequence[Answer]) -> None:
        choices = [f"{answer.field}={answer.value}" for answer in answers]
        super().__init__(field=field, question=question, choices="; ".join(choices))
        self.question, self.asked, self.answers = question, field, answers

    @property
    def message(self) -> Text:
        return super().message if self.answers else self.question


def time_answers(choices: Iterable[tuple[str, ...]]) -> list[Answer]:
    caption = Text("Time is in “@column”")
    return [Answer("time", ",".join(names), caption(column=joined(names))) for names in choices][:MOST_OFFERED]


def entity_answers(columns: Iterable[Column]) -> list[Answer]:
    caption = Text("Entities are in “@column”")
    return [Answer("entity", column.name, caption(column=column.name)) for column in columns][:MOST_OFFERED]


def joined(names: Iterable[str]) -> str:
    return " + ".join(names)
