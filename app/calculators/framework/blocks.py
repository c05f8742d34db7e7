"""What a section is made of. Blocks hold exact numbers; rounding and wording happen when they are shown."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np

from app.calculators.framework.cells import percentage
from app.calculators.framework.notation import Numbers, Tex, to_tex
from app.charts import Chart
from app.locale import Language
from app.text import DIGITS, Text

Label = Text | Tex | str
_RELATION = re.compile(r"\s*(?:[=<>]|\\(?:approx|leq?|geq?|neq?|in|sim|to|Rightarrow|implies|quad)(?![a-z]))")


@dataclass(frozen=True, slots=True)
class Value:
    """A headline number. `key` is its stable name in the API; dots in it nest, and None keeps it out."""

    key: str | None
    title: Label
    value: object
    percent: bool = False
    digits: int = DIGITS

    @property
    def shown(self) -> object:
        return percentage(float(self.value)) if self.percent and isinstance(self.value, Real) else self.value


class Values:
    def __init__(self, *items: Value | None) -> None:
        self.items = [item for item in items if item is not None]


@dataclass(frozen=True, slots=True)
class Col:
    """A column of a `Grid`; with a `key`, the API gives it whole."""

    title: Label
    values: Sequence[Any] | np.ndarray
    key: str | None = None
    total: object = None
    digits: int = DIGITS


class Grid:
    """A table. A page shows its first `most_rows` rows, and highlighted ones wherever they are."""

    def __init__(
        self, *columns: Col | None, title: Label | None = None, highlight: Collection[int] = (), most_rows: int = 25
    ) -> None:
        self.columns = [column for column in columns if column is not None]
        self.title = title
        self.highlight = {int(row) for row in highlight}
        self.most_rows = most_rows

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def shown_rows(self) -> list[int]:
        beyond = sorted(row for row in self.highlight if self.most_rows <= row < len(self))
        return [*range(min(len(self), self.most_rows)), *beyond[: self.most_rows]]

    @property
    def has_totals(self) -> bool:
        return any(column.total is not None for column in self.columns)

    def omitted_note(self) -> Text:
        note = Text("Rows shown: @shown of @all.")
        return note(shown=len(self.shown_rows()), all=len(self))


class Step:
    """One line of working: its parts are joined by equals signs and wrap at them.

    A part is TeX with `@slots`, a number or an array. One that opens with a relation of its own keeps it.
    """

    def __init__(
        self, title: Text | None, /, *parts: object, meaning: Text | None = None, digits: int = DIGITS, **slots: object
    ) -> None:
        self.title = title
        self.parts = [self._part(part, slots) for part in parts]
        self.meaning = meaning
        self.digits = digits

    @staticmethod
    def _part(part: object, slots: dict[str, object]) -> object:
        if isinstance(part, Tex):
            return Tex(part.source, {**slots, **part.slots})
        return Tex(part, slots) if isinstance(part, str | Text) else part

    def written(self, language: Language) -> list[str]:
        first, *rest = (to_tex(part, language, self.digits) for part in self.parts)
        own_sign = [
            not isinstance(part, Real) and _RELATION.match(tex) for part, tex in zip(self.parts[1:], rest, strict=True)
        ]
        return [first, *("{}" + ("" if own else "=") + tex for own, tex in zip(own_sign, rest, strict=True))]


@dataclass(frozen=True, slots=True)
class Note:
    """A quiet line of explanation."""

    text: Text


@dataclass(frozen=True, slots=True)
class Conclusion:
    """What the result means, in words."""

    text: Text
    _: KW_ONLY
    tone: Literal["neutral", "good", "bad"] = "neutral"


@dataclass(frozen=True, slots=True)
class Code:
    """Text to be copied as it is."""

    text: str


class Data:
    """Numbers for the API, lessons and exercises that a page shows in some other block or not at all."""

    def __init__(self, **values: object) -> None:
        self.values = values


Block = Values | Grid | Step | Chart | Note | Conclusion | Code | Data
Blocks = Iterator[Block]


def collect_values(blocks: Iterable[Block]) -> dict[str, Any]:
    """Every named number as JSON-ready data: unrounded, and None where undefined."""
    collected: dict[str, Any] = {}
    for block in blocks:
        for key, value in _named(block):
            *parents, name = key.split(".")
            holder = collected
            for parent in parents:
                holder = holder.setdefault(parent, {})
            ready = _json_ready(value)
            both_nest = isinstance(ready, dict) and isinstance(holder.get(name), dict)
            holder[name] = holder[name] | ready if both_nest else ready
    return collected


def _named(block: Block) -> Iterable[tuple[str, object]]:
    if isinstance(block, Values):
        return [(item.key, item.value) for item in block.items if item.key]
    if isinstance(block, Grid):
        return [(column.key, column.values) for column in block.columns if column.key]
    return block.values.items() if isinstance(block, Data) else ()


def _json_ready(value: object) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        finite = np.isfinite(value)
        return value.tolist() if finite.all() else np.where(finite, value.astype(object), np.array(None)).tolist()
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(_json_ready(key)): _json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | np.ndarray):
        return [_json_ready(item) for item in value]
    if isinstance(value, Numbers):
        numbers = _json_ready(list(value.parts.values()))
        return numbers if len(numbers) > 1 else numbers[0]
    if isinstance(value, Tex):
        return value.write("en")
    return value.say("en") if isinstance(value, Text) else value
