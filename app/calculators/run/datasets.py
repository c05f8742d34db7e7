"""The course's data sets. A name is looked up among them and is never used as a path."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict

from app import paths
from app.course.file_kinds import DATA_FOLDER, is_hidden
from app.problems import Problem
from app.tables.reader import read_table
from app.tables.table import Table
from app.text import Text, authored

SIMULATED = Text("Simulated data.")


@dataclass(frozen=True, slots=True)
class Source:
    """A table and where it came from. A student's own has no name."""

    table: Table
    name: str | None = None
    title: Text | str = ""
    story: Text | None = None
    credit: Text | None = None


class BadDescription(Problem):
    wording = Text("The description @file cannot be read: @reason")


Caption = str | dict[str, str]


class Description(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    title: Caption = ""
    story: Caption = ""
    source: Caption = ""
    columns: dict[str, Caption] = {}
    categories: dict[str, Caption] = {}


def files(data_dir: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted(data_dir.glob("*.csv")) if not is_hidden(path.name)}


def bundled(name: str) -> Path:
    """For the names in calculators' own examples, never for one that was sent."""
    return paths.CONTENT / DATA_FOLDER / name


def title(path: Path) -> Text | str:
    try:
        return _text(_description(path, _stamp(path)).title) or path.name
    except BadDescription:
        return path.name


def load(path: Path) -> Source:
    return _load(path, _stamp(path))


def check(path: Path) -> None:
    """Raises the problem that a table or a description would give a calculator."""
    if path.suffix == ".csv":
        read_table(path.read_bytes())
    elif path.suffix == ".yml":
        _description(path, _stamp(path))


def _stamp(path: Path) -> tuple[int, ...]:
    return tuple(file.stat().st_mtime_ns for file in (path, path.with_suffix(".yml")) if file.exists())


@lru_cache(maxsize=128)
def _load(path: Path, stamp: tuple[int, ...]) -> Source:
    about = _description(path, stamp)
    titles, categories = (
        {name: _text(caption) or name for name, caption in captions.items()}
        for captions in (about.columns, about.categories)
    )
    table = read_table(path.read_bytes()).described(titles, categories)
    for column in table.columns.values():
        column.values.flags.writeable = False  # every request shares these arrays
    return Source(table, path.name, _text(about.title) or path.name, _text(about.story), _text(about.source))


@lru_cache(maxsize=256)
def _description(path: Path, stamp: tuple[int, ...]) -> Description:
    file = path.with_suffix(".yml")
    try:
        return Description.model_validate(yaml.safe_load(file.read_bytes()) or {} if file.exists() else {})
    except (yaml.YAMLError, ValueError) as error:
        raise BadDescription(field="data", file=file.name, reason=" ".join(str(error).split())) from error


def _text(caption: Caption) -> Text | None:
    return authored(caption) if caption else None
