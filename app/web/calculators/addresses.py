"""The addresses of a calculator's page. The student's own table never goes into one."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode, urljoin

from flask import request, url_for

from app.calculators.page.workbench import Workbench
from app.stats.lazy import lazy


@dataclass
class Addresses:
    """`origin` names the preset: a card, or a lesson and a name in it."""

    bench: Workbench
    origin: Mapping[str, str]

    @lazy
    def bare(self) -> str:
        return url_for("calculators.page", name=self.bench.kind.name)

    @lazy
    def start(self) -> str:
        return self._with(list(self.origin.items()))

    @lazy
    def present(self) -> str | None:
        """A link that reproduces the calculation, if one can."""
        if self.bench.own_table:
            return None
        query = [*self.origin.items(), *self.bench.changes]
        # A bare address would take up the student's table.
        return self._with(query or ([("data", name)] if (name := self.bench.request.data_name) else []))

    @property
    def to_send(self) -> str:
        """With the host and the open sections."""
        opened = [("open", each.section.name) for each in self.bench.shown[len(self.bench.focus) :]]
        return urljoin(request.host_url, self._with([*self.origin.items(), *self.bench.changes, *opened]))

    def _with(self, query: list[tuple[str, str]]) -> str:
        return f"{self.bare}?{urlencode(query)}" if query else self.bare
