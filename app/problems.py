"""A question with no answer: a kind with parameters, which becomes Russian or English when it is shown."""

from typing import ClassVar

from app.text import Text, verbatim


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
