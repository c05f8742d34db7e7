"""Parameters, hyperparameters, and the search for the latter."""

import math
from typing import ClassVar

import numpy as np

from app.calculators.common.learning import (
    MSE,
    POWER_DEMAND,
    TRAINING,
    Examples,
    Learner,
    LearningInputs,
    curve,
    folds_slider,
    test_share_slider,
)
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Limits,
    Note,
    Step,
    Tex,
    Value,
    Values,
    once,
    section,
    slider,
)
from app.charts import Axis, Band, Bars, Cells, Chart, Color, Line, Points, Rule
from app.stats.arrays import Matrix, Vector
from app.stats.tuning import Trials, fit_polynomial_ridge, grid_trials, random_trials, validation_errors
from app.stats.validation import Split, hold_out
from app.text import Text

DEGREES = np.arange(1, 11)
LOG_LAMBDAS = np.linspace(-5, 3, 49)
LAMBDAS = 10**LOG_LAMBDAS
LARGEST_BUDGET = 64
SEARCHES = 400
GOOD_SHARE = 0.05
GRID, RANDOM = Text("grid"), Text("random")
SEARCH_COLORS: tuple[Color, Color] = ("ink", 1)
CV_ERROR = Text("Cross-validated MSE")
DEGREE = Text("Degree")


class TuningInputs(LearningInputs):
    budget: int = slider(9, Text("Budget, trials"), 1, LARGEST_BUDGET)
    lambda_: float = slider(1, Text(r"Penalty $\lambda$"), 1e-5, 1e3, log=True)
    degree: int = slider(5, Text("Polynomial degree"), 1, 10)
    folds: int = folds_slider(10)
    test_share: float = test_share_slider()


