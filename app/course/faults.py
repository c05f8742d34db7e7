"""What is wrong with a content file, and where."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from app.locale import Language
from app.text import Text


@dataclass(frozen=True, slots=True)
class Fault:
    path: str
    line: int
    message: Text
    warning: bool = False
    served: Literal["earlier", "nothing"] | None = None
    """What students get in place of the file, if a sync has held it back."""

    def say(self, language: Language) -> str:
        kind = Text("warning: ").say(language) if self.warning else ""
        return f"{self.path}:{self.line}: {kind}{self.message.say(language)}"


class BrokenFile(Exception):
    """A file that cannot be read any further."""

    def __init__(self, path: str, line: int, message: Text) -> None:
        super().__init__(path, line)
        self.fault = Fault(path, line, message)


def line_at(text: str, position: int) -> int:
    return bisect_left(_line_ends(text), position) + 1


@lru_cache(4)
def _line_ends(text: str) -> list[int]:
    return [end.start() for end in re.finditer("\n", text)]
