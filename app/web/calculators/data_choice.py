"""The list of data that a calculator's page offers."""

from dataclasses import dataclass
from typing import Any

from flask import g

from app.calculators.framework import Calculator
from app.calculators.page.workbench import Workbench
from app.calculators.run import datasets, registry
from app.calculators.run.source import offered_data_sets
from app.text import Text, say
from app.web.core.context import course


@dataclass(frozen=True, slots=True)
class DataChoice:
    """It holds only names that the course and the calculators have, so that the list can be written once."""

    kind: type[Calculator[Any]]
    generators: tuple[str, ...]
    """Those that this page is known to work with."""
    chosen: str | None
    offers_own_table: bool

    @classmethod
    def of(cls, bench: Workbench, embedded: bool) -> "DataChoice":
        asked, start = bench.request.data_name, bench.start.data_name
        names = dict.fromkeys([asked, start, str(bench.kind.example.get("data"))])
        generators = tuple(name for name in names if name and name in registry.all_generators())
        is_known = asked in generators or asked in _files(bench.kind)
        return cls(bench.kind, generators, asked if is_known else None, not (embedded and start))

    @property
    def options(self) -> list[tuple[str, Text | str]]:
        simulated = [(name, registry.all_generators()[name].title) for name in self.generators]
        files = [(name, data_set.title) for name, data_set in _files(self.kind).items()]
        return [*simulated, *sorted(files, key=lambda file: say(file[1], g.language))]


def _files(kind: type[Calculator[Any]]) -> datasets.DataSets:
    return offered_data_sets(kind, datasets.stored(course().data_files))