class Tuning(Learner[TuningInputs]):
    """Tunes ridge regression on the powers of each standardised feature, with no cross products. Its two
    hyperparameters are the degree, from 1 to 10, and λ, at 49 values from 10⁻⁵ to 10³ evenly spaced on a log scale.
    A random `test_share` of the rows is set aside first, and trials are scored by cross-validation on the rest.
    Of dated rows the latest are set aside, and the folds run in time order.
    Grid search takes the largest square grid within `budget`, with nodes at the centres of equal tiles; random
    search draws `budget` points uniformly. Its typical result is a simulation of 400 searches of the same surface.
    """

    name = "tuning"
    title = Text("Hyperparameter search")
    summary = Text("Grid search against random search, over the surface of the validation error.")
    example: ClassVar = POWER_DEMAND
    outline = ("search", "by-budget", "validation-curve", "parameters")
    opens = ("search", "by-budget")
    controls = ("budget", "seed")
    leads_to = ("validation", "regularization")
    limits = Limits(rows=3_000, columns=8)
    fewest_rows = 15

    @once
    def parts(self) -> tuple[Examples, Examples]:
        return self.train_and_test(self.inputs.test_share)

    @once
    def folds(self) -> list[Split]:
        return self.splitter.within(self.parts[0].y.size).folds(self.inputs.folds, self.rng("folds"))

    def cross_validated(self, degree: int, lambdas: Vector) -> Vector:
        return validation_errors(self.parts[0].x, self.parts[0].y, degree, lambdas, self.folds)

    @once
    def surface(self) -> Matrix:
        return np.array([self.cross_validated(degree, LAMBDAS) for degree in DEGREES.tolist()])

    @once
    def random_searches(self) -> Trials:
        return random_trials(self.surface.shape, LARGEST_BUDGET, SEARCHES, self.rng("search"))

    @section(Text("Grid and random trials"))
    def search(self) -> Blocks:
        surface, budget, (train, test) = self.surface, self.inputs.budget, self.parts
        rows, columns = self.random_searches
        searches = {"grid": grid_trials(surface.shape, budget), "random": (rows[:budget, 0], columns[:budget, 0])}
        winners = []
        for tried_rows, tried_columns in searches.values():
            lowest = surface[tried_rows, tried_columns].argmin()
            winners.append((tried_rows[lowest], tried_columns[lowest]))
        # Ranks spread the shades evenly: a few wild polynomials would otherwise take the whole scale.
        ranks = np.searchsorted(np.sort(surface, axis=None), surface) / surface.size
        half_step = (LOG_LAMBDAS[1] - LOG_LAMBDAS[0]) / 2
        edges = 10 ** np.append(LOG_LAMBDAS - half_step, LOG_LAMBDAS[-1] + half_step)
        yield Chart(
            Text("The bluer the map, the lower the error"),
            Axis(Text("Penalty λ"), log=True),
            Axis(DEGREE, whole=True),
            Cells((1 - ranks) ** 2, x_edges=edges, y_edges=np.append(DEGREES - 0.5, DEGREES[-1] + 0.5)),
            *(
                Points(LAMBDAS[column], DEGREES[row], color=color, bold=True, label=label)
                for (row, column), color, label in zip(searches.values(), SEARCH_COLORS, (GRID, RANDOM), strict=True)
            ),
            height=220,
        )
        yield Values(
            Value("grid.error", Text("Grid's best"), surface[winners[0]], digits=3),
            Value("random.error", Text("Random best"), surface[winners[1]], digits=3),
            Value("least_error", Text("True minimum"), surface.min(), digits=3),
        )
        found = {}
        for (key, trials), (row, column) in zip(searches.items(), winners, strict=True):
            model = fit_polynomial_ridge(train.x, train.y, DEGREES[row], LAMBDAS[column])
            error = test.error(model.predict(test.x)[0])
            found[key] = {
                "trials": trials[0].size,
                "degree": DEGREES[row],
                "lambda": LAMBDAS[column],
                "test_error": error,
            }
        titles: dict[str, Text | Tex] = {
            "trials": Text("Trials"),
            "degree": DEGREE,
            "lambda": Tex(r"\lambda"),
            "test_error": Text("Test MSE", context="short"),
        }
        yield Grid(
            Col(Text("Search"), [GRID, RANDOM]),
            *(Col(title, [result[key] for result in found.values()], digits=3) for key, title in titles.items()),
        )
        yield Data(**found, surface=surface)
        yield Conclusion(
            Text(
                "A search sees only its own trials, never the whole map. It picks by validation error; the test rows "
                "score its winner once, afterwards."
            )
        )

    @section(Text("Best score against budget"))
    def by_budget(self) -> Blocks:
        surface, budget, budgets = self.surface, self.inputs.budget, np.arange(1, LARGEST_BUDGET + 1)
        best_random = np.minimum.accumulate(surface[self.random_searches], axis=0)
        best_grid = np.array([surface[grid_trials(surface.shape, trials)].min() for trials in budgets.tolist()])
        low, median, high = np.quantile(best_random, [0.1, 0.5, 0.9], axis=1)
        least, top = surface.min(), max(high[5], best_grid[3:].max())
        yield Chart(
            Text("The least error found"),
            Axis(Text("Budget, trials"), whole=True),
            Axis(CV_ERROR, (least - 0.1 * (top - least), top + 0.1 * (top - least))),
            Band(budgets, low, high, color=1, faint=True, label=Text("80% of random searches")),
            Rule(x=budget),
            Line(budgets, median, color=1, bold=True, label=Text("their median")),
            Line(budgets, best_grid, steps=True, color="ink", label=GRID),
            height=200,
        )
        chance = 1 - (1 - GOOD_SHARE) ** budget
        wins = np.mean(best_random[budget - 1] < best_grid[budget - 1])
        yield Values(
            Value(None, Text("Grid"), best_grid[budget - 1], digits=3),
            Value("random.median_error", Text("Random, median"), median[budget - 1], digits=3),
            Value("random.win_share", Text("Random wins"), wins, True, 2),
        )
        yield Step(
            Text("The chance of a good trial"),
            "1-(1-q)^N",
            "1-(1-@q)^@budget",
            chance,
            q=GOOD_SHARE,
            budget=budget,
            meaning=Text("The probability that some random trial lands in the best 5% of the map."),
        )
        note = Text(
            "A simulation of @count random searches. This budget allows a grid of @side × @side. A finer grid does "
            "not contain a coarser one, so it can do worse."
        )
        yield Note(note(count=SEARCHES, side=math.isqrt(budget)))
        yield Data(grid={"by_budget": best_grid}, random={"median_by_budget": median, "good_trial_chance": chance})

    @section(Text("Error against one hyperparameter"), takes=("lambda", "degree"))
    def validation_curve(self) -> Blocks:
        train, degree, own = self.parts[0], self.inputs.degree, self.inputs.lambda_
        lambdas = np.append(LAMBDAS, own)
        held_out = self.cross_validated(degree, lambdas)
        training = train.error(fit_polynomial_ridge(train.x, train.y, degree, lambdas).predict(train.x))
        best = int(held_out[:-1].argmin())
        # An unpenalised polynomial can err a thousandfold, which would flatten the rest of the picture.
        top = min(held_out.max(), max(2 * held_out[-2], held_out[-1]))
        yield Chart(
            Text("Error against λ at degree @degree")(degree=degree),
            Axis(Text("Penalty λ"), log=True),
            Axis(MSE, (0, 1.05 * top or None)),
            Rule(x=own),
            Line(LAMBDAS, training[:-1], label=TRAINING),
            Line(LAMBDAS, held_out[:-1], color=1, bold=True, label=Text("cross-validation")),
            Points(LAMBDAS[best], held_out[best], color=1, bold=True),
            height=210,
        )
        yield Values(
            Value("training_error", Text("Training"), training[-1], digits=3),
            Value(
                "validation_error", Text("Validation", context="as opposed to the test sample"), held_out[-1], digits=3
            ),
            Value("best_lambda", Text(r"Best $\lambda$"), LAMBDAS[best], digits=2),
        )
        yield Data(least_curve_error=held_out[best])
        yield Conclusion(
            Text(r"Training error always favours the smallest $\lambda$, so only held-out rows can choose it.")
        )

    @section(Text("Parameters and hyperparameters"), takes=("lambda", "degree"))
    def parameters(self) -> Blocks:
        degree, penalty = self.inputs.degree, self.inputs.lambda_
        halves = self.examples.parted(hold_out(self.examples.y.size, 0.5, self.rng("halves")))
        models = [fit_polynomial_ridge(half.x, half.y, degree, penalty) for half in halves]
        weights = [model.path.standardised[0] for model in models]
        names = [Text("first half of the data"), Text("second half")]
        numbers = np.arange(weights[0].size) + 2  # β₁ is the intercept
        yield Chart(
            Text("Same λ, other data, other weights"),
            Axis(Text("Weight index j"), whole=True),
            Text("Fitted weight β"),
            Rule(y=0, dashed=False),
            *(Bars(numbers + 0.38 * at - 0.19, weights[at], 0.36, color=at, label=names[at]) for at in (0, 1)),
            height=180,
        )
        yield Grid(
            Col(Text("Half"), [1, 2]),
            Col(Tex(r"\lambda"), [penalty] * 2, digits=3),
            Col(DEGREE, [degree] * 2),
            *(
                Col(Tex(rf"\widehat\beta_{j + 2}"), [own[j] for own in weights], digits=3)
                for j in range(min(numbers.size, 2))
            ),
        )
        if self.has_one_feature:
            lines = [curve(half, models[at].predict, color=at, label=names[at]) for at, half in enumerate(halves)]
            yield self.examples.scatter(Text("The two fitted curves"), *lines)
        yield Data(weights_by_half=weights)
        yield Conclusion(
            Text(
                r"The rows are halved at random. You set $\lambda$ and the degree, so they are the same for both "
                "halves; training found the weights of the standardised powers, so they differ."
            )
        )
