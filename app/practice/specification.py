"""How exercises and checks are declared: numbers to draw, and where the answer comes from."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.practice.units import UnitName
from app.problems import Refusal
from app.validation import file_fault

MOST_ROWS = 50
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
            raise Refusal(file_fault(error, cls, declared)) from error


class Calculated(Drawn):
    calculator: str
    inputs: dict[str, Any] = {}


class Spec(Calculated):
    """An exercise."""

    answer: str
    unit: UnitName | None = None
    decimals: int = Field(2, ge=0, le=6)
    slips: dict[str, str] = {}
    solution: list[str] = Field(min_length=1)


class FormulaSpec(Drawn):
    formula: str
    symbols: dict[str, str] = {}


class Shown(Declaration):
    section: str
    block: Literal["chart", "table"]


class ReadingSpec(Calculated):
    show: Shown
    when: list[str]
