"""Whether the lag model's errors are autocorrelated."""

from app.calculators.catalog.lags.koyck import is_koyck
from app.calculators.catalog.lags.model import LagModel
from app.calculators.framework import (
    Blocks,
    Data,
    Note,
    Step,
    Tex,
    section,
    test_report,
)
from app.text import Text


class Residuals(LagModel):
    @section(Text("Are the errors autocorrelated?"))
    def autocorrelation(self) -> Blocks:
        auxiliary, test = self.serial.auxiliary, self.serial.test
        title = Text("Breusch–Godfrey: regress the residual on the regressors and on the residual before it")
        numbers = Tex(r"@n\cdot@r2")(n=auxiliary.n, r2=auxiliary.r_squared)
        yield from test_report(
            test,
            self.inputs.alpha,
            key="autocorrelation",
            symbol="LM",
            h0=Text("neighbouring errors are uncorrelated"),
            h1=Text("neighbouring errors are correlated"),
            working=[Step(title, "LM", "(n-1)R^2", numbers, test.statistic)],
            rejected=Text("Then $y_{t-1}$ is correlated with the error, and OLS is inconsistent.")
            if is_koyck(self)
            else Text("Classical standard errors and tests are unreliable. Lags may be missing."),
            kept=Text("No sign of first-order autocorrelation."),
        )
        if is_koyck(self):
            yield from self._durbin()

    def _durbin(self) -> Blocks:
        model, h = self.koyck, self.koyck.durbin_h
        yield Data(durbin_watson=model.durbin_watson, durbin_h=h)
        note = Text("$DW=@dw$ is no test here: with $y_{t-1}$ among the regressors it is biased towards 2.")
        yield Note(note(dw=model.durbin_watson))
        if h is None:
            yield Note(Text(r"Durbin's $h$ does not exist here, since $n\,\widehat\var(\widehat\lambda)\ge1$."))
            return
        yield Step(
            Text("Durbin's $h$, which is about $N(0,1)$ with no autocorrelation"),
            "h",
            r"\left(1-\frac{DW}2\right)\sqrt{\frac n{1-n\,\widehat\var(\widehat\lambda)}}",
            r"\left(1-\frac{@dw}2\right)\sqrt{\frac{@n}{1-@n\cdot@variance}}",
            h,
            dw=model.durbin_watson,
            n=model.fit.n,
            variance=model.fit.covariance[2, 2],
        )
