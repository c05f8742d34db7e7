"""What one observed series cannot show: the process behind it, and its other realisations."""

import numpy as np

from app.calculators.catalog.series.observed_series import SeriesBase
from app.calculators.common.correlograms import ACF, by_lag, correlation_chart
from app.calculators.common.series import STEP_AXIS
from app.calculators.framework import Blocks, Col, Conclusion, Grid, Note, Step, Tex, Value, Values, once, section
from app.charts import Axis, Chart, Line, Rule
from app.stats.arrays import Matrix, Vector
from app.stats.series import processes
from app.stats.series.filters import running_mean
from app.text import Text

LONGEST_SIMULATION = 2000
REALISATIONS, DRAWN = 200, 5
VALUE = Text("Level y")
WALK = Text("random walk")


class Simulations(SeriesBase):
    @once
    def steps(self) -> Vector:
        self.limit(Text("Simulated levels"), len(self.kept), LONGEST_SIMULATION, "length")
        return np.arange(1.0, len(self.kept) + 1)

    @property
    def phi(self) -> Vector:
        return np.array([self.inputs.phi, self.inputs.phi2])

    @property
    def process_name(self) -> str:
        return "AR(2)" if self.inputs.phi2 else "AR(1)"

    def shocks(self, realisations: int) -> Matrix:
        """The first column is the one that the `output-gap` data are made from."""
        return np.random.default_rng(self.inputs.seed).standard_normal((realisations, len(self.steps))).T

    @section(Text("Autoregression against a random walk"), needs="phi", takes=("phi2", "spread", "seed"))
    def stationarity(self) -> Blocks:
        shocks = self.shocks(1)[:, 0]
        paths: dict[Text | str, Vector] = {
            self.process_name: processes.autoregression(self.phi, shocks),
            WALK: shocks.cumsum(),
        }
        lines = [Line(self.steps, path, color=color, label=name) for color, (name, path) in enumerate(paths.items())]
        yield Chart(Text("Two processes, the same shocks"), STEP_AXIS, VALUE, *lines, height=175)
        found = [self.correlogram_of(path, name) for name, path in paths.items()]
        tests = [self.unit_root_of(path, name, may_trend=False).test for name, path in paths.items()]
        yield Grid(
            Col(Text("Process"), [self.process_name, Text("Walk")]),
            Col(Tex("r_1"), [each.acf[0] for each in found], key="stationarity.first_autocorrelations", digits=2),
            Col(Text(r"ADF: $\tau$"), [test.statistic for test in tests], digits=3),
            Col(Tex("p"), [test.p_value for test in tests], key="stationarity.p_values", digits=2),
        )
        lags = np.arange(1, len(found[0].acf) + 1)
        curves = [Line(lags, found[color].acf, color=color, label=name) for color, name in enumerate(paths)]
        yield correlation_chart(ACF, found[0].noise_bound(self.inputs.alpha), *curves)
        yield Note(
            Text(r"A small $p$ rejects a unit root. Near $\phi_1=1$ the test can hardly tell the two processes apart.")
        )

    @section(Text("Cycles of an autoregression"), needs="phi", takes=("phi2", "spread", "seed"))
    def cycles(self) -> Blocks:
        path = processes.autoregression(self.phi, self.shocks(1)[:, 0])
        stationary, length = processes.is_stationary(self.phi), processes.cycle_length(*self.phi)
        title = Text("A simulated @process")(process=self.process_name)
        yield Chart(title, STEP_AXIS, VALUE, Line(self.steps, path), Rule(y=[0]), height=190)
        yield Values(
            Value("cycles.stationary", Text("Stationary"), stationary),
            Value("cycles.length", Text("Typical cycle, steps"), length, digits=3),
        )
        if length is None:
            yield Note(Text("The roots are real, so there are no cycles."))
        else:
            yield Step(
                Text("The length of the cycle"),
                r"\frac{2\pi}{\arccos\frac{\phi_1}{2\sqrt{-\phi_2}}}",
                r"\frac{2\pi}{\arccos\frac{@phi}{2\sqrt{@damping}}}",
                length,
                phi=self.inputs.phi,
                damping=-self.inputs.phi2,
            )
        if stationary:
            found = self.correlogram_of(path, self.process_name)
            gamma = processes.ar_autocovariances(self.phi, len(found.acf))
            theory = Line(np.arange(1, len(gamma)), gamma[1:] / gamma[0], color=1, label=Text("theory"))
            yield correlation_chart(ACF, found.noise_bound(self.inputs.alpha), by_lag(found.acf), theory)

    @section(Text("Time averages and the ensemble"), needs="phi", takes=("phi2", "spread", "seed"))
    def ergodicity(self) -> Blocks:
        if not processes.is_stationary(self.phi):
            raise processes.NotStationary(field="phi")
        ergodic = processes.autoregression(self.phi, self.shocks(REALISATIONS))
        constants = np.random.default_rng([self.inputs.seed, 1]).normal(0, self.inputs.spread, REALISATIONS)
        ensembles = [ergodic, ergodic + constants]
        means = [running_mean(paths[:, :DRAWN]).T for paths in ensembles]
        reach = 1.2 * float(np.abs(np.array(means)[:, :, len(self.steps) // 10 :]).max())
        yield Chart(
            Text("Time averages of @n realisations each")(n=DRAWN),
            Axis(Text("Levels averaged"), whole=True),
            Axis(Text("Time average"), limits=(-reach, reach)),
            Line(self.steps, means[1], color=1, label=f"{self.process_name} + Z"),
            Line(self.steps, means[0], label=self.process_name),
            Rule(y=[0], color="ink", label=Text("ensemble mean μ")),
            height=200,
        )
        yield Grid(
            Col(Text("Process"), [self.process_name, f"{self.process_name} + Z"]),
            Col(
                Text("Mean of $y_T$"),
                [paths[-1].mean() for paths in ensembles],
                key="ergodicity.ensemble_means",
                digits=2,
            ),
            Col(
                Text(r"Spread of $\overline y_T$"),
                [paths.mean(axis=0).std() for paths in ensembles],
                key="ergodicity.time_average_spreads",
                digits=2,
            ),
            title=Text("Over @n simulated realisations")(n=REALISATIONS),
        )
        yield Conclusion(
            Text(
                r"Both processes are stationary with $\mu=0$. The autoregression's time average tends to $\mu$; "
                r"with $Z$ added, each realisation's tends to its own $Z$."
            )
        )

    @section(Text("The condition for ergodicity"), needs="phi", takes=("phi2", "spread", "seed"))
    def autocovariances(self) -> Blocks:
        gamma, variance = processes.ar_autocovariances(self.phi, len(self.steps)), self.inputs.spread**2
        averages = running_mean(gamma[1:])
        yield Chart(
            Text("The mean of γ(1), …, γ(T), in theory"),
            Axis(Text("Lags averaged, T"), whole=True),
            Text("Mean autocovariance"),
            Rule(y=[0]),
            Line(self.steps, averages, bold=True, label=self.process_name),
            Line(self.steps[[0, -1]], [variance] * 2, color=1, label=Text("y = Z, drawn once")),
            height=190,
        )
        yield Grid(
            Col(Text("Process"), [self.process_name, Tex("y_t=Z")]),
            Col(Tex(r"\frac1T\sum\gamma(i)"), [averages[-1], variance], key="autocovariances.means", digits=3),
            Col(
                Tex(r"D\overline y_T"),
                [processes.variance_of_mean(gamma[:-1]), variance],
                key="autocovariances.variances_of_mean",
                digits=3,
            ),
        )
        yield Step(
            Text("For the autoregression"),
            r"\frac1T\sum_{i=1}^T\gamma(i)",
            r"\frac{@total}{@t}",
            averages[-1],
            total=gamma[1:].sum(),
            t=len(self.steps),
            meaning=Text(
                "The sum levels off while $T$ grows, so the mean tends to zero. For $y_t=Z$ it stays at $DZ$."
            ),
        )
