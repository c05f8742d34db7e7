"""Ordinary, generalised and two-stage least squares and binary choice."""

from typing import Any

from app.calculators.output.python_code import project
from app.calculators.output.python_code.script import Script, listed
from app.stats.gls import MOST_STEPS, TOLERANCE
from app.stats.sandwich import default_lags

SHOW = "print(result.summary())"


def sides(script: Script, y: str, x: list[str], intercept: bool = True) -> None:
    script.add(f"y = model[{y!r}]")
    script.add(f"X = sm.add_constant(model[{listed(x)}])" if intercept else f"X = model[{listed(x)}]")


def ols(script: Script, calculator: Any) -> None:
    inputs, design, fit = calculator.inputs, calculator.design, calculator.fit
    x = script.regressors(design, against_base=inputs.coding == "effects")
    name, code = next(iter(x.items()))
    x |= {f"({name})^{power}": f"({code}) ** {power}" for power in range(2, inputs.degree + 1)}
    numbers = {text: script.value(text) for text in (inputs.y, inputs.weights) if text}
    script.sort_by_time(calculator.rows)
    script.model(numbers | x, [*design.factors, *calculator.cluster_columns])
    sides(script, inputs.y, list(x), inputs.intercept)
    estimator = f"sm.WLS(y, X, weights=model[{inputs.weights!r}])" if inputs.weights else "sm.OLS(y, X)"
    lags = default_lags(fit.n) if inputs.lags is None else inputs.lags
    errors = {"classical": "", "hac": f"cov_type='HAC', cov_kwds={{'maxlags': {lags}}}, use_t=True"}
    for name in calculator.cluster_columns:
        script.add(f"clusters = pd.factorize({script.column(name)}.loc[model.index])[0]")
        errors["cluster"] = "cov_type='cluster', cov_kwds={'groups': clusters}, use_t=True"
    robust = f"cov_type={inputs.errors.upper()!r}, use_t=True"
    # The default, a pseudo-inverse, loses the small directions of a polynomial.
    options = ["method='qr'" * (inputs.degree > 1 and inputs.errors == "classical"), errors.get(inputs.errors, robust)]
    script.add(f"result = {estimator}.fit({''.join(options)})")
    script.add(f"print(result.summary(alpha={inputs.alpha!r}))")
    if inputs.drop:
        script.add(f"joint_test = result.f_test(np.eye(X.shape[1])[{list(calculator.dropped)}])\nprint(joint_test)")
    project.additions(script, calculator, "".join(options))


def gls(script: Script, calculator: Any) -> None:
    """statsmodels' GLSAR estimates ρ another way and has no Prais–Winsten, so the loop is written out."""
    inputs, design = calculator.inputs, calculator.design
    columns = {inputs.y: script.value(inputs.y)} | script.regressors(design)
    script.sort_by_time(calculator.rows)
    script.model(columns, list(design.factors))
    sides(script, inputs.y, list(design.names))
    script.add("result = sm.OLS(y, X).fit()")
    if calculator.is_weighted():
        script.add("variance = np.exp(sm.OLS(np.log(result.resid**2), X).fit().fittedvalues)")
        script.add("result = sm.WLS(y, X, weights=1 / variance).fit()")
        script.add("robust_errors = result.HC3_se")
    else:
        first = "pd.concat([rows.iloc[:1] * np.sqrt(max(1 - rho**2, 0)), later])"
        script.add(f"""
            def transformed(rows, rho):
                later = (rows - rho * rows.shift()).iloc[1:]
                return {"later" if calculator.drops_first_row() else first}

            rho = np.inf
            for _ in range({MOST_STEPS}):
                e = (y - X @ result.params).to_numpy()
                before, rho = rho, e[1:] @ e[:-1] / (e[:-1] @ e[:-1])
                result = sm.OLS(transformed(y, rho), transformed(X, rho)).fit()
                if abs(rho - before) < {TOLERANCE}:
                    break
            print('rho =', rho)

            # Each estimate's mean squared error, averaged over rho by the restricted likelihood.
            end, logs, squares = np.arctanh(1 - 0.1 / len(y)), [], []
            cells = 100 + int(10 * np.sqrt(len(y)))
            for r in np.tanh(end * ((2 * np.arange(cells) + 1) / cells - 1)):
                rows = np.column_stack([y, X]).astype(float)
                rows = np.vstack([rows[:1] * np.sqrt(1 - r**2), rows[1:] - r * rows[:-1]])
                fit = sm.OLS(rows[:, 0], rows[:, 1:]).fit()
                volume = np.linalg.slogdet(fit.normalized_cov_params)[1]
                logs.append((3 * np.log(1 - r**2) + volume - fit.df_resid * np.log(fit.ssr)) / 2)
                squares.append(fit.bse**2 + (fit.params - result.params) ** 2)
            squares = np.average(squares, axis=0, weights=np.exp(logs - np.max(logs)))
            robust_errors = pd.Series(np.sqrt(squares), X.columns)
        """)
    script.add(f"print(result.summary(alpha={inputs.alpha!r}))")
    script.add("print('Robust standard errors:', robust_errors, sep='\\n')")


def iv(script: Script, calculator: Any) -> None:
    inputs, rows = calculator.inputs, calculator.rows
    design, instruments = rows.design(inputs.x), rows.design(inputs.instruments)
    endogenous = [design.names[at] for at in calculator.suspects]
    columns = {inputs.y: script.value(inputs.y)} | script.regressors(design) | script.regressors(instruments)
    script.sort_by_time(rows)
    script.model(columns, list(design.factors | instruments.factors))
    script.add(
        f"exogenous = model[{listed([name for name in design.names if name not in endogenous])}].assign(const=1)"
    )
    script.add(f"endogenous = model[{listed(endogenous)}]")
    script.add(f"instruments = model[{listed(instruments.names)}]")
    script.add(f"result = lm.IV2SLS(model[{inputs.y!r}], exogenous, endogenous, instruments).fit(")
    script.add("    cov_type='unadjusted', debiased=True\n)\nprint(result)")


def binary(script: Script, calculator: Any) -> None:
    inputs, rows, design, outcome = calculator.inputs, calculator.rows, calculator.design, calculator.outcome
    categorical = list(design.factors)
    if inputs.y in calculator.table:
        groups = rows.groups(inputs.y)
        y = script.dummy(inputs.y, groups, groups.codes[outcome][0])
        categorical.append(inputs.y)
    else:
        y = f"({script.value(inputs.y)}).rank(method='dense') - 1"
    script.sort_by_time(rows)
    script.model({inputs.y: y} | script.regressors(design), categorical)
    sides(script, inputs.y, list(design.names))
    if inputs.link == "identity":
        script.add(f"result = sm.OLS(y, X).fit(cov_type='HC1', use_t=True)\n{SHOW}")
    else:
        script.add(f"result = sm.{inputs.link.title()}(y, X).fit()\n{SHOW}")
    # statsmodels would give a square or a product an effect of its own.
    if inputs.link != "identity" and calculator.variables.are_the_columns:
        script.add("effects = result.get_margeff()\nprint(effects.summary())")
