"""Reading a yes-or-no column: zeros and ones, or any two values."""

import numpy as np

from app.problems import Refusal
from app.stats.arrays import Mask
from app.tables.sample import Sample
from app.tables.table import Label
from app.text import Text

YES = {"yes", "y", "true", "да", "д", "истина"}


def outcome_of(sample: Sample, y: str) -> tuple[Mask, list[Text]]:
    """Which rows count as ones: those that say yes, or else the later of the two values. A note says which it was."""
    labels: tuple[Label, ...]
    if y in sample.table:
        groups = sample.groups(y)
        codes, keys, labels = groups.codes, groups.keys, groups.labels
    else:
        values, codes = np.unique(sample.vector(y), return_inverse=True)
        labels = keys = tuple(f"{value:.15g}" for value in values.tolist())
    if len(keys) != 2:
        message = Text("“@y” must take exactly two values, such as 0 and 1. Distinct values found: @count.")
        raise Refusal(message(y=y, count=len(keys)), "y")
    one = 0 if keys[0].casefold() in YES else 1
    note = Text("“@one” counts as 1 and “@zero” as 0.")
    return codes == one, [] if keys == ("0", "1") else [note(one=labels[one], zero=labels[1 - one])]
