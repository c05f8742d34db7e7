"""A model follows its columns when the student retypes their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from app.calculators.page.shown import Shown
from app.calculators.run import input_values
from app.calculators.run.parsing import parse_read_options
from app.calculators.run.request import CalculationRequest
from app.problems import Problem
from app.tables.expression import parse
from app.tables.origin import split_origin
from app.tables.table import Table


def with_new_names(request: CalculationRequest, shown: Shown, table: Table) -> tuple[CalculationRequest, Shown]:
    if not (renames := shown.renames(table)):
        return request, shown
    old_names = tuple(shown.columns or ())

    def rewritten(terms: Sequence[str]) -> list[str]:
        return [renamed(term, renames, old_names, table.names) for term in terms]

    inputs = dict(request.inputs)
    for name, control in request.kind.input_model.controls().items():
        if name in inputs and control.kind in ("column", "columns", "words"):
            inputs[name] = rewritten(input_values.write(control, inputs[name]))
    options = request.read_options
    given = options.written.get("as_text")
    # A file's value labels go by the column's name, so under a new one its codes would become quantities.
    labels = split_origin(request.table_text)[0].labels
    labelled = [name for name in renames if name in labels and (shown.columns or {})[name] == "text"]
    categories = dict.fromkeys([*(given if isinstance(given, list) else []), *labelled])
    if renames.keys() & categories.keys():
        options = parse_read_options({**options.written, "as_text": [renames.get(each, each) for each in categories]})
    roles = {
        role: renames.get(written) or ",".join(renames.get(part, part) for part in written.split(","))
        for role, written in request.roles
    }
    request = replace(request, inputs=inputs, read_options=options, roles=request.roles.model_copy(update=roles))
    followed = {
        "guesses": {name: rewritten(terms) for name, terms in shown.guesses.items()},
        "expressions": {name: rewritten(terms) for name, terms in shown.expressions.items()},
    }
    return request, shown.model_copy(update=followed)


def renamed(term: str, renames: Mapping[str, str], old_names: Sequence[str], new_names: Sequence[str]) -> str:
    if term in old_names:
        return renames.get(term, term)
    used = _names_in(term, old_names)
    if not renames.keys() & set(used):
        return term
    # The longest first, so that `price` is not found inside `price index`. A name before a bracket is a function.
    names = "|".join(map(re.escape, sorted(used, key=len, reverse=True)))
    mention = re.compile(rf"`({names})`|(?<![\w.])(?![\d.]+\b)({names})(?![\w(])")

    def written(form: str) -> str:
        return mention.sub(lambda found: form.format(renames.get(name := found[1] or found[2], name)), term)

    plain = written("{}")
    return plain if _names_in(plain, new_names) == [renames.get(name, name) for name in used] else written("`{}`")


def _names_in(term: str, columns: Sequence[str]) -> list[str]:
    try:
        return list(parse(term, columns, allow_unknown=True).names)
    except Problem:
        return []
