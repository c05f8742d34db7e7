import pytest

from app.calculators.framework import Tex
from app.calculators.output.formula_text import as_plain_line
from app.calculators.output.markup import Writer
from app.course.mathml import Typesetter
from app.text import Text


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        (Tex(r"\frac{(O-E)^2}E"), "((O−E)²)/E"),
        (Tex(r"\sqrt{R_j^2}"), "√(R_j²)"),
        (Tex(r"e^{-\beta_2}\ln(x)"), "e^(−β₂)ln(x)"),
        (Text("@name at $p<1$")(name="<b> & co"), "<b> & co at p<1"),
    ],
)
def test_formulas_keep_their_meaning_on_one_line(caption, expected):
    assert as_plain_line(Writer(Typesetter({}), "en").prose(caption)) == expected
