"""What one calculator passes on to the next: the data and the model, but no input that merely shares a name."""

from typing import Any

from app.calculators.framework import Calculator
from app.calculators.framework.inputs import Control
from app.calculators.run import input_values
from app.calculators.run.parsing import RawFields
from app.text import Text

# Besides its columns, these define a regression.
MODEL_SETTINGS = ("degree", "weights", "intercept")
LEFT_BEHIND = Text("This calculator has no such setting, and fits the model without it: @settings.")


def hand_over(
    changes: RawFields, sender: type[Calculator[Any]], receiver: type[Calculator[Any]]
) -> tuple[RawFields, list[Text]]:
    """The changes that mean the same to the receiver, and a note if its model will differ."""
    sent, taken = sender.input_model.controls(), receiver.input_model.controls()
    kept = {
        name: value
        for name, value in changes.items()
        if name not in sent or means_the_same(sent[name], taken.get(name))
    }
    for name in kept.keys() & sent.keys():
        if taken[name].kind == "column":
            kept[name] = [term for term in input_values.write(taken[name], kept[name]) if term][:1]
    lost = []
    for name in MODEL_SETTINGS:
        if name in sent and name in changes and name not in kept:
            written = input_values.write(sent[name], changes[name])[-1]
            default = input_values.write(sent[name], sender.input_model.default(name))
            if written and written not in default:
                lost.append(sent[name].title)
    return kept, [LEFT_BEHIND(settings=lost)] if lost else []


def means_the_same(sent: Control, taken: Control | None) -> bool:
    if taken is None:
        return False
    picks_columns = {sent.kind, taken.kind} <= {"column", "columns"}
    return picks_columns or (sent.title, sent.options, sent.span) == (taken.title, taken.options, taken.span)
