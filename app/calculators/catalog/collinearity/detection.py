"""Imperfect multicollinearity as the regressors alone show it: correlations, VIF and the auxiliary regressions."""

import numpy as np

from app.calculators.catalog.collinearity.model import HIGH_VIF, CollinearityModel
from app.calculators.common.estimate_display import TERM
from app.calculators.common.regressor_display import as_factor, chart_by_name, linear_form
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, section
from app.charts import Axis, Bars, Cells, Chart, Labels, Points, Rule
from app.stats.ols import fit_ols
from app.text import Text

WORKED_REGRESSIONS = 7
MOST_REFITTED_CELLS = 200_000


class DetectionSections(CollinearityModel):
    @section(Text("Variance inflation factors"))
    def vif(self) -> Blocks:
        vifs = self.vifs
        yield self._vif_chart()
        yield Grid(
            Col(TERM, self.names, key="regressors"),
            Col(Tex("R_j^2"), 1 - 1 / vifs, key="auxiliary_r_squared"),
            Col(Tex(r"\mathrm{VIF}_j"), vifs, key="vif"),
            highlight=np.flatnonzero(vifs > HIGH_VIF).tolist(),
            most_rows=len(vifs),
        )
        if high := [name for name, vif in zip(self.names, vifs, strict=True) if vif > HIGH_VIF]:
            verdict = Text("VIF is above the customary 10 for: @names. The other regressors explain over 90% of each.")
            yield Conclusion(verdict(names=high))
        else:
            yield Conclusion(Text("No VIF is above the customary 10."))
        if not self.inputs.intercept:
            yield Note(Text("The auxiliary regressions have an intercept even though the model does not."))

    def _vif_chart(self) -> Chart:
        exact, places = np.isinf(self.vifs), np.arange(len(self.vifs))
        end = 4 * self.vifs.max(where=~exact, initial=HIGH_VIF)
        lengths = np.minimum(self.vifs, end)
        dependent = Text("exact dependence")
        return chart_by_name(
            Text("VIF of each regressor"),
            Axis(Text("VIF, log scale"), (1, 2 * end), log=True),
            self.names,
            Bars(places[~exact], lengths[~exact] - 1, base=1, horizontal=True),
            Bars(places[exact], end - 1, base=1, horizontal=True, color="bad", label=dependent)
            if exact.any()
            else None,
            Rule(x=HIGH_VIF, label=Text("threshold of 10")),
            Labels(lengths, places, self.vifs.tolist(), "right"),
        )

    @section(Text("The auxiliary regressions"), when=CollinearityModel.has_pair)
    def auxiliary(self) -> Blocks:
        x, count = self.design.matrix, len(self.names)
        written_out = self.vifs.max() < np.inf and x.size <= MOST_REFITTED_CELLS
        for j in np.sort(np.argsort(-self.vifs)[:WORKED_REGRESSIONS]).tolist():
            names = self.names[:j] + self.names[j + 1 :]
            title = Text("@name on the others")(name=self.names[j])
            if written_out:
                equation = linear_form(fit_ols(np.delete(x, j, axis=1), x[:, j], names).coefficients, [None, *names])
                yield Step(title, "@name", r"\approx @fit", name=as_factor(self.names[j]), fit=equation, digits=3)
            yield Step(
                None if written_out else title,
                r"\mathrm{VIF}_j",
                r"\frac{1}{1-R_j^2}",
                r"\frac{1}{1-@explained}",
                self.vifs[j],
                explained=1 - 1 / self.vifs[j],
                digits=4 + int(np.log10(min(self.vifs[j], 1e6))),
            )
        if count > WORKED_REGRESSIONS:
            note = Text("Shown: the @count largest.")
            yield Note(note(count=WORKED_REGRESSIONS))

    @section(Text("Correlations and their determinant"), when=CollinearityModel.has_pair)
    def correlations(self) -> Blocks:
        spectrum = self.spectrum
        r = spectrum.correlations
        yield Chart(
            Text("Correlation matrix R"),
            Axis(categories=self.names),
            Axis(categories=self.names),
            Cells(r, "signed", (np.round(r, 2) + 0.0).tolist(), span=(-1, 1)),
            height=min(360, 100 + 18 * len(r)),
        )
        yield Values(
            Value("largest_correlation", Tex(r"\max\abs r"), abs(r[self.closest_pair]), digits=3),
            Value("determinant", Tex(r"\det R"), spectrum.determinant, digits=3),
            Value("largest_vif", Tex(r"\max\mathrm{VIF}"), self.vifs.max(), digits=3),
        )
        yield Data(correlations=r, eigenvalues=spectrum.eigenvalues, condition_number=spectrum.condition_number)
        if len(r) == 2:
            yield Step(None, r"\det R", "1-r^2", "1-@r^2", spectrum.determinant, r=r[0, 1])
        yield Step(
            Text("Condition number, from the eigenvalues of $R$"),
            r"\kappa",
            r"\sqrt{\frac{\lambda_{\max}}{\lambda_{\min}}}",
            r"\sqrt{\frac{@largest}{@smallest}}",
            spectrum.condition_number,
            largest=spectrum.eigenvalues[0],
            smallest=spectrum.eigenvalues[-1],
            meaning=Text(r"Uncorrelated regressors give $\det R=1$ and $\kappa=1$; $\kappa>30$ is the usual warning."),
        )

    @section(Text("The most correlated pair"), when=CollinearityModel.has_pair)
    def pair(self) -> Blocks:
        first, second = self.closest_pair
        r, x = self.spectrum.correlations[first, second], self.design.matrix
        title = Text("One regressor against the other")
        yield Chart(title, self.caption(first), self.caption(second), Points(x[:, first], x[:, second]), height=210)
        yield Values(
            Value("pair_correlation", Tex("r"), r),
            Value(None, Tex("R_j^2"), 1 - 1 / self.vifs[first]),
            Value(None, Tex(r"\mathrm{VIF}_j"), self.vifs[first]),
        )
        verdict = Text(
            "Of the variation in @name, @share% is its own. Only that part tells its effect from the others'."
        )
        yield Conclusion(verdict(name=self.names[first], share=100 / self.vifs[first]))
