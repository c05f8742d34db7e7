"""Declaring inputs. Each constructor gives a pydantic field that also knows how to be a form control."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from app.calculators.framework.notation import plain
from app.text import Text

Kind = Literal[
    "number",
    "numbers",
    "choice",
    "choices",
    "flag",
    "column",
    "columns",
    "words",
    "statements",
    "coefficient",
    "mapping",
]
Accepts = Literal["number", "any", "group", "time"]
Condition = Callable[[Any], bool]

LONGEST_WORDS = 2000
LONGEST_LIST = 200
UNNAMED = ""
ALTERNATIVE = Text("Alternative")
TAILS = {"two-sided": Text("two-sided (≠)"), "less": Text("less (<)"), "greater": Text("greater (>)")}


@dataclass(frozen=True, eq=False)
class Control:
    kind: Kind
    title: Text
    help: Text | None = None
    when: Condition | None = None
    """Given all the inputs, says whether the form shows this one."""
    options: Mapping[Any, Text | str] = field(default_factory=dict)
    span: tuple[float, float, float] | None = None
    """A slider's ends and step."""
    log: bool = False
    accepts: Accepts = "number"
    required: bool = False
    takes_bare_value: bool = False
    """A mapping that may be one value with no name, which it holds under `UNNAMED`."""
    is_about_model: bool = False
    """Words that name the model's terms, and so mean nothing for other data."""
    is_guessed: bool = False
    """A column that a page picks for a new table, though it is not required."""

    def is_needed(self, inputs: "Inputs") -> bool:
        return self.required and (self.when is None or self.when(inputs))

    def __call__(self, schema: dict[str, Any]) -> None:
        """pydantic calls this to finish the field's JSON schema."""
        schema["title"] = plain(self.title, "en")
        if self.help:
            schema["description"] = plain(self.help, "en")


class Inputs(BaseModel):
    """A trailing underscore is dropped from a public name: `lambda_` is `lambda`."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
        alias_generator=lambda name: name.removesuffix("_"),
        protected_namespaces=(),
    )

    @classmethod
    @cache
    def controls(cls) -> Mapping[str, Control]:
        extras = {name.removesuffix("_"): info.json_schema_extra for name, info in cls.model_fields.items()}
        return {name: extra for name, extra in extras.items() if isinstance(extra, Control)}

    @classmethod
    def default(cls, name: str) -> Any:
        return (cls.model_fields.get(name) or cls.model_fields[name + "_"]).get_default(call_default_factory=True)


class TableInputs(Inputs):
    """Inputs of a calculator that also takes `data`."""


def _field(default: object, control: Control, **constraints: Any) -> Any:
    return Field(default, json_schema_extra=control, **constraints)


def number(default: float | None, title: Text, low: float = -1e150, high: float = 1e150, **control: Any) -> Any:
    return _field(default, Control("number", title, **control), ge=low, le=high)


def slider(
    default: float | None,
    title: Text,
    low: float,
    high: float,
    step: float = 1,
    *,
    typed: tuple[float, float] | None = None,
    **control: Any,
) -> Any:
    """A slider with a box beside it. `typed` lets the box, and the API, go beyond the slider's ends."""
    return number(default, title, *(typed or (low, high)), span=(low, high, step), **control)


def numbers(default: list[float], title: Text, **control: Any) -> Any:
    return _field(default, Control("numbers", title, **control), max_length=LONGEST_LIST)


def choice(default: object, title: Text, options: Mapping[Any, Text | str], **control: Any) -> Any:
    return _field(default, Control("choice", title, options=options, **control))


def choices(default: list[str], title: Text, options: Mapping[Any, Text | str], **control: Any) -> Any:
    return _field(default, Control("choices", title, options=options, **control), max_length=LONGEST_LIST)


def flag(default: bool, title: Text, **control: Any) -> Any:
    return _field(default, Control("flag", title, **control))


def column(title: Text, *, required: bool = True, accepts: Accepts = "number", **control: Any) -> Any:
    """One column or expression. Declare it `str`, or `str | None` when it is not required."""
    declared = Control("column", title, required=required, accepts=accepts, **control)
    return _field(None, declared, max_length=LONGEST_WORDS)


def columns(title: Text, *, required: bool = True, accepts: Accepts = "any", **control: Any) -> Any:
    return _field([], Control("columns", title, required=required, accepts=accepts, **control), max_length=LONGEST_LIST)


def words(default: str | None, title: Text, **control: Any) -> Any:
    return _field(default, Control("words", title, **control), max_length=LONGEST_WORDS)


def statements(title: Text, **control: Any) -> Any:
    """A list of texts, which may be typed with semicolons between them."""
    return _field([], Control("statements", title, **control), max_length=LONGEST_LIST)


def coefficient(title: Text, **control: Any) -> Any:
    """By its name or its number. Declare it `int | str | None`, and list the names in `options_for`."""
    return _field(None, Control("coefficient", title, is_about_model=True, **control))


def mapping(title: Text, **control: Any) -> Any:
    """Names with values: an object in JSON, and `a=1; b=2` when typed."""
    return _field({}, Control("mapping", title, **control), max_length=LONGEST_LIST)


def significance(default: float = 0.05, **control: Any) -> Any:
    title = Text(r"Significance level $\alpha$")
    return slider(default, title, 0.005, 0.2, 0.005, typed=(1e-12, 0.5), **control)


def tails(default: str = "two-sided", **control: Any) -> Any:
    return choice(default, ALTERNATIVE, TAILS, **control)


def seed(default: int = 1, **control: Any) -> Any:
    return slider(default, Text("Random draw"), 1, 50, typed=(0, 2**32 - 1), **control)
