"""A page's state as the `try:` block of a card."""

from collections.abc import Iterable

import yaml

from app.calculators.run.datasets import Source
from app.calculators.run.parsing import table_settings
from app.calculators.run.request import CalculationRequest, TableText


def try_block(request: CalculationRequest, source: Source, controls: Iterable[str], focus: Iterable[str]) -> str:
    declared: dict[str, object] = {"calculator": request.kind.name}
    if source.name or request.table_text:
        declared["data"] = source.name or request.data
    declared |= {name: value for name, value in table_settings(request).items() if value}
    for model in filter(None, (request.generator, request.kind.input_model)):
        inputs = request.readable_inputs(model, source.table.names)
        declared |= inputs.model_dump(by_alias=True, exclude_defaults=True)
    declared |= {"controls": list(controls), "focus": list(focus)}
    return yaml.dump({"try": declared}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)


class _Dumper(yaml.SafeDumper):
    def table_as_block(self, table: TableText) -> yaml.Node:
        # A form sends CRLF, and YAML would quote text that holds it.
        return self.represent_scalar("tag:yaml.org,2002:str", table.text.replace("\r\n", "\n"), style="|")

    def list_on_one_line(self, items: list[object]) -> yaml.Node:
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)


_Dumper.add_representer(TableText, _Dumper.table_as_block)
_Dumper.add_representer(list, _Dumper.list_on_one_line)
