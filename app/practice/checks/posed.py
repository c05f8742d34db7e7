"""What every kind of check is once it has been put to a student."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from app.course.checks import Check, CheckText, Option
from app.course.course import Card
from app.course.data_files import DataFiles
from app.locale import Language

Answer = str | int | Sequence[str | int]


@dataclass(frozen=True, slots=True)
class Marked:
    right: bool
    explain: Callable[[], str]
    option: str | None = None  # the key of the option that was chosen

    @property
    def explanation(self) -> str:
        """Markdown. It is written on demand, since a reading's takes a calculation."""
        return self.explain()


@dataclass(frozen=True, eq=False)
class Posed(ABC):
    card: Card
    check: Check
    seed: int
    language: Language
    data_files: DataFiles

    @property
    def text(self) -> CheckText:
        return self.check.editions[self.language]

    @property
    def prompt(self) -> str:
        return self.text.prompt

    @property
    def options(self) -> list[Option]:
        """In the order shown, which an answer's indexes refer to."""
        return []

    @abstractmethod
    def mark(self, answer: Answer) -> Marked:
        """Raises `NotAnAnswer`, and so spends no attempt, if the answer cannot be judged."""

    def lot(self, purpose: object) -> int:
        """A random number that is the same for this seed in every process and release."""
        name = f"{self.card.id}/{self.check.name}/{self.seed}/{purpose}"
        return int.from_bytes(blake2b(name.encode(), digest_size=8).digest())
