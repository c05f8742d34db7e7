"""An exercise is declared on top of a calculator: numbers to draw, and where its results hold the answer."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.practice.units import UnitName
from app.problems import Refusal
from app.validation import file_fault

PLACEHOLDER = re.compile(r"\{\{ +([\w.-]+) +\}\}")


class Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Draw(Declaration):
    """A number from a range or a list; with `count`, a column of them. `plus` adds an expression of earlier draws."""

    low: float = Field(0, alias="from")
    high: float = Field(0, alias="to")
    step: float = Field(1, gt=0)
    one_of: list[float | str] = []
    count: int | None = Field(None, ge=1, le=50)
    distinct: bool = False
    sorted: bool = False
    plus: str | None = None


class Spec(Declaration):
    calculator: str
    draw: dict[str, Draw | list[float] | list[str] | float | str] = Field(min_length=1)
    where: list[str] = []
    inputs: dict[str, Any] = {}
    answer: str
    unit: UnitName | None = None
    decimals: int = Field(2, ge=0, le=6)
    slips: dict[str, str] = {}
    solution: list[str] = Field(min_length=1)

    @classmethod
    def of(cls, declared: Mapping[str, Any]) -> "Spec":
        try:
            return cls.model_validate(declared)
        except ValidationError as error:
            raise Refusal(file_fault(error, cls, declared)) from error
