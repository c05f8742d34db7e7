"""The classical tests. Each script ends with `statistic` and `p_value`."""

from typing import Any

from app.calculators.output.python_code.script import Script

# The slots take only numbers and the calculator's own keywords, never a student's text.
BY_LAW = """
    tails = {{'less': law.cdf(statistic), 'greater': law.sf(statistic)}}
    p_value = tails.get({side}, 2 * min(tails.values()))
"""
RESULT = "statistic, p_value = "
ONE_SAMPLE = {
    "t-one": RESULT + "stats.ttest_1samp(y, {mu}, alternative={side})",
    "variance-one": "statistic = (len(y) - 1) * y.var() / {sigma} ** 2\nlaw = stats.chi2(len(y) - 1)",
    "chi2-normal": """
        edges = stats.norm.ppf(np.arange(1, {bins}) / {bins}, y.mean(), y.std(ddof=0))
        observed = np.bincount(np.searchsorted(edges, y), minlength={bins})
        statistic, p_value = stats.chisquare(observed, ddof=2)
    """,
    "ks-one": RESULT + "stats.kstest(y, stats.{law}.cdf, method='exact')",
    "lilliefors": "# Above 0.1, statsmodels takes the p-value from a table, so its last digits differ.\n"
    + RESULT
    + "sm.stats.lilliefors(y, pvalmethod='approx')",
    "shapiro-wilk": RESULT + "stats.shapiro(y)",
    "grubbs": """
        n, z = len(y), (y - y.mean()) / y.std()
        statistic, sides = {{'greater': (z.max(), 1), 'less': (-z.min(), 1)}}.get({side}, (z.abs().max(), 2))
        t = np.sqrt(n * (n - 2) * statistic**2 / ((n - 1) ** 2 - n * statistic**2))
        p_value = min(1, sides * n * stats.t.sf(t, n - 2))
    """,
    "runs": """
        statistic, _ = sm.stats.runstest_1samp(y[y != y.median()], y.median(), correction=False)
        law = stats.norm()
    """,
    "abbe": """
        n, q = len(y), (y.diff() ** 2).mean() / (2 * y.var())
        statistic = (q - 1) / np.sqrt((n - 2) / (n**2 - 1))
        law = stats.norm()
    """,
}
SAMPLES = {
    "t-pooled": RESULT + "stats.ttest_ind(samples[0] - {mu}, samples[1], alternative={side})",
    "t-welch": RESULT + "stats.ttest_ind(samples[0] - {mu}, samples[1], equal_var=False, alternative={side})",
    "anova": RESULT + "stats.f_oneway(*samples)",
    "variance-f": """
        statistic = np.var(samples[0], ddof=1) / np.var(samples[1], ddof=1)
        law = stats.f(len(samples[0]) - 1, len(samples[1]) - 1)
    """,
    "bartlett": RESULT + "stats.bartlett(*samples)",
    "levene": RESULT + "stats.levene(*samples, center='median')",
    "ks-two": "# For over 10,000 pairs of values the calculator uses the limit law instead.\n"
    + RESULT
    + "stats.ks_2samp(*samples)",
}
PAIRS = {
    "t-paired": RESULT + "stats.ttest_1samp(model['y'] - model['x'], {mu}, alternative={side})",
    "lack-of-fit": """
        line = sm.OLS(model['y'], sm.add_constant(model['x'])).fit()
        means = sm.OLS(model['y'], pd.get_dummies(model['x'], dtype=float)).fit()
        statistic, p_value, _ = means.compare_f_test(line)
    """,
}
COUNTS = {
    "chi2-independence": RESULT + "stats.chi2_contingency(observed, correction=False)[:2]",
    "chi2-fit": "shares = np.array({shares})\n"
    + RESULT
    + "stats.chisquare(observed, observed.sum() * shares / shares.sum())",
}
IN_TIME = ("runs", "abbe")


def hypothesis_test(script: Script, calculator: Any) -> None:
    inputs, test = calculator.inputs, calculator.inputs.test
    calculator.finding  # noqa: B018 (raises if the test cannot be made)
    shares = inputs.shares
    if test in COUNTS:
        shares = counts(script, calculator)
    else:
        in_time = test in IN_TIME or (test in SAMPLES and bool(inputs.segments))
        script.sort_by_time(calculator.sample(numbers=[inputs.y], ordered=in_time))
        if test in PAIRS:
            script.model(
                {"y": script.value(inputs.y), "x": script.value(inputs.y2 if test == "t-paired" else inputs.x)}
            )
        else:
            script.add(f"y = ({script.value(inputs.y)}).dropna()")
    if test in SAMPLES:
        samples(script, calculator)
    mu = inputs.hypothesised
    laws = {
        "normal": f"norm({mu!r}, {inputs.sigma!r})",
        "exponential": f"expon(scale={mu!r})",
        "uniform": f"uniform({inputs.low!r}, {inputs.high - inputs.low!r})",
    }
    slots = {"mu": mu, "sigma": inputs.sigma, "bins": inputs.bins, "law": laws[inputs.law], "shares": shares}
    code = (ONE_SAMPLE | SAMPLES | PAIRS | COUNTS)[test]
    for piece in (code, BY_LAW) if "p_value" not in code else (code,):
        script.add(piece.format(side=repr(inputs.alternative), **slots))
    script.add("print(statistic, p_value)")


def samples(script: Script, calculator: Any) -> None:
    inputs = calculator.inputs
    if inputs.segments:
        script.add(f"samples = np.array_split(y.values, {inputs.segments})")
    elif inputs.y2:
        script.add(f"samples = [y, ({script.value(inputs.y2)}).dropna()]")
    else:
        order = levels(script, calculator, inputs.group, [inputs.y])
        script.add(f"samples = [y[{script.column(inputs.group)} == group] for group in [{', '.join(order)}]]")


def counts(script: Script, calculator: Any) -> list[float]:
    """Defines `observed`, and returns the weights of its categories under the null."""
    inputs = calculator.inputs
    if inputs.test == "chi2-independence":
        script.add(f"observed = pd.crosstab({script.column(inputs.y)}.values, {script.column(inputs.group)}.values)")
        return []
    order = levels(script, calculator, inputs.y, [])
    script.add(f"observed = {script.column(inputs.y)}.value_counts().loc[[{', '.join(order)}]]")
    return inputs.shares or [1] * len(order)


def levels(script: Script, calculator: Any, name: str, numbers: list[str]) -> list[str]:
    groups = calculator.sample(numbers=numbers, groups=[name]).groups(name)
    return [script.level(name, groups, code) for code in range(len(groups.keys))]
