"""What a student may tell the reader, and what the reader tells back."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Encoding = Literal["utf-8", "utf-16", "cp1251", "cp1252", "cp866", "koi8-r", "mac-cyrillic"]
Separator = Literal["tab", "semicolon", "comma", "space", "bar", "none"]
Decimal = Literal["comma", "point"]
NO_COLUMN = "none"


class ReadOptions(BaseModel):
    """Whatever is left as None is worked out from the table."""

    model_config = ConfigDict(frozen=True)

    sheet: str | None = Field(None, description="The workbook's sheet; by default the first that holds numbers.")
    encoding: Encoding | None = Field(None, description="The encoding of a text, Stata or SPSS file.")
    separator: Separator | None = Field(None, description="What stands between columns; `none` for one column.")
    decimal: Decimal | None = Field(None, description="The decimal mark in numbers such as 1,234 or 1.234.")
    header: bool | None = Field(None, description="Whether the table starts with column names.")
    transposed: bool | None = Field(None, description="Whether each line, not each column, is a variable.")
    skip_lines: int | None = Field(None, ge=0, le=10**6, description="Lines to skip before the table.")
    day_first: bool | None = Field(None, description="Whether 01/02/2024 is the first of February.")
    keep_totals: bool | None = Field(None, description="Keep rows that look like totals.")
    as_text: tuple[str, ...] = Field((), description="Columns to read as categories, whatever they hold.")

    @field_validator("as_text", mode="before")
    @classmethod
    def from_one_string(cls, names: object) -> object:
        """A command line gives one string: a name that may hold commas, or several names."""
        return (names, *names.split(",")) if isinstance(names, str) else names


class Roles(BaseModel):
    """What a student may say of the table's structure. Whatever is left empty is worked out."""

    model_config = ConfigDict(frozen=True)

    time: str = Field(
        "",
        description="The column that tells time, or several as in `year,quarter`; `none` for the rows as they stand.",
    )
    entity: str = Field("", description="The column that names a panel's entities; `none` if there are none.")


@dataclass(frozen=True, slots=True)
class Reading:
    """How a source was in fact read."""

    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: Separator | None = None
    decimals: tuple[Decimal, ...] = ()
    header: bool = True
