"""The questions under which a calculator's `outline` groups its sections."""

from app.text import Text

IS_IT_REAL = Text("Is the effect real?")
HOW_GOOD = Text("How good is the fit?")
WHAT_NEXT = Text("What will it predict?")
HOW_WORKED = Text("How was it worked out?")
WHAT_ELSE = Text("Would another method do better?")


class Group:
    """Sections that answer one question."""

    def __init__(self, question: Text, *sections: str) -> None:
        self.question = question
        self.sections = sections
