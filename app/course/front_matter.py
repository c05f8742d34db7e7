"""The YAML parts of a course: course.yml and the front matter of cards and lessons."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError, field_validator

from app.course.faults import BrokenFile
from app.course.yaml_limits import line_over_limits
from app.locale import LANGUAGES, Language
from app.text import Text
from app.validation import file_fault

Preset = dict[str, Any]
# Not all digits: /cards/25 means the card with that exam number.
CARD_ID = r"^[a-z0-9-]*[a-z][a-z0-9-]*$"
MAX_ID_LENGTH = 100
if TYPE_CHECKING:
    KnownLanguage = Language
else:
    KnownLanguage = Literal[LANGUAGES]
Count = Annotated[StrictInt, Field(ge=0, le=1_000_000)]


class Fields(BaseModel):
    """No fields at all: the front matter of a translation or a plain page."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class CourseFields(Fields):
    title: str | dict[KnownLanguage, str] = "Statcards"
    summary: str | dict[KnownLanguage, str] = ""
    languages: list[KnownLanguage] = Field(default=["en"], min_length=1)
    macros: dict[str, str] = {}

    @field_validator("macros")
    @classmethod
    def _without_backslashes(cls, macros: dict[str, str]) -> dict[str, str]:
        return {name.removeprefix("\\"): tex for name, tex in macros.items()}


class DocumentFields(Fields):
    """Editors keep fields of their own in a Markdown file, so unknown ones are only reported."""

    model_config = ConfigDict(extra="ignore")


class CardFields(DocumentFields):
    id: str = Field(pattern=CARD_ID, max_length=MAX_ID_LENGTH)
    number: Count | None = None
    preset: Preset | None = Field(default=None, alias="try")
    exercise: dict[str, Any] | None = None
    checks: Any = None  # these two are checked apart: a stored card may hold another tool's, and must still load
    twins: Any = None
    correction: Count = 0
    katex_only: bool = False


class LessonFields(DocumentFields):
    id: Any = None  # checked apart: a stored lesson may hold another tool's, and must still load
    presets: dict[str, Preset] = Field(default={}, alias="try")
    katex_only: bool = False


Model = TypeVar("Model", bound=Fields)
DEEPEST_KEY = 5  # as in `exercise.answers.slope.slips.name`


@dataclass(frozen=True, slots=True)
class FrontMatter:
    path: str
    values: dict[Any, Any]
    lines: dict[str, int]  # the line of `key`, of `key.subkey`, and so on down

    def line_of(self, key: str) -> int | None:
        """Or of the nearest key above it that is written."""
        return self.lines.get(key) or (self.line_of(key.rpartition(".")[0]) if "." in key else None)

    def read(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.values)
        except ValidationError as invalid:
            line = self.lines.get(str(invalid.errors()[0]["loc"][0]), 1)
            raise BrokenFile(self.path, line, file_fault(invalid, model, self.values)) from None


def parse_front_matter(path: str, text: str, first_line: int) -> FrontMatter:
    loader = yaml.CSafeLoader(text)
    try:
        if (line := line_over_limits(text)) is not None:
            raise BrokenFile(path, first_line + line, Text("the YAML is nested too deeply or holds too many values"))
        node = loader.get_single_node()
        lines = _key_lines(path, node, first_line)
        values = loader.construct_document(node) if node else {}
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        reason = Text("invalid YAML: @detail")(detail=getattr(error, "problem", error))
        raise BrokenFile(path, first_line + (mark.line if mark else 0), reason) from None
    if not isinstance(values, dict):
        raise BrokenFile(path, first_line, Text("expected `name: value` lines"))
    return FrontMatter(path, values, lines)


def _key_lines(path: str, node: yaml.Node | None, first_line: int, prefix: str = "", depth: int = 1) -> dict[str, int]:
    lines: dict[str, int] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        name, line = f"{prefix}{key.value}", first_line + key.start_mark.line
        if name in lines and depth <= 2:  # deeper down, a stored file may repeat a key and must still load
            raise BrokenFile(path, line, Text("`@key` is given twice")(key=name))
        lines[name] = line
        if depth < DEEPEST_KEY:
            lines |= _key_lines(path, value, first_line, f"{name}.", depth + 1)
    return lines
