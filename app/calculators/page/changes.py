"""What a student has changed in a preset, as the pairs of a query string."""

from collections.abc import Iterable, Iterator, Sequence

from app.calculators.page import moves
from app.calculators.page.form import Field
from app.calculators.run import input_values
from app.calculators.run.request import CalculationRequest
from app.problems import Problem


def changes_from(
    start: CalculationRequest, request: CalculationRequest, fields: Iterable[Field], column_names: Sequence[str]
) -> Iterator[tuple[str, str]]:
    same_data, start_controls = request.data_name == start.data_name, start.controls
    if not same_data and request.data_name:
        yield "data", request.data_name
    for field in fields:
        if same_data and field.is_unset and field.name not in start.inputs:
            continue
        before = start.written(field.name) if field.name in start_controls else None
        try:
            now = input_values.read(field.name, field.control, field.values, column_names)
            before = input_values.read(field.name, field.control, before, column_names)
        except Problem:
            now = field.values
        if now != before or (not same_data and field.control.kind in ("column", "columns")):
            for value in input_values.write(field.control, now) or [""]:
                yield field.name, value
    for name, value in request.roles:
        if value != getattr(start.roles, name) or (value and not same_data):
            yield name, value
    if (steps := request.steps.written) != start.steps.written or (steps and not same_data):
        yield from (("steps", text) for text in steps or [""])
    if (moved := moves.as_field(request)) != moves.as_field(start):
        yield "moved", moved
    for name, option in request.read_options.written.items() if request.table_text else ():
        if option != start.read_options.written.get(name):
            yield from ((name, str(each)) for each in (option if isinstance(option, list) else [option]))
