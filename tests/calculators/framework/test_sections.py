import pytest

from app.calculators.framework import Calculator, Group, Inputs, section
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


class Mistaken(Calculator[Inputs]):
    @section(TITLE, takes=("trim",))
    def mean(self):
        yield from ()


def calculator(parts, outline):
    return type("Summary", parts, {"name": "summary", "outline": outline})


@pytest.mark.parametrize("parts", [(Location, Spread), (Spread, Location)])
def test_the_outline_alone_sets_the_order(parts):
    kind = calculator(parts, ("trimmed-mean", "variance", "mean"))

    assert list(kind.sections) == ["trimmed-mean", "variance", "mean"]
    assert kind.sections["variance"].compute is Spread.variance


def test_groups_follow_the_answer_and_give_their_sections_a_question():
    kind = calculator((Location, Spread), ("variance", Group(TITLE, "trimmed-mean", "mean")))

    found = [(name, each.question) for name, each in kind.sections.items()]
    assert found == [("variance", None), ("trimmed-mean", TITLE), ("mean", TITLE)]


@pytest.mark.parametrize(
    ("parts", "outline", "fault"),
    [
        ((Location, SameMethod), ("mean", "trimmed-mean"), "declared twice: mean"),
        ((Location, SameName), ("mean", "trimmed-mean"), "declared twice: mean"),
        ((Location,), ("mean", "trimmed-mean", "mean"), "listed twice in `outline`: mean"),
        ((Location, Spread), ("mean", "trimmed-mean"), "missing from `outline`: variance"),
        ((Location,), ("mean", Group(TITLE, "trimmed-mean", "mean")), "listed twice in `outline`: mean"),
        ((Location,), (Group(TITLE, "mean"),), "missing from `outline`: trimmed-mean"),
        ((Location,), (Group(TITLE, "mean"), "trimmed-mean"), "after a group, but in none: trimmed-mean"),
        ((Mistaken,), ("mean",), "that take an unknown input: mean"),
        ((Location,), (), "missing from `outline`: mean, trimmed-mean"),
        ((Spread,), ("variance", "range"), "listed in `outline` but not declared: range"),
    ],
)
def test_a_mismatch_stops_the_class_from_being_made(parts, outline, fault):
    with pytest.raises(TypeError, match=f"^Summary has sections {fault}$"):
        calculator(parts, outline)
