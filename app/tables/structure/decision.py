"""The one place that decides a table's structure. What the student has said stands; a doubt becomes a question."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np

from app.problems import Problem, Refusal
from app.tables.names import matching_name
from app.tables.options import NO_COLUMN
from app.tables.problems import UnknownColumn
from app.tables.structure import entity_columns as entities
from app.tables.structure.clock import Clock, MonthClock
from app.tables.structure.questions import (
    AS_THEY_STAND,
    NO_ENTITY,
    StructureInDoubt,
    entity_answers,
    time_answers,
)
from app.tables.structure.structure import Structure
from app.tables.structure.time_columns import Names, calendar_columns, clock_of, counting_columns, over_several_years
from app.tables.structure.time_names import time_role
from app.tables.table import Column, Table
from app.text import Text

FEWEST_IN_A_PERIOD = 1.5
WHICH_TIME = Text("The result depends on the order of the rows. Which column tells the time?")
WHICH_ENTITY = Text("Which column names the entities: the firms, countries or people?")


def decide(table: Table) -> Structure:
    return Decision(table).made()


def columns_named(written: str, known: Collection[str], field: str) -> Names:
    """Those that `time` or `entity` names. A whole name wins over `none` and over a list such as `year,quarter`."""
    if name := matching_name(written, known):
        return (name,)
    if written.lower() in ("", NO_COLUMN):
        return ()
    names = []
    for part in written.split(",") if field == "time" else [written]:
        if not (name := matching_name(part.strip(), known)):
            raise Refusal(UnknownColumn.among(part.strip(), known).message, field)
        names.append(name)
    return tuple(names)


def time_choices(table: Table) -> list[Names]:
    return list(dict.fromkeys(calendar_columns(table) + counting_columns(table)))


def panel_of(table: Table) -> Structure:
    """The structure, for a calculator that can work on nothing but a panel."""
    try:
        structure = table.structure
    except StructureInDoubt as doubt:
        # Without time or entities there would be no panel.
        answers = [answer for answer in doubt.answers if answer.value != NO_COLUMN or table.roles.entity]
        raise StructureInDoubt(doubt.question, doubt.asked, answers) from None
    if not structure.entity:
        possible = entities.possible_entities(table)
        question = WHICH_ENTITY if possible else Text("This table is not a panel: no column has entities that repeat.")
        raise StructureInDoubt(question, "entity", entity_answers(possible))
    return structure


class Decision:
    def __init__(self, table: Table) -> None:
        self.table, self.roles = table, table.roles
        self.time = columns_named(self.roles.time, table.names, "time")
        self.entity = next((table[name] for name in columns_named(self.roles.entity, table.names, "entity")), None)
        if self.entity and self.entity.name in self.time:
            raise Refusal(Text("The entity and the period must be different columns."), "time")

    def made(self) -> Structure:
        if self.time:
            return self.placed(clock_of(self.table, self.time))
        if self.roles.time:
            return self.in_row_order()
        if structure := self.by_calendar():
            if not structure.runs_one_way:
                self.ask_if_stacked(structure)
            return structure
        structure = self.by_counting()
        if not structure:
            self.ask_if_periods_are_unnamed()
            structure = self.in_row_order()
        self.ask_if_stacked(structure)
        return structure

    def clocks(self, choices: list[Names]) -> list[Clock]:
        """A fault in the first choice must be mended; a later column with a fault is taken to be something else."""
        clocks = []
        for names in choices:
            if self.entity and self.entity.name in names:
                continue
            try:
                clock = clock_of(self.table, names)
            except Problem:
                if names == choices[0] and self.table.columns[names[0]].fault:
                    raise
                continue
            if len(clock.periods) > 1 and np.mean(np.isnan(clock.steps)) < 0.5:
                clocks.append(clock)
        return clocks

    def by_calendar(self) -> Structure | None:
        found, doubts = [], []
        for clock in self.clocks(calendar_columns(self.table)):
            try:
                found.append(self.placed(clock))
            except StructureInDoubt as doubt:
                if not self.describes_rows(clock):
                    doubts.append((len(clock.periods), doubt))
        if doubts and not found:
            raise max(doubts, key=lambda pair: pair[0])[1]
        return self.agreed(found)

    def by_counting(self) -> Structure | None:
        found, unsure, doubts = [], [], []
        sound = [names for names in counting_columns(self.table) if not self.table.columns[names[0]].fault]
        for clock in self.clocks(sound):
            try:
                structure = self.placed(clock)
            except StructureInDoubt as doubt:
                if self.repeats_as_time_does(clock):
                    doubts.append(doubt)
                continue
            if counts_periods(structure):
                found.append(structure)
            elif may_count_periods(structure):
                unsure.append(clock.columns)
        if not found and doubts:
            raise doubts[0]
        if not found and unsure:
            raise StructureInDoubt(WHICH_TIME, "time", [*time_answers(unsure), AS_THEY_STAND])
        return self.agreed(found)

    def agreed(self, found: list[Structure]) -> Structure | None:
        """Of clocks that put the rows in one order, the most regular: a survey's year, not its day."""
        if not all(same_order(found[0], other) for other in found[1:]):
            raise StructureInDoubt(WHICH_TIME, "time", time_answers(each.clock.columns for each in found))
        return max(found, key=lambda each: (each.clock.is_even, each.clock.coverage, len(each.columns)), default=None)

    def placed(self, clock: Clock) -> Structure:
        """With the entity that gives each row a place of its own."""
        structure = Structure(self.table, clock, self.entity)
        if not (repeat := entities.first_repeat(structure.groups, clock.steps)):
            return structure
        fitting = [] if self.entity else self.fitting_entities(clock)
        likely = [each for each in fitting if each.kind == "text" or entities.is_named_as_entity(each)]
        is_sole = likely and all(entities.groups_alike(likely[0], each) for each in likely[1:])
        # Almost any column tells apart the few repeats that are slips.
        if is_sole and not self.roles.entity and len(self.table) >= FEWEST_IN_A_PERIOD * len(clock.periods):
            return Structure(self.table, clock, likely[0])
        if (self.roles.entity or not fitting) and (longer := over_several_years(clock)) and not self.entity:
            return Structure(self.table, longer)
        if not fitting and not self.roles.entity and (nearly := self.nearly_fitting(clock)):
            structure = Structure(self.table, clock, nearly[0])
            repeat = entities.first_repeat(structure.groups, clock.steps) or repeat
        raise self.repeated(structure, repeat, fitting)

    def fitting_entities(self, clock: Clock) -> list[Column]:
        possible = (each for each in entities.possible_entities(self.table) if each.name not in clock.columns)
        return [each for each in possible if entities.tells_apart(each.values, clock.steps)]

    def nearly_fitting(self, clock: Clock) -> list[Column]:
        """The entities of a panel in which some rows are repeated."""
        named = filter(entities.is_named_as_entity, entities.possible_entities(self.table))
        least = max(0.75 * len(self.table), FEWEST_IN_A_PERIOD * len(clock.periods))
        return [each for each in named if entities.count_of(each.values + 1j * clock.steps) >= least]

    def repeated(self, structure: Structure, rows: tuple[int, int], fitting: list[Column]) -> StructureInDoubt:
        first, second = rows
        columns = structure.clock.columns
        numbers = (self.table.source_rows[[first, second]] + 1).tolist()
        slots = {"column": columns, "period": structure.period_name(first), "rows": numbers}
        others = time_answers(names for names in time_choices(self.table) if not set(names) <= set(structure.columns))
        if structure.entity:
            question = Text(
                "Entity “@entity” occurs more than once in period @period (rows @rows). "
                "A panel has one row for each entity and period."
            )
            asked = question(entity=structure.entity.cell(first), **slots)
            return StructureInDoubt(asked, "time", [*others, AS_THEY_STAND])
        if fitting:
            question = Text("In “@column”, @period occurs more than once (rows @rows). Is this a panel, and of what?")
            return StructureInDoubt(question(**slots), "entity", [*entity_answers(fitting), *others, AS_THEY_STAND])
        question = Text(
            "In “@column”, @period occurs more than once (rows @rows), and no column tells all such rows apart. "
            "Delete any row that is repeated."
        )
        named = filter(entities.is_named_as_entity, entities.possible_entities(self.table))
        return StructureInDoubt(question(**slots), "time", [*others, *entity_answers(named), AS_THEY_STAND])

    def describes_rows(self, clock: Clock) -> bool:
        """As a car's year does in a cross-section: it repeats often, in no order, and for no entities."""
        jumps = np.diff(clock.steps[~np.isnan(clock.steps)])
        is_scattered = min(np.mean(jumps > 1), np.mean(jumps < -1)) > 0.25 and len(clock.periods) < 0.9 * len(jumps)
        return bool(is_scattered) and not (self.entity or self.fitting_entities(clock) or self.nearly_fitting(clock))

    def repeats_as_time_does(self, clock: Clock) -> bool:
        """Unlike temperatures or months of birth: in order, or once for each of some entities."""
        if clock.coverage < 0.5:
            return False
        jumps = np.diff(clock.steps[~np.isnan(clock.steps)])
        if self.entity or (clock.is_ordered and ((jumps >= 0).all() or (jumps <= 0).all())):
            return True
        possible = self.fitting_entities(clock) + self.nearly_fitting(clock)
        return any(entities.fills_grid(each.values, clock.steps) for each in possible)

    def ask_if_periods_are_unnamed(self) -> None:
        if not (entity := self.entity):
            return
        others = (each for each in entities.grouping_columns(self.table) if each is not entity)
        fitting = (each for each in others if entities.tells_apart(entity.values, each.values))
        if choices := [(each.name,) for each in fitting if entities.fills_grid(entity.values, each.values)]:
            raise StructureInDoubt(WHICH_TIME, "time", [*time_answers(choices), AS_THEY_STAND])

    def ask_if_stacked(self, structure: Structure) -> None:
        if not structure.entity and not self.roles.entity and (stacked := entities.stacked_entities(self.table)):
            question = Text("The rows are grouped by “@column”. Is each group a series of its own?")
            raise StructureInDoubt(question(column=stacked[0].name), "entity", [*entity_answers(stacked), NO_ENTITY])

    def in_row_order(self) -> Structure:
        """An empty line is a gap, unless the student has said that the rows stand as they are."""
        table, steps = self.table, np.arange(len(self.table), dtype=float)
        if self.entity:
            order = np.argsort(self.entity.values, kind="stable")
            groups = self.entity.values[order]
            steps[order] = steps - np.searchsorted(groups, groups)
        elif table.lines is not None and len(table) > 1 and not self.roles.time:
            jumps = np.diff(table.lines)
            steps[1:] = np.cumsum(np.ceil(jumps / jumps.min()))
        return Structure(table, Clock(steps=steps), self.entity)


