import numpy as np
import pytest

from app.calculators.framework import Step, Tex, terms
from app.calculators.framework.notation import pieces
from app.calculators.output.markup import Writer
from app.course.mathml import Typesetter
from app.text import Text


@pytest.mark.parametrize(
    ("source", "value", "written"),
    [
        ("3 - @x", -2, "3 - (-2)"),
        ("@x^2", -2, "(-2)^2"),
        (r"\frac{@x}{4}", -2, r"\frac{-2}{4}"),
        ("@x^2", 2e-7, r"(2\cdot10^{-7})^2"),
        ("e^@x", 0.25, "e^{0{,}25}"),
        ("@x", np.array([[1, 2], [3, 4]]), r"\begin{pmatrix}1 & 2 \\ 3 & 4\end{pmatrix}"),
    ],
)
def test_numbers_are_put_in_with_the_brackets_that_keep_the_formula_true(source, value, written):
    assert Tex(source)(x=value).write("ru") == written


def test_a_long_sum_shows_its_ends():
    assert terms("@x^2", x=np.arange(1, 101)).write("en") == r"1^2 + 2^2 + \dots + 100^2"


def test_a_step_keeps_a_relation_that_a_part_brings():
    assert Step(None, "t", r"\frac{@a}{2}", -1.5, r"\le 2", a=-3).written("en") == [
        "t",
        r"{}=\frac{-3}{2}",
        "{}=-1.5",
        r"{}\le 2",
    ]


def test_a_column_name_is_never_math_or_markup():
    name = r"$x$ <b> \href{a}{b} 100%"
    sentence = Text("@name: $y=@name$")(name=name)

    assert (False, name) in pieces(sentence, "en")
    html = Writer(Typesetter({}), "en").prose(sentence)
    assert "<b>" not in html
    assert "<code>" not in html
