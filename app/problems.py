"""A question with no answer: a kind with parameters, which becomes Russian or English when it is shown."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from app.text import Text, verbatim

ResultT = TypeVar("ResultT")


class Problem(Exception):
    """Subclasses give a `wording`; keyword arguments fill its slots. `field` names the input at fault."""

    wording: ClassVar[Text]

    def __init__(self, *, field: str | None = None, **parameters: object) -> None:
        super().__init__()
        self.field = field
        self.parameters = parameters

    @property
    def message(self) -> Text:
        return self.wording(**self.parameters)

    def __str__(self) -> str:
        return self.message.say("en")


class Refusal(Problem):
    """A problem that only one place raises, worded on the spot."""

    def __init__(self, message: Text, field: str | None = None) -> None:
        super().__init__(field=field, reason=message)

    wording = verbatim("@reason")


class OverLimit(Problem):
    wording = Text("Over the limit. @what: @found, and at most @limit is allowed.")


def if_defined(compute: Callable[[], ResultT]) -> ResultT | None:
    """For a number that is shown in passing: the section devoted to it gives the reason when it is missing."""
    try:
        return compute()
    except Problem:
        return None
