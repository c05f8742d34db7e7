"""The names that a statistical package gives to a variable's codes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from app.tables.problems import first_few, quote
from app.tables.table import Column, Table
from app.text import Text, verbatim


def with_value_labels(table: Table, labels: Mapping[str, Mapping[float, str]]) -> Table:
    """A column whose every code has a label becomes categories, in the order of the codes."""
    columns, labelled, notes = dict(table.columns), [], []
    for name, named in labels.items():
        column = columns.get(name)
        if column is None or column.kind != "number" or column.fault:
            continue
        known = ~np.isnan(column.values)
        codes = np.unique(column.values[known]).tolist()
        pairs = [verbatim("@code = @label")(code=code, label=quote(named[code])) for code in codes if code in named]
        if pairs and len(pairs) == len(codes):
            keys = distinct_labels(codes, named)
            ranks = np.where(known, np.searchsorted(codes, column.values), np.nan)
            columns[name] = Column(name, "text", ranks, keys, numbers=tuple(codes))
            labelled.append(name)
        elif pairs:
            note = Text("Only some values of “@column” have labels (@pairs), so all are read as numbers.")
            notes.append(note(column=name, pairs=first_few(pairs)))
    if labelled:
        note = Text("Read as categories by their labels: @names. Where a number is needed, the codes are used.")
        notes.insert(0, note(names=first_few(labelled)))
    return replace(table, columns=columns, notes=(*table.notes, *notes))


def distinct_labels(codes: list[float], named: Mapping[float, str]) -> tuple[str, ...]:
    labels = tuple(named[code] for code in codes)
    if len(set(labels)) == len(labels):
        return labels
    return tuple(f"{named[code]} ({code:.15g})" for code in codes)
