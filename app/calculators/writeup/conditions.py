"""What a calculation was run on, said in a few sentences before its results."""

from collections.abc import Iterator, Sequence

from app.calculators.output.downloads import DATA, MOVED
from app.calculators.page import form
from app.calculators.run.calculation import Calculation
from app.calculators.run.datasets import Source
from app.locale import Language
from app.tables.steps import step_notes
from app.text import Text, say, verbatim

UNSEEN_SETTINGS = ("weights", "endogenous", "instruments", "cluster")
ROWS = Text("Rows in the table")


def conditions(calculation: Calculation, source: Source, language: Language) -> Text:
    """Call it after computing, since the notes gather as the sections are worked out."""
    statements = [*_data(calculation, source), *_settings(calculation, language)]
    stated = [_sentence(title, values, language) for title, values in statements]
    return joined([*stated, *calculation.structure_notes, *calculation.calculator.notes, *_moved(calculation)], " ")


def preparation(calculation: Calculation, language: Language) -> Text | None:
    """What shapes a model but cannot be seen in its column of a table."""
    fields = form.fields(calculation.request, calculation.table, language, {})
    statements = form.stated(field for field in fields if field.name in UNSEEN_SETTINGS)
    stated = (_sentence(title, values, language) for title, values in statements)
    parts = [*step_notes(calculation.table), *stated, *_moved(calculation)]
    return joined(parts, " ") if parts else None


def _moved(calculation: Calculation) -> list[Text]:
    return [MOVED] if calculation.request.moved.value else []


def joined(parts: Sequence[object], between: str) -> Text:
    slots = {f"part{place}": part for place, part in enumerate(parts)}
    return verbatim(between.join(f"@{{{name}}}" for name in slots))(**slots)


def _sentence(title: Text, values: Sequence[object], language: Language) -> Text:
    stop = "" if say(values[-1], language).endswith(".") else "."
    return verbatim("@title: @values@stop")(title=title, values=joined(values, "; "), stop=stop)


def _data(calculation: Calculation, source: Source) -> Iterator[tuple[Text, Sequence[object]]]:
    if source.title:
        yield DATA, [source.title]
    if calculation.table.names:
        yield ROWS, [len(calculation.table.before_steps)]


def _settings(calculation: Calculation, language: Language) -> Iterator[form.Statement]:
    """The main inputs, and any other that is not at its default."""
    request, table = calculation.request, calculation.table
    unset = request.keeping_inputs(())

    def matters(field: form.Field) -> bool:
        is_default = form.same_value(field.name, field.control, field.values, unset.written(field.name), table.names)
        return field.name in request.kind.controls or not is_default

    return form.stated(filter(matters, form.fields(request, table, language, {})))
