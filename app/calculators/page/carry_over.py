"""What still makes sense in a form after its data has changed."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace

from app.calculators.framework.inputs import UNNAMED
from app.calculators.page import form
from app.calculators.run import input_values
from app.calculators.run.datasets import DataSets, Source
from app.calculators.run.parsing import RawFields, amend
from app.calculators.run.presets import Preset
from app.calculators.run.request import NOTHING_MOVED, CalculationRequest
from app.calculators.run.source import source_of, with_roles
from app.problems import Problem
from app.tables.options import Roles
from app.tables.structure.decision import columns_named
from app.tables.table import Table


@dataclass(frozen=True, slots=True)
class Submission:
    """A preset with a student's changes. `was` is the `data_stamp` of the page that sent them, if a page did."""

    preset: Preset
    request: CalculationRequest
    changed: frozenset[str]
    was: str | None

    @classmethod
    def of(cls, preset: Preset, changes: RawFields, was: str | None = None) -> "Submission":
        return cls(preset, amend(preset.request, changes), frozenset(changes), was)


def data_stamp(request: CalculationRequest, table: Table) -> str:
    """The data's name and a digest of its columns' names."""
    return f"{request.data_name or ''}|{zlib.crc32(repr(table.names).encode())}"


def stamped_name(stamp: str) -> str:
    return stamp.partition("|")[0]


def without_leftovers(request: CalculationRequest, was: str | None) -> CalculationRequest:
    """Drops fields that are no inputs, and whatever was meant for other data: a generator's, moved points, roles."""
    if was is None or stamped_name(was) == (request.data_name or ""):
        return request.keeping_inputs(request.controls)
    return replace(request, moved=NOTHING_MOVED, roles=Roles()).keeping_inputs(request.kind.input_model.controls())


def fitted_to(request: CalculationRequest, source: Source, sent: Submission, data_sets: DataSets) -> CalculationRequest:
    """Drops choices of columns that the table lacks, and picks columns where none are chosen."""
    start = sent.preset.request
    controls = request.kind.input_model.controls()
    new_columns = sent.was is not None and sent.was != data_stamp(request, source.table)
    for name, written in request.roles:
        inherited = name not in sent.changed and source.name != start.data_name
        if inherited or (new_columns and not _names_columns(written, source.table, name)):
            request = replace(request, roles=request.roles.model_copy(update={name: ""}))
    table = with_roles(source.table, request)
    readable = request.readable_inputs(request.kind.input_model, table.names)
    inputs = dict(request.inputs)

    chosen: dict[str, list[str]] = {}
    for name, control in controls.items():
        may_be_stale = new_columns or (name not in sent.changed and source.name != start.data_name)
        if control.kind in ("column", "columns"):
            listed = input_values.write(control, getattr(readable, name))
            chosen[name] = [term for term in listed if not may_be_stale or input_values.is_term(term, table.names)]
            if chosen[name] != listed:
                inputs[name] = chosen[name]
        elif control.kind == "mapping" and may_be_stale:
            pairs = getattr(readable, name)
            if _names_old_columns(pairs, table, start, data_sets):
                inputs.pop(name, None)

    for name in chosen:
        control = controls[name]
        emptied_on_purpose = control.kind == "columns" and name in sent.changed and not new_columns
        if control.is_needed(readable) and not chosen[name] and not emptied_on_purpose:
            taken = {term for terms in chosen.values() for term in terms}
            guess = form.first_guess(name, control, table, taken)
            inputs[name] = chosen[name] = [guess] if guess else []
    return replace(request, inputs=inputs)


def _names_columns(written: str, table: Table, field: str) -> bool:
    try:
        columns_named(written, table, field)
    except Problem:
        return False
    return True


def _names_old_columns(
    pairs: Mapping[str, object], table: Table, start: CalculationRequest, data_sets: DataSets
) -> bool:
    missing = [name for name in pairs if name not in table]
    if not missing or UNNAMED in missing:
        return bool(missing)
    old_table = source_of(start, data_sets).table
    return any(name in old_table for name in missing)
