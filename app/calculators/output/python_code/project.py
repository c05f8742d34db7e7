"""What a project asks for beside the fit: tests of the student's own, sums, elasticities and predictions."""

from contextlib import suppress
from typing import Any

import numpy as np

from app.calculators.output.python_code.script import Script
from app.calculators.output.python_code.table_file import literal
from app.problems import Problem
from app.tables.operations import OPERATORS


def summary_of_table(script: Script, calculator: Any) -> None:
    columns = calculator.table.columns.values()
    names = [each.name for each in columns if each.kind == "number" and not each.fault]
    codes = {name: script.column(name) for name in names}
    if calculator.inputs.y:
        codes[calculator.inputs.y] = script.value(calculator.inputs.y)
        script.sort_by_time(calculator.rows)
    script.lines += ["variables = pd.DataFrame({", *(f"    {name!r}: {code}," for name, code in codes.items()), "})"]
    script.add("summary = variables.describe().T\nsummary['variance'] = variables.var(ddof=0)\nprint(summary)")


def additions(script: Script, calculator: Any, options: str) -> None:
    """After `result`, which was fitted with these options."""
    inputs = calculator.inputs
    if inputs.coefficient is not None:
        script.add(f"t_test = result.t_test((np.eye(X.shape[1])[[{calculator.tested}]], [{inputs.value!r}]))")
        script.add("print(t_test)  # two-sided")
    if inputs.restrictions:
        asked = calculator.restricted_to
        script.add(f"restrictions = result.f_test((np.array({asked.weights.tolist()}), {asked.values.tolist()}))")
        script.add("print(restrictions)")
    if inputs.chow:
        chow(script, calculator, options)
    if inputs.at:
        prediction(script, calculator)
    script.add("\n\nprint(model.describe().T)\nsums = model.assign(const=1).T @ model.assign(const=1)\nprint(sums)")
    if calculator.has_rivals() and calculator.fit.df:
        script.add("""
            t = result.params / np.sqrt(result.mse_resid * np.diag(result.normalized_cov_params))
            partial = pd.DataFrame({'r': t / np.sqrt(t**2 + result.df_resid), 'F': result.tvalues**2}).iloc[1:]
            print(partial)
        """)
    to_natural = calculator.response.to_natural
    if to_natural or not calculator.why_no_approximation_error(calculator.fit.y):
        share = f"1 - np.exp(-{natural('result.resid', to_natural)})" if to_natural else "result.resid / y"
        script.add(f"approximation_error = 100 * np.abs({share}).mean()")
        script.add("print('Mean approximation error, %:', approximation_error)")
    with suppress(Problem):
        elasticities(script, calculator)


def natural(code: str, to_natural: float) -> str:
    return code if to_natural == 1 else f"{to_natural!r} * {code}"


def chow(script: Script, calculator: Any, options: str) -> None:
    found, weights = calculator.chow_result, calculator.inputs.weights
    script.add(f"first = ({script.value(calculator.inputs.chow)}).loc[model.index] == 1")
    script.add("smaller = first if 2 * first.sum() <= len(first) else ~first")
    script.add(f"both = np.column_stack([X, X.mul(smaller, axis=0).iloc[:, {list(found.compared)}]])")
    estimator = f"sm.WLS(y, both, weights=model[{weights!r}])" if weights else "sm.OLS(y, both)"
    script.add(f"chow = {estimator}.fit({options}).f_test(np.eye(both.shape[1])[X.shape[1]:])\nprint(chow)")


def prediction(script: Script, calculator: Any) -> None:
    row = [1.0] * calculator.inputs.intercept + calculator.expanded(calculator.new_row[None])[0].tolist()
    script.add(f"""
        point = result.t_test({row})
        value, error = point.effect.item(), point.sd.item()
        critical = stats.t.isf({calculator.inputs.alpha!r} / 2, point.df_denom) * np.array([0, -1, 1])
        prediction = {{
            'mean': value + critical * error,
            'new': value + critical * np.sqrt(error**2 + result.scale),
        }}
        print(prediction)
    """)
    if (to_natural := calculator.response.to_natural) and calculator.inputs.weights:
        script.add(f"original = {{'median': np.exp({to_natural!r} * prediction['mean'])}}\nprint(original)")
    elif to_natural:
        script.add(f"""
            c = {to_natural!r}  # makes the logarithm natural
            s2 = c**2 * result.scale
            cox = np.sqrt((c * error)**2 + s2**2 / (2 * result.df_resid))
            original = {{
                'median': np.exp(c * prediction['mean']),
                'mean': np.exp(c * value + s2 / 2 + critical * cox),
                'new': np.exp(c * prediction['new']),
            }}
            print(original)
        """)


def elasticities(script: Script, calculator: Any) -> None:
    if not (found := calculator.elasticities_at_means):
        return
    means = (f"    {literal(each.key)}: {mean_of(script, calculator, each)}," for each in calculator.model_variables)
    script.lines += ["", "means = {", *means, "}"]
    fitted = f"np.dot(result.params, [{', '.join(map(term_code, calculator.terms))}])"
    to_natural = calculator.response.to_natural
    ratio = natural("change", to_natural) if to_natural else "change / fitted(means)"
    script.lines += ["def fitted(v):", f"    return {fitted}"]
    script.add(f"""
        def elasticity(name, step=1e-20):  # an imaginary step gives the derivative with no rounding
            change = fitted(means | {{name: means[name] * complex(1, step)}}).imag / step
            return {ratio}
    """)
    names = ", ".join(literal(each.variable.key) for each in found)
    script.lines += [f"elasticities = {{name: elasticity(name) for name in [{names}]}}", "print(elasticities)"]


def mean_of(script: Script, calculator: Any, variable: Any) -> str:
    """A variable that the steps have replaced is no longer in `data`, and gets its number."""
    if variable in calculator.terms:
        return f"X.iloc[:, {calculator.terms.index(variable)}].mean()"
    if variable.level:
        name, code = variable.level
        return f"{script.dummy(name, calculator.design.factors[name], code)}.loc[model.index].mean()"
    return f"{script.series(variable.source)}.loc[model.index].mean()" if variable.source else repr(variable.mean)


def term_code(term: Any) -> str:
    operands = [term_code(each) for each in term.operands]
    if term.operation == "number":
        return f"({float(term.given)!r})" if np.signbit(term.given) else repr(float(term.given)).removesuffix(".0")
    if term.operation in OPERATORS:
        return f"({operands[0]} {term.operation.replace('^', '**')} {operands[1]})"
    if term.operation == "negate":
        return f"(-{operands[0]})"
    return f"np.{term.operation}({operands[0]})" if operands else f"v[{literal(term.key)}]"