def counts_periods(structure: Structure) -> bool:
    """Whether a column that may be something else behaves as only time does."""
    clock, table = structure.clock, structure.table
    if structure.entity:
        is_dense = entities.fills_grid(structure.groups, clock.steps)
        return clock.coverage >= 0.5 and (is_dense or (structure.runs_one_way and is_named(clock)))
    if not clock.is_ordered or (isinstance(clock, MonthClock) and table[clock.columns[0]].kind == "text"):
        return True
    if structure.runs_one_way:
        return clock.is_even and clock.coverage >= (0.5 if is_named(clock) else 0.8)
    # With a single fall, as in the hours 22, 23, 0, 1, the count may have started again.
    return clock.is_even and clock.coverage == 1 and int(np.sum(structure.jumps < 0)) > 1


def may_count_periods(structure: Structure) -> bool:
    clock = structure.clock
    is_dense = clock.is_even and clock.coverage >= 0.5
    is_called_a_date = time_role(clock.columns[0]) == "date" and not (structure.jumps > 0).all()
    return is_dense or is_called_a_date or (is_named(clock) and bool((structure.jumps < 0).all()))


def is_named(clock: Clock) -> bool:
    return any(map(time_role, clock.columns))


def same_order(one: Structure, other: Structure) -> bool:
    return one.entity is other.entity and np.array_equal(one.order, other.order)


def index_columns(table: Table) -> set[str]:
    """Those that place a row, or may do so, and so are poor variables to start from."""
    found = {name for names in time_choices(table) for name in names}
    with suppress(Problem):
        try:
            found.update(table.structure.columns)
        except StructureInDoubt as doubt:
            found.update(answer.value for answer in doubt.answers)
    return found
