"""Separation: some combination of the regressors is never wrong about the outcome, so no estimate is finite."""

from collections.abc import Sequence

import numpy as np

from app.problems import Problem
from app.stats.arrays import Mask, Matrix
from app.stats.least_squares import Name
from app.stats.ols import with_intercept
from app.text import Text

TOLERANCE = 1e-7
ROWS_PER_ROUND = 200
COMBINATION = Text("a combination of the regressors")


class Separation(Problem):
    wording = Text(
        "Separation: @what has all the ones on one side of a threshold and all the zeros on the other, ties aside. "
        "The likelihood keeps rising as the curve steepens into a step, so no finite estimate exists. "
        "Remove such a regressor, merge rare categories or add observations."
    )


def refuse_separation(x: Matrix, outcome: Mask, names: Sequence[Name]) -> None:
    ones, zeros = x[outcome], x[~outcome]
    alone = (ones.min(axis=0) >= zeros.max(axis=0)) | (zeros.min(axis=0) >= ones.max(axis=0))
    if alone.any():
        raise Separation(what=Text("“@name”")(name=names[int(alone.argmax())]))
    if is_separated(x, outcome):
        raise Separation(what=COMBINATION)


def is_separated(x: Matrix, outcome: Mask) -> bool:
    """Is there a direction that gives no row a negative margin and some row a positive one? A linear programme."""
    from scipy.optimize import linprog

    # Medians and rows of unit length keep an outlier from pushing the other rows below the solver's tolerance.
    centred = x - np.median(x, axis=0)
    rows = with_intercept(centred / [np.median(np.abs(column[column != 0])) for column in centred.T])
    rows *= (np.where(outcome, 1.0, -1.0) / np.linalg.norm(rows, axis=1))[:, None]
    # Few of the constraints ever bind, so each round adds only the worst broken ones.
    active = np.zeros(len(rows), bool)
    while True:
        direction = linprog(-rows.sum(axis=0), -rows[active], np.zeros(active.sum()), bounds=(-1, 1)).x
        if direction is None:
            return False
        margins = rows @ direction
        broken = np.flatnonzero((margins < -TOLERANCE) & ~active)
        if not broken.size:
            return bool(margins.max() > 100 * TOLERANCE)
        active[broken[np.argsort(margins[broken])[:ROWS_PER_ROUND]]] = True
