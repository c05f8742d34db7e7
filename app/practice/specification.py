"""How exercises and checks are declared: numbers to draw, and where the answer comes from."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.practice.places import Misdeclared
from app.practice.units import UnitName
from app.text import Text
from app.validation import faulty_key, file_fault

MOST_ROWS = 50
MOST_ANSWERS = 8
MOST_COMPUTED = 50
PLACEHOLDER = re.compile(r"\{\{ +([\w.-]+) +\}\}")


class Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Draw(Declaration):
    """A number from a range or a list; with `count`, a column of them. `plus` adds an expression of earlier draws."""

    low: float = Field(0, alias="from")
    high: float = Field(0, alias="to")
    step: float = Field(1, gt=0)
    one_of: list[float | str] = []
    count: Annotated[int, Field(ge=1, le=MOST_ROWS)] | str | None = Field(None, union_mode="left_to_right")
    distinct: bool = False
    sorted: bool = False
    plus: str | None = None


class Drawn(Declaration):
    draw: dict[str, Draw | list[float] | list[str] | float | str] = Field(min_length=1)
    where: list[str] = []

    @classmethod
    def of(cls, declared: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(declared)
        except ValidationError as error:
            raise Misdeclared(file_fault(error, cls, declared), faulty_key(error, declared)) from error


class Calculated(Drawn):
    calculator: str
    inputs: dict[str, Any] = {}

    @property
    def sections(self) -> list[str]:
        """Those of the calculator that are shown."""
        raise NotImplementedError


class Asked(Declaration):
    """One number that an exercise asks for."""

    answer: str
    unit: UnitName | None = None
    decimals: int = Field(2, ge=0, le=6)
    slips: dict[str, str] = {}


class Spec(Asked, Calculated):
    """An exercise. It is itself the one number asked for, unless it lists several under `answers`."""

    calculator: str = ""
    compute: dict[str, str] = Field({}, max_length=MOST_COMPUTED)
    answer: str = ""
    answers: dict[str, Asked] = Field({}, max_length=MOST_ANSWERS)
    solution: list[str] = []

    @property
    def sections(self) -> list[str]:
        return self.solution

    @classmethod
    def of(cls, declared: Mapping[str, Any]) -> Self:
        spec = super().of(declared)
        if not spec.answer and not spec.answers:
            raise Misdeclared(Text("An exercise needs `answer`, or several under `answers`."), "")
        for key in Asked.model_fields:
            if spec.answers and key in declared:
                raise Misdeclared(Text("With `answers`, give `@key` inside each of them.")(key=key), key)
        for key in ("inputs", "solution"):
            if not spec.calculator and key in declared:
                reason = Text("`@key` needs a `calculator`. A written solution goes in a `/// solution` block.")
                raise Misdeclared(reason(key=key), key)
        for name in spec.compute:
            if name in (*spec.draw, "answer", "answers", "table") or not re.fullmatch(r"[^\W\d]\w*", name):
                reason = Text("“@name” needs a name of its own, made of letters, digits and `_`.")
                raise Misdeclared(reason(name=name), f"compute.{name}")
        return spec

    @property
    def asked(self) -> dict[str, tuple[str, Asked]]:
        """By name, each with what its keys start with. A lone answer has no name."""
        return {name: (f"answers.{name}.", asked) for name, asked in self.answers.items()} or {"": ("", self)}


class FormulaSpec(Drawn):
    formula: str
    symbols: dict[str, str] = {}


class Shown(Declaration):
    section: str
    block: Literal["chart", "table"]


class ReadingSpec(Calculated):
    show: Shown
    when: list[str]

    @property
    def sections(self) -> list[str]:
        return [self.show.section]
