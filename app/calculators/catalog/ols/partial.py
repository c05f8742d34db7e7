"""What each regressor adds to the others: partial correlations and partial F."""

import numpy as np

from app.calculators.catalog.ols.inference import WALD
from app.calculators.catalog.ols.model import Model
from app.calculators.common.estimate_display import TERM, explain_missing_errors
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, section, short_p_value
from app.stats.hypothesis import fisher
from app.stats.noise import without_noise
from app.text import Text

MOST_WORKED = 6


class Partial(Model):
    def has_rivals(self) -> bool:
        return self.inputs.intercept and self.design.matrix.shape[1] * self.inputs.degree > 1

    @section(Text("Partial correlations and partial $F$"), when=has_rivals)
    def partial(self) -> Blocks:
        fit, alpha = self.fit, self.inputs.alpha
        names, partial, f = fit.names[1:], fit.partial_correlations[1:], fit.t_values[1:] ** 2
        without = without_noise(fit.r_squared - fit.rss_gains[1:] / fit.tss, 1.0)
        y = fit.centred(fit.y) * (1 if fit.weights is None else fit.weights)
        pair = [x @ y / (fit.sum_of_squares(x) ** 0.5 * fit.tss**0.5) for x in map(fit.centred, fit.regressors.T)]
        yield Data(partial={"terms": names, "p_values": fit.p_values[1:], "r_squared_without": without})
        yield Grid(
            Col(TERM, names),
            Col(Text("Pair $r$"), without_noise(np.array(pair), 1.0), "partial.pair_correlations", digits=3),
            Col(Text("Partial $r$"), partial, "partial.correlations", digits=3),
            Col(Tex("F"), f, "partial.f"),
            Col(Tex("p"), [short_p_value(p) for p in fit.p_values[1:]], digits=2),
            most_rows=fit.k,
        )
        yield from explain_missing_errors(names, f)
        critical = fisher(1, fit.test_df).upper_quantile(alpha)
        yield Data(partial={"critical_f": critical})
        if useful := [name for name, each in zip(names, f, strict=True) if each > critical]:
            words = Text(r"Added last, these improve the model significantly, with $F>@critical$: @names.")
        else:
            words = Text(r"Added last, no regressor improves the model significantly: none has $F>@critical$.")
        yield Conclusion(words(critical=critical, names=useful))
        yield Note(
            Text(
                "A partial correlation is that of $y$ with a regressor once the others are removed from both. "
                "$R^2_{-j}$ is that of the model without the regressor."
            )
        )
        if fit.errors != "classical":
            yield Note(WALD)
        for at, name in enumerate(names[:MOST_WORKED]):
            slots = {"j": at + 2, "all": fit.r_squared, "rest": without[at], "df": fit.df}
            sign = "-" if partial[at] < 0 else ""
            yield Step(
                Text("Regressor “@name”")(name=name),
                Tex("r_@j", slots),
                Tex(sign + r"\sqrt{1-\frac{1-R^2}{1-R^2_{-{@j}}}}", slots),
                Tex(sign + r"\sqrt{1-\frac{1-@all}{1-@rest}}", slots),
                partial[at],
                digits=5,
            )
            working = [r"\frac{R^2-R^2_{-{@j}}}{(1-R^2)/(n-k)}", r"\frac{@all-@rest}{(1-@all)/@df}"]
            if fit.errors != "classical":
                working, slots = ["t_@j^2", "@t^2"], slots | {"t": fit.t_values[at + 1]}
            yield Step(None, *(Tex(part, slots) for part in ("F_@j", *working)), f[at], digits=5)
