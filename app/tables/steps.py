"""Steps on a table: filters and new variables, each on what the steps before it leave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.problems import Problem, Refusal
from app.tables.binding import Fit, bound
from app.tables.expression import Expression
from app.tables.formulas import compute, require_condition
from app.tables.limits import CELLS, COLUMNS, Limit
from app.tables.names import matching_name
from app.tables.natural_order import in_natural_order
from app.tables.problems import quote
from app.tables.step_syntax import Step, parse_step
from app.tables.structure.questions import StructureInDoubt
from app.tables.structure.selection import Selection
from app.tables.table import Column, Table
from app.text import Text, counted, verbatim

STEPS = Limit(Text("Steps on a table"), 30)
WORK = Limit(Text("Rows times operations, over all the steps"), 40_000_000)
# A lag searches the periods, and a median sorts.
COSTS = {"lag": 5, "diff": 5, "median": 2}
CELLS_WITH_STEPS = Limit(Text("Cells in the table with its new columns"), 2 * CELLS.most)


class FaultyStep(Problem):
    wording = Text("Step @number, “@step”: @reason")

    def __init__(self, number: int, text: str, cause: Problem) -> None:
        # A doubt about how a cell is read is settled by that option, and not in the step.
        field = cause.field if cause.field in ("decimal", "day_first", "time", "entity") else "steps"
        super().__init__(field=field, number=number, step=quote(text), reason=cause.message)
        self.cause = cause


@dataclass(frozen=True, slots=True)
class Effect:
    """What a step did. `gaps` counts the rows that a filter dropped for a gap, or those left without a value."""

    text: str
    name: str | None
    expression: Expression
    rows_before: int
    rows: int
    gaps: int
    replaces: bool = False
    looks_back: bool = False

    @property
    def summary(self) -> Text:
        facts = [counted(self.rows, "@n row", "@n rows")]
        if self.name is None:
            facts = [Text("@rows of @all")(rows=facts[0], all=self.rows_before)]
        if self.gaps:
            gaps = Text("@n dropped for a gap") if self.name is None else Text("@n without a value")
            facts.append(gaps(n=self.gaps))
        if self.replaces:
            facts.append(Text("replaces the column"))
        return verbatim("@facts")(facts=facts)


def step_notes(table: Table) -> list[Text]:
    note = Text("Step @number: @step — @effect.")
    return [note(number=number, step=each.text, effect=each.summary) for number, each in enumerate(table.steps, 1)]


def stepping(whole: Table, texts: Sequence[str], fit: Fit) -> Iterator[tuple[Step, Table]]:
    """Each step, with its expression bound, and the table that it leaves."""
    table = replace(whole, selection=Selection.of_all(whole))
    work = 0
    for number, text in enumerate(texts, 1):
        try:
            STEPS.check(number)
            step = parse_step(text, table.names)
            work += len(table) * sum(COSTS.get(part.operation, 1) for part in step.expression.walk() if part.operands)
            WORK.check(work)
            step, table = applied(text, step, table, fit)
        except StructureInDoubt:
            raise
        except Problem as problem:
            raise FaultyStep(number, text, problem) from None
        yield step, table


def applied(text: str, step: Step, table: Table, fit: Fit) -> tuple[Step, Table]:
    looks_back = step.expression.looks_back
    if step.name is None:
        expression = bound(step.expression, table, fit)
        after, gaps = filtered(table, expression)
    else:
        expression, column = new_column(step.name, step.expression, table, fit)
        after, gaps = with_column(table, column), int(np.isnan(column.values).sum())
    effect = Effect(text, step.name, expression, len(table), len(after), gaps, step.name in table, looks_back)
    return replace(step, expression=expression), replace(after, steps=(*table.steps, effect))


def filtered(table: Table, condition: Expression) -> tuple[Table, int]:
    holds = compute(condition, table)
    require_condition(condition, holds, table)
    if not (rows := np.flatnonzero(holds == 1)).size:
        raise Refusal(Text("No row meets this condition."))
    selection = table.selection and table.selection.narrowed(rows)
    return replace(table.take(rows), selection=selection), int(np.isnan(holds).sum())


def new_column(name: str, expression: Expression, table: Table, fit: Fit) -> tuple[Expression, Column]:
    if expression.operation == "name":
        return expression, replace(table[expression.name], name=name, title=name, is_computed=True)
    words = in_natural_order({each.name for each in outcomes(expression) if each.operation == "word"})
    expression = bound(coded(expression, words) if words else expression, table, fit)
    values = compute(expression, table)
    if np.isnan(values).all():
        raise Refusal(Text("No row has a value for it."))
    return expression, Column(name, "text" if words else "number", values, words, is_computed=True)


def outcomes(expression: Expression) -> list[Expression]:
    if expression.operation != "if":
        return [expression]
    return [each for branch in expression.operands[1:] for each in outcomes(branch)]


def coded(expression: Expression, words: tuple[str, ...]) -> Expression:
    """`if(x > 5, "high", "low")` with the codes of the categories in place of its words."""
    if expression.operation == "if":
        condition, *branches = expression.operands
        return replace(expression, operands=(condition, *(coded(branch, words) for branch in branches)))
    if expression.operation != "word" or not expression.name:
        raise Refusal(Text("A column holds either words or numbers. Make every outcome a word in quotes."))
    return Expression(expression.text, "number", number=words.index(expression.name))


def with_column(table: Table, column: Column) -> Table:
    if column.name in table and column.name in placing_columns(table):
        message = Text("“@name” tells the time or the entity, so it must stay as it is. Take another name.")
        raise Refusal(message(name=column.name))
    columns = table.columns | {column.name: column}
    COLUMNS.check(len(columns))
    CELLS_WITH_STEPS.check(len(columns) * len(table))
    if table.selection and column.name not in table.before_steps and has_role(column.name, table):
        return replace(table, columns=columns, selection=table.selection.placed_by(column))
    return replace(table, columns=columns)


def has_role(name: str, table: Table) -> bool:
    named = (table.roles.entity, table.roles.time, *table.roles.time.split(","))
    return any(matching_name(each, {*table.names, name}) == name for each in named)


def placing_columns(table: Table) -> tuple[str, ...]:
    try:
        return table.structure.columns
    except Problem:
        return ()
