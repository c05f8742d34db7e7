import pytest

from app.calculators.framework import Calculator, Inputs, section
from app.text import verbatim

TITLE = verbatim("A title")


class Location(Calculator[Inputs]):
    @section(TITLE)
    def mean(self):
        yield from ()

    @section(TITLE)
    def trimmed_mean_section(self):
        yield from ()


class Spread(Calculator[Inputs]):
    @section(TITLE)
    def variance(self):
        yield from ()


class SameMethod(Calculator[Inputs]):
    @section(TITLE)
    def mean(self):
        yield from ()


class SameName(Calculator[Inputs]):
    @section(TITLE)
    def mean_section(self):
        yield from ()


def calculator(parts, outline):
    return type("Summary", parts, {"name": "summary", "outline": outline})


@pytest.mark.parametrize("parts", [(Location, Spread), (Spread, Location)])
def test_the_outline_alone_sets_the_order(parts):
    kind = calculator(parts, ("trimmed-mean", "variance", "mean"))

    assert list(kind.sections) == ["trimmed-mean", "variance", "mean"]
    assert kind.sections["variance"].compute is Spread.variance


@pytest.mark.parametrize(
    ("parts", "outline", "fault"),
    [
        ((Location, SameMethod), ("mean", "trimmed-mean"), "declared twice: mean"),
        ((Location, SameName), ("mean", "trimmed-mean"), "declared twice: mean"),
        ((Location,), ("mean", "trimmed-mean", "mean"), "listed twice in `outline`: mean"),
        ((Location, Spread), ("mean", "trimmed-mean"), "missing from `outline`: variance"),
        ((Location,), (), "missing from `outline`: mean, trimmed-mean"),
        ((Spread,), ("variance", "range"), "listed in `outline` but not declared: range"),
    ],
)
def test_a_mismatch_stops_the_class_from_being_made(parts, outline, fault):
    with pytest.raises(TypeError, match=f"^Summary has sections {fault}$"):
        calculator(parts, outline)
