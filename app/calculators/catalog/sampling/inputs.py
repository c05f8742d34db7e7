"""The true model, the assumption to break and the rival estimator, with their wording."""

from app.calculators.framework import Inputs, choice, seed, significance, slider
from app.stats.sampling import AUTOCORRELATION, MEASUREMENT_NOISE_SHARE, OMITTED_CORRELATION, Estimator, Violation
from app.text import Text

MOST_OBSERVATIONS, MOST_REPLICATIONS = 500, 20_000

VIOLATIONS: dict[Violation, Text] = {
    "none": Text("none"),
    "omitted": Text("1: omitted variable"),
    "mismeasured": Text("2: noise in x"),
    "nonzero-mean": Text("3: non-zero mean"),
    "heteroskedastic": Text("4: unequal variances"),
    "autocorrelated": Text("5: autocorrelation"),
    "skewed": Text("6: skewed errors"),
}
MECHANISMS: dict[Violation, Text] = {
    "none": Text("The errors are independent and normal, with zero mean and a common variance."),
    "omitted": Text("Family size is left out. It hides in the error and gives it a correlation of @r with income.")(
        r=OMITTED_CORRELATION
    ),
    "mismeasured": Text(
        "Income is reported inexactly: @share% of its variance is noise, which pulls the slope towards zero."
    )(share=100 * MEASUREMENT_NOISE_SHARE),
    "nonzero-mean": Text(r"Every error has mean $\sigma$. The intercept absorbs it, and the slope is unharmed."),
    "heteroskedastic": Text(
        "Heteroskedasticity: richer families vary more, as the error's sd grows with the square of income."
    ),
    "autocorrelated": Text(
        "The observations are years of rising income, and errors in neighbouring years have a correlation of @rho."
    )(rho=AUTOCORRELATION),
    "skewed": Text("A few families make very large purchases: the errors are lognormal, shifted to a mean of zero."),
}
RIVALS: dict[Estimator, Text] = {
    "endpoints": Text("two outer points"),
    "halves": Text("means of halves"),
    "origin": Text("through the origin"),
    "weighted": Text("weighted LS"),
}


class SamplingInputs(Inputs):
    n: int = slider(30, Text("Sample size $n$"), 5, 200, typed=(5, MOST_OBSERVATIONS))
    violation: Violation = choice("none", Text("Broken assumption"), VIOLATIONS)
    estimator: Estimator = choice("halves", Text("Rival estimator"), RIVALS)
    intercept: float = slider(10, Text(r"True $\beta_1$"), 0, 30, typed=(-100, 100))
    slope: float = slider(0.6, Text(r"True $\beta_2$"), 0, 1, 0.05, typed=(-2, 2))
    sigma: float = slider(8, Text(r"Noise $\sigma$"), 1, 20, typed=(1, 1000))
    regressors: int = slider(1, Text("Regressors", context="how many"), 1, 2)
    second_slope: float = slider(
        0.2,
        Text(r"True $\beta_3$"),
        0,
        1,
        0.05,
        typed=(-2, 2),
        when=lambda inputs: inputs.regressors == 2,
    )
    correlation: float = slider(
        0.5,
        Text("Regressors' correlation $r$"),
        0,
        1,
        0.01,
        typed=(-1, 1),
        when=lambda inputs: inputs.regressors == 2,
    )
    replications: int = slider(2000, Text("Samples"), 100, 5000, 100, typed=(20, MOST_REPLICATIONS))
    alpha: float = significance()
    seed: int = seed()
