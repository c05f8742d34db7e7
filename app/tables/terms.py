"""Expressions about a table, which also know its words, its dates and the numbers of its rows."""

import re
from collections.abc import Iterable
from dataclasses import replace

from app.problems import OverLimit, Problem
from app.tables.expression import LONGEST, NUMBER, Expression, Parser, column_named
from app.tables.model_formula import ModelFormula
from app.tables.operations import COMPARISONS, CONDITIONS
from app.tables.problems import BadExpression, UnknownColumn, quote
from app.text import Text

YEAR_DIGITS = 4
MODELS = ("resid", "fitted")
LONGEST_WITH_MODEL = 2000
MOST_OPERATIONS = 250
HIGHEST_DEGREE = 20
MODEL_OPTION = re.compile(r"(?i)(?:weights|degree)\s*=")
IN_QUOTES = re.compile(r"""«[^«»]*(?:«[^«»]*»[^«»]*)*»|["“”„][^"“”„]*["“”]|['‘’][^'‘’]*['‘’]""")
BARE_WORDS = re.compile(r"(?i)(?:(?!\s(?:and|or|и|или)(?!\w))(?:[^(),;=!<>≠≤≥⩽⩾&|`\"«“„]|(?<=\d),(?=\d+\s*%)))+")
AFTER_A_SIDE = ("", "~", ")", ",", ";", "and", "or", *COMPARISONS)


def parse_term(text: str, names: Iterable[str]) -> Expression:
    """An expression that must be about the table: `2014` or `2024-02-01` is a column's name, not arithmetic."""
    known = list(names)
    expression = parse_value(text, known)
    if not is_about_table(expression):
        raise UnknownColumn.among(text, known)
    return expression


def is_about_table(expression: Expression) -> bool:
    return any(part.operation in ("name", "row") for part in expression.walk())


def formula_text(formula: ModelFormula, names: Iterable[str]) -> str:
    """What to put in the brackets of `resid`, so that it reads back as the same model."""
    known = list(names)

    def spelled(term: str) -> str:
        expression = parse_term(term, known)
        if expression.operation == "name":
            return expression.name if expression.name.isidentifier() or "`" in term else f"`{expression.name}`"
        return f"({term})" if expression.operation in ("+", "-", "negate", *CONDITIONS) else term

    return formula.spelled(spelled(formula.y), [spelled(term) for term in formula.terms])


def parse_value(text: str, names: list[str]) -> Expression:
    """As a term, but it may be a constant."""
    if name := column_named(text, names, any_case=True):
        return Expression(name, "name", name=name)
    expression = TermParser(text.strip(), names, allow_unknown=False).whole()
    for part in expression.walk():
        if part.operation == "number" and len(part.text) >= YEAR_DIGITS and part.text in names:
            reason = Text("@number is also a column; write `@number` for the column, or @number.0 for the number")
            raise BadExpression(text=quote(text), reason=reason(number=part.text))
    return expression


class TermParser(Parser):
    """A "word" keeps what was typed as its `name`. Only the column beside it can tell what it means."""

    functions = (*Parser.functions, *MODELS)

    def __init__(self, text: str, names: list[str], allow_unknown: bool) -> None:
        self.longest = LONGEST_WITH_MODEL if "~" in text else LONGEST
        super().__init__(text, names, allow_unknown)
        self.operations = 0

    def node(self, start: int, operation: str, *operands: Expression, number: float = 0.0) -> Expression:
        """A model may be long because it is a list. A tree of that length would be too deep."""
        self.operations += 1
        if len(self.text) > LONGEST and self.operations > MOST_OPERATIONS:
            raise OverLimit(what=Text("Operations in an expression"), found=self.operations, limit=MOST_OPERATIONS)
        return super().node(start, operation, *operands, number=number)

    def call(self, start: int, word: str) -> Expression:
        if word.lower() not in MODELS:
            return super().call(start, word)
        y = self.enclosed(comma_is_decimal=True)
        if not self.accept("~"):
            raise self.fault(Text("write a model as @function(y ~ a + b)")(function=word))
        terms, intercept = self.regressors()
        weights, degree = None, 1
        while self.accept(";", ","):
            if not (option := self.take(MODEL_OPTION).lower()):
                raise self.fault(Text("regressors are joined by +; after ; come only weights = … and degree = …"))
            if option.startswith("weights"):
                weights = self.enclosed(comma_is_decimal=True)
            elif not (typed := self.take(NUMBER)).isdigit() or not 1 <= (degree := int(typed)) <= HIGHEST_DEGREE:
                raise self.fault(Text("a degree is a whole number from 1 to @most")(most=HIGHEST_DEGREE))
        self.close()
        texts = tuple(dict.fromkeys(term.text for term in terms))
        formula = ModelFormula(y.text, texts, intercept, weights.text if weights else None, degree)
        return replace(self.node(start, word.lower(), y, *terms, *filter(None, [weights])), value=formula)

    def regressors(self) -> tuple[list[Expression], bool]:
        """As in R, `+ 0` or `- 1` leaves the intercept out."""
        terms, intercept, sign = [], True, self.accept("-") or "+"
        while sign:
            term = self.product()
            if (sign, term.text) in (("+", "0"), ("-", "1"), ("+", "1")) and term.operation == "number":
                intercept = (sign, term.text) == ("+", "1") and intercept
            elif sign == "-":
                raise self.fault(Text("in a model, put a difference in brackets: y ~ (a - b)"))
            else:
                terms.append(term)
            sign = self.accept("+", "-")
        return terms, intercept

    def atom(self) -> Expression:
        if self.column_here() is None and (quoted := self.take(IN_QUOTES)):
            return Expression(quoted, "word", name=quoted[1:-1].strip())
        return super().atom()

    def variable(self, typed: str) -> Expression:
        if typed.lower() == "row" and column_named(typed, self.names, any_case=True) is None:
            return Expression(typed, "row")
        return super().variable(typed)

    def compared(self, left: Expression | None) -> Expression:
        """`South West` and `2015Q1` need no quotes when they are compared with a column."""
        self.peek()
        start, state = self.at, (self.depth, self.comma_is_decimal)
        try:
            side = self.sum()
            if self.sign_here() in AFTER_A_SIDE:
                return side
            fault: Problem = self.unexpected()
        except (BadExpression, UnknownColumn) as problem:
            fault = problem
        self.at, (self.depth, self.comma_is_decimal) = start, state
        words = self.take(BARE_WORDS).strip()
        is_beside_column = left.operation == "name" if left else words[:1].isdigit() and self.sign_here() in COMPARISONS
        if not (words and is_beside_column and self.sign_here() in AFTER_A_SIDE):
            raise fault
        return Expression(words, "word", name=words, value=fault.with_traceback(None))
