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
        (Tex(r"\frac1n\sum x_iy_i"), "(1/n)∑x_i y_i"),
        (Tex(r"\ln\frac{RSS}n+\frac1{ab}"), "ln(RSS/n)+1/(ab)"),
        (Tex(r"\widehat y=ae^{bx}"), "y\u0302=ae^(bx)"),
        (Tex(r"\overline{x^2}-\overline x^2"), "mean(x²)−x\u0304²"),
        (Tex(r"\begin{pmatrix}1&2\\3&4\end{pmatrix}"), "(1  2; 3  4)"),
        (Text("@name at $p<1$")(name="a\x0bb"), "a b at p<1"),
        (Tex(r"e^{x^2}"), "e^(x²)"),
        (Tex(r"\sqrt{R_j^2}"), "√(R_j²)"),
        (Tex(r"e^{-\beta_2}\ln(x)"), "e^(−β₂) ln(x)"),
        (Text("@name at $p<1$")(name="<b> & co"), "<b> & co at p<1"),
    ],
)
def test_formulas_keep_their_meaning_on_one_line(caption, expected):
    assert as_plain_line(Writer(Typesetter({}), "en").prose(caption)) == expected
