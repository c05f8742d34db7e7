"""The working of feasible GLS for unequal variances."""

from app.calculators.catalog.gls.model import GlsModel
from app.calculators.common.linear_model import ROW
from app.calculators.common.regressor_display import auxiliary_marks, linear_form
from app.calculators.framework import Blocks, Col, Data, Grid, Note, Step, Tex, Value, Values, section
from app.charts import Chart
from app.text import Text

# Beyond this ratio of weights a few rows decide the fit.
UNEVEN = 1000
SHOWN_ROWS = 12


class WeightSections(GlsModel):
    @section(Text("Where the weights come from"), when=GlsModel.is_weighted)
    def weights(self) -> Blocks:
        model, (x, caption) = self.fit.of_another(self.reweighted.log_squares), self.abscissa
        weights = self.reweighted.weights
        yield Chart(
            Text("Logarithms of the squared OLS residuals"),
            caption,
            "ln e²",
            *auxiliary_marks(x, model),
            height=190,
        )
        ratio = weights.max() / weights.min()
        yield Values(Value("weight_ratio", Text("Largest weight ÷ smallest"), ratio, digits=3))
        yield Step(
            Text(r"1. Regress $\ln e_i^2$ on the regressors"),
            r"\widehat g_i",
            linear_form(model.coefficients, [None, *self.design.titles]),
            meaning=Text("The logarithm keeps every fitted variance positive."),
            digits=3,
        )
        yield Step(
            Text("2. The weights; here is the first"),
            "w_1",
            r"\exp(-\widehat g_1)",
            r"\exp(@minus)",
            weights[0],
            minus=-model.fitted[0],
        )
        yield Grid(
            Col(ROW, self.row_numbers),
            Col(Tex("e_i"), self.fit.residuals, digits=3),
            Col(Tex(r"\ln e_i^2"), model.y, digits=3),
            Col(Tex(r"\widehat g_i"), model.fitted, digits=3),
            Col(Tex("w_i"), weights, key="weights", digits=3),
            most_rows=SHOWN_ROWS,
        )
        yield Data(variance_model={"coefficients": model.coefficients, "r_squared": model.r_squared})
        yield Note(
            Text(
                "If you know what the variance is proportional to, give the weights in “Linear regression”: "
                "1/x when the variance grows as x, or 1/x^2 when the standard deviation does."
            )
        )

    def weight_cautions(self) -> list[Text]:
        spread = self.reweighted.weights.max() / self.reweighted.weights.min()
        uneven = Text("The weights differ by a factor of @ratio, so a few rows may decide the fit.")
        return [uneven(ratio=spread)] if spread > UNEVEN else []
