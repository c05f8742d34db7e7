"""What is wrong with a content file, and where."""

from dataclasses import dataclass

from app.locale import Language
from app.text import Text


@dataclass(frozen=True, slots=True)
class Fault:
    path: str
    line: int
    message: Text
    warning: bool = False

    def say(self, language: Language) -> str:
        kind = Text("warning: ").say(language) if self.warning else ""
        return f"{self.path}:{self.line}: {kind}{self.message.say(language)}"


class BrokenFile(Exception):
    """A file that cannot be read any further."""

    def __init__(self, path: str, line: int, message: Text) -> None:
        super().__init__(path, line)
        self.fault = Fault(path, line, message)


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
