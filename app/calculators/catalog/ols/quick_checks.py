"""The summary's one line of diagnostics. The `diagnostics` calculator has each test in full."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from app.calculators.catalog.ols.model import Model
from app.calculators.framework import Blocks, Conclusion, Data, test_values
from app.calculators.framework.cells import SMALLEST_P_IN_TABLE
from app.problems import Problem, if_defined
from app.stats.diagnostics.breusch_godfrey import breusch_godfrey
from app.stats.diagnostics.dependent import normality_test, score_test, serial_test, whitened
from app.stats.diagnostics.heteroskedasticity import breusch_pagan
from app.stats.diagnostics.reset import reset
from app.stats.hypothesis import HypothesisTest
from app.stats.ols import Regression, fit_ols
from app.stats.samples.normality import jarque_bera
from app.text import Text, rounded, verbatim

HIGH_VIF = 10
# A test's name, and its verdicts when the null is rejected and when it is not.
WORDS = {
    "heteroskedasticity": (
        Text("Breusch–Pagan"),
        Text("heteroskedasticity found"),
        Text("no sign of heteroskedasticity"),
    ),
    "normality": (Text("Jarque–Bera"), Text("normality rejected"), Text("normality not rejected")),
    "functional_form": ("RESET", Text("functional form rejected"), Text("functional form not rejected")),
    "autocorrelation": (Text("Breusch–Godfrey"), Text("autocorrelation found"), Text("no sign of autocorrelation")),
}


class QuickChecks(Model):
    def quick_checks(self) -> Blocks:
        fit, alpha = self.fit, self.inputs.alpha
        tests = {
            "heteroskedasticity": if_defined(self.variance_test),
            "normality": if_defined(self.shape_test),
            "functional_form": if_defined(self.form_test),
        }
        if self.is_series():
            tests["autocorrelation"] = if_defined(self.autocorrelation_test)
        findings, is_bad = [], False
        for key, test in tests.items():
            name, rejected, kept = WORDS[key]
            yield Data(diagnostics={key: test_values(test, alpha) if test else None})
            if test is None:
                findings.append(Text("@test does not apply")(test=name))
                continue
            is_tiny = test.p_value < SMALLEST_P_IN_TABLE
            p_value = Text("p < 0.001") if is_tiny else verbatim("p = @p")(p=rounded(test.p_value, 2))
            verdict = rejected if test.p_value < alpha else kept
            findings.append(verbatim("@verdict (@test, @p)")(verdict=verdict, test=name, p=p_value))
            is_bad |= test.p_value < alpha
        if fit.intercept and len(self.slopes) > 1:
            spreads = np.array([fit.sum_of_squares(fit.centred(column)) for column in fit.regressors.T])
            inflation = spreads * fit.inverse_gram.diagonal()[1:]
            yield Data(diagnostics={"largest_vif": inflation.max()})
            findings.append(Text("largest VIF @vif")(vif=rounded(inflation.max(), 3)))
            is_bad |= inflation.max() > HIGH_VIF
        slots = {f"f{at}": each for at, each in enumerate(findings)}
        line = verbatim("; ".join(f"@{name}" for name in slots))(**slots)
        yield Conclusion(Text("Diagnostics: @findings.")(findings=line), tone="bad" if is_bad else "neutral")

    @staticmethod
    def weighted(fit: Regression) -> Regression:
        """The model of the rows multiplied by the roots of their weights, whose errors should be alike."""
        if fit.weights is None:
            return fit
        roots = np.sqrt(fit.weights)
        return fit_ols(fit.design * roots[:, None], fit.y * roots, intercept=False)

    def variance_test(self) -> HypothesisTest:
        if self.fit.errors == "hac":
            return breusch_pagan(whitened(self.weighted(self.fit)), self.fit.regressors).studentised
        found = breusch_pagan(self.weighted(self.fit), None if self.is_unweighted() else self.fit.regressors)
        if self.fit.errors != "cluster":
            return found.studentised
        # The scaled squares average 1.
        return score_test(found.auxiliary.of_another(found.auxiliary.y - 1).with_errors_of(self.fit), found.df)

    def shape_test(self) -> HypothesisTest:
        residuals = self.weighted(self.fit).residuals
        if self.fit.errors in ("hac", "cluster"):
            return normality_test(residuals, self.fit.clusters)
        return jarque_bera(residuals)

    def form_test(self) -> HypothesisTest:
        test, extended = reset(self.fit)
        if self.fit.errors == "classical":
            return test
        added = extended.k - self.fit.k
        if self.fit.errors == "hac":
            return serial_test(extended, added)
        return score_test(extended.with_errors_of(self.fit), added)

    def is_series(self) -> bool:
        with suppress(Problem):
            return self.table.structure.kind == "series"
        return False

    def autocorrelation_test(self) -> HypothesisTest | None:
        structure, rows, fit = self.table.structure, self.rows.rows, self.weighted(self.fit)
        order = np.argsort(structure.clock.steps[rows], kind="stable")
        structure.require_order()
        structure.require_unbroken(rows[order])
        if not structure.is_placed[rows].all():
            return None
        if (np.diff(order) < 0).any():
            fit = replace(fit, design=fit.design[order], y=fit.y[order], residuals=fit.residuals[order])
        return breusch_godfrey(fit, 1).test
