"""The problems that many methods share. One particular to a method is declared beside it."""

from app.problems import Problem
from app.text import Text


class TooFewRows(Problem):
    wording = Text("Too few observations: this needs at least @needed, and there are @found.")


class ConstantColumn(Problem):
    wording = Text("“@column” has the same value in every row, so the result is undefined.")


class ExactDependence(Problem):
    wording = Text(
        "These columns are linearly dependent: @columns. Their effects cannot be told apart; remove one of them."
    )


class NotPositive(Problem):
    wording = Text("“@column” must be positive here, but it takes the value @value.")


class NoConvergence(Problem):
    wording = Text("The search for the estimates did not converge in @steps steps, so there is no result to trust.")
