"""From the inputs to simulated samples, which every section shares."""

import numpy as np

from app.calculators.catalog.sampling.inputs import SamplingInputs
from app.calculators.framework import Calculator, once
from app.stats.ols import INTERCEPT
from app.stats.problems import ExactDependence
from app.stats.sampling import Experiment, Model, Violation, simulate
from app.text import Text

MOST_DRAWS = 1_000_000
NAMES = (INTERCEPT, Text("income"), Text("savings"))
DENSITY = Text("Density")
SLOPE_ESTIMATE = Text("Estimate of the slope β₂")


class Simulated(Calculator[SamplingInputs]):
    def run(self, violation: Violation) -> Experiment:
        inputs = self.inputs
        what = Text("Sample size × samples")
        self.limit(what, inputs.n * inputs.replications, MOST_DRAWS, "replications")
        coefficients = (inputs.intercept, inputs.slope, inputs.second_slope)[: inputs.regressors + 1]
        model = Model(inputs.n, coefficients, inputs.sigma, violation, inputs.correlation)
        try:
            return simulate(model, inputs.replications, np.random.default_rng(inputs.seed), NAMES)
        except ExactDependence as problem:
            problem.field = "correlation"
            raise

    @once
    def experiment(self) -> Experiment:
        return self.run(self.inputs.violation)
