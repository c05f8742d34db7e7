"""The four estimators, together and one by one."""

import numpy as np

from app.calculators.catalog.panel.model import MODELS, PanelBase
from app.calculators.common.estimate_display import coefficient_table, interval_chart, side_by_side
from app.calculators.common.panels import ENTITIES, OBSERVATIONS, PERIODS, entity_title
from app.calculators.framework import Blocks, Col, Data, Grid, Note, Step, Tex, Value, Values, section, terms
from app.charts import Axis, Bars, Chart, Labels, Line, Points, Rule
from app.problems import Problem
from app.stats.noise import without_noise
from app.stats.panel.choice import Model
from app.stats.panel.models import Components, PanelFit
from app.stats.sandwich import FEW_CLUSTERS
from app.text import Text

MOST_DRAWN = 30


class Estimators(PanelBase):
    def model_table(self, model: Model) -> Blocks:
        fit: PanelFit = getattr(self.panel, model)
        yield from coefficient_table(self.estimates(model), self.inputs.alpha, model)
        yield Data(**{model: {"rss": fit.regression.rss, "df": fit.df}})
        if model != "between":
            yield Data(**{model: {"clustered_errors": fit.estimates(clustered=True).standard_errors}})
        if model != "random":
            title = Text("Within $R^2$") if model == "within" else Tex("R^2")
            yield Values(
                Value(f"{model}.r_squared", title, fit.regression.r_squared),
                Value(None, Tex("RSS"), fit.regression.rss),
                Value(None, Tex("df"), fit.df),
            )

    @section(Text("The estimators side by side"), main=True)
    def comparison(self) -> Blocks:
        panel = self.panel
        panel.pooled.regression.require_residuals()
        models, reasons = {}, []
        for model, title in MODELS.items():
            try:
                models[title] = self.estimates(model)
            except Problem as problem:
                reasons.append(Note(Text("@model — @reason")(model=title, reason=problem.message)))
        yield interval_chart(models, panel.names[self.drawn], self.x_title, self.inputs.alpha, self.inputs.truth)
        yield side_by_side(models, panel.pooled.regression.names)
        yield Values(
            Value("entities", ENTITIES, panel.entities),
            Value("periods", PERIODS, len(self.layout.periods)),
            Value("observations", OBSERVATIONS, panel.n),
        )
        yield Note(
            Text(
                "FE (fixed effects) compares each entity with itself, and the between estimator compares entities' "
                "means. Pooled OLS and RE (random effects) blend the two."
            )
        )
        yield from reasons
        if self.clustered and panel.entities < FEW_CLUSTERS:
            yield Note(Text("With so few entities clustered errors are only a rough guide, and usually too small."))

    @section(Text("Pooled regression"))
    def pooled(self) -> Blocks:
        panel, fit = self.panel, self.panel.pooled.regression
        drawn, entities = panel.entity < MOST_DRAWN, self.layout.entities[:MOST_DRAWN]
        means = (np.bincount(panel.entity, fit.residuals) / panel.sizes)[:MOST_DRAWN]
        yield Chart(
            Text("Residuals by entity"),
            Text("Residual"),
            Axis(categories=entities),
            Rule(x=0),
            Points(fit.residuals[drawn], panel.entity[drawn], faint=True, label=Text("one period")),
            Points(means, np.arange(len(means)), color=1, bold=True, label=Text("entity's mean")),
            height=min(55 + 12 * len(entities), 300),
        )
        yield from self.model_table("pooled")
        yield Step(
            Text("OLS on all the rows stacked"),
            r"\begin{pmatrix}\widehat\alpha\\\widehat\beta\end{pmatrix}",
            "(X^TX)^{-1}X^Ty",
            fit.coefficients,
            meaning=Text("One intercept serves every entity, so whatever sets an entity apart stays in its residuals."),
        )

    @section(Text("Between estimator"))
    def between(self) -> Blocks:
        yield from self.model_table("between")
        yield Note(
            Text(r"OLS of $\overline y_i$ on $\overline x_i$: each entity is one point, and time plays no part.")
        )

    @section(Text("Fixed effects: subtracting the means"))
    def within(self) -> Blocks:
        panel, fit = self.panel, self.panel.within.regression
        x, slope = fit.design[:, 0], fit.coefficients[0]
        ends = np.array([x.min(), x.max()])
        yield Chart(
            Text("Deviations from the entity's means"),
            self.x_title,
            self.y_title if fit.k == 1 else Text("y, net of the other regressors"),
            Points(x, slope * x + fit.residuals),
            Line(ends, slope * ends, color=1, label=Text("slope @slope")(slope=slope)),
            height=200,
        )
        general = r"\Big(\sum\widetilde x_{it}\widetilde x_{it}^T\Big)^{-1}\sum\widetilde x_{it}\widetilde y_{it}"
        simple = r"\frac{\sum\widetilde x_{it}\widetilde y_{it}}{\sum\widetilde x_{it}^2}"
        sums = Tex(r"\frac{@xy}{@xx}")(xy=x @ fit.y, xx=x @ x)
        yield Step(None, r"\widehat\beta", *((simple, sums, slope) if fit.k == 1 else (general, fit.coefficients)))
        effects = enumerate(panel.effects[:3], 1)
        yield Values(*(Value(None, Tex(r"\widehat\mu_{@i}")(i=i), effect) for i, effect in effects))
        yield from self.model_table("within")
        yield Step(
            Text("The means cost $N$ degrees of freedom"),
            "S^2",
            r"\frac{RSS}{n-N-m}",
            Tex(r"\frac{@rss}{@n-@N-@m}")(rss=fit.rss, n=panel.n, N=panel.entities, m=fit.k),
            panel.within.variance,
        )
        if absorbed := [name for name in panel.names if name not in fit.names]:
            note = Text("Constant over time, and so absorbed by the effects: @names.")
            yield Note(note(names=absorbed))
        first = np.argsort(panel.entity, kind="stable")[:8]
        yield Grid(
            Col(Tex("i"), panel.entity[first] + 1),
            Col(Tex("x_{it}"), panel.x[first, self.drawn]),
            Col(Tex("y_{it}"), panel.y[first]),
            Col(Tex(r"\widetilde x_{it}"), without_noise(x[first], np.abs(x).max()), digits=3),
            Col(Tex(r"\widetilde y_{it}"), without_noise(fit.y[first], np.abs(fit.y).max()), digits=3),
            title=Text("The first rows, transformed"),
        )

    @section(Text("The entities' effects"))
    def effects(self) -> Blocks:
        panel, effects = self.panel, self.panel.effects
        entities = self.layout.entities[:MOST_DRAWN]
        yield Chart(
            Text("Each entity's own intercept"),
            Text("Estimated effect"),
            Axis(entity_title(self.rows), categories=entities),
            Bars(np.arange(len(entities)), effects[:MOST_DRAWN], horizontal=True),
            height=min(70 + 14 * len(entities), 300),
        )
        explained = terms(r"@x\cdot@b", "-", x=panel.x_means[0, panel.varying], b=panel.within.regression.coefficients)
        yield Step(
            Text("For “@entity”")(entity=entities[0]),
            r"\widehat\mu_1",
            r"\overline y_1-\overline x_1^T\widehat\beta",
            Tex("@mean-" + str(explained.source), explained.slots)(mean=panel.y_means[0]),
            effects[0],
        )
        yield Grid(
            Col(entity_title(self.rows), self.layout.entities),
            Col(Tex("T_i"), panel.sizes),
            Col(Tex(r"\overline y_i"), panel.y_means),
            Col(Tex(r"\widehat\mu_i"), effects, key="effects"),
        )

    @section(Text("Random effects"))
    def random(self) -> Blocks:
        parts, periods = self.panel.components, int(self.panel.sizes.max())
        thetas = parts.theta(self.panel.sizes)
        yield theta_chart(parts, periods)
        yield Values(
            Value("random.effect_variance", Tex(r"\widehat\sigma_\mu^2"), parts.effect_variance),
            Value("random.error_variance", Tex(r"\widehat\sigma_\varepsilon^2"), parts.error_variance),
            Value("random.theta", Tex(r"\theta"), thetas.max()),
        )
        yield Data(random={"least_theta": thetas.min(), "correlation": parts.correlation})
        variances = {"e": parts.error_variance, "mu": parts.effect_variance, "T": periods}
        yield Step(
            Text("The share of the means to subtract"),
            r"\theta",
            r"1-\sqrt{\frac{\widehat\sigma_\varepsilon^2}{\widehat\sigma_\varepsilon^2+T\widehat\sigma_\mu^2}}",
            Tex(r"1-\sqrt{\frac{@e}{@e+@T\cdot@mu}}", variances),
            thetas.max(),
        )
        yield Step(
            Text("Two errors of one entity"),
            r"\corr(\nu_{it},\nu_{is})",
            Tex(r"\frac{@mu}{@mu+@e}", variances),
            parts.correlation,
        )
        if parts.raw_effect_variance < 0:
            note = Text("The variance of the effects came out as @raw and is taken as zero, so RE equals pooled OLS.")
            yield Note(note(raw=parts.raw_effect_variance))
        if thetas.min() < thetas.max():
            note = Text(r"Each entity has its own $\theta$; for the shortest history it is @least.")
            yield Note(note(least=thetas.min()))
        yield from self.model_table("random")


def theta_chart(parts: Components, periods: int) -> Chart:
    lengths = np.unique(np.linspace(1, max(20, periods), 40).round()).astype(np.intp)
    return Chart(
        Text("RE lies between pooled OLS and FE"),
        Axis(Text("Periods T"), whole=True),
        Axis("θ", (-0.03, 1.03)),
        Rule(y=[0, 1]),
        Labels([lengths[-1]], [0], [Text("pooled OLS")]),
        Labels([1], [1], ["FE"], "below"),
        Line(lengths, parts.theta(lengths)),
        Points([periods], parts.theta(np.array([periods])), color=1, bold=True, label=Text("this panel")),
        height=190,
    )
