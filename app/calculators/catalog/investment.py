"""Investment planning by dynamic programming."""

from typing import ClassVar

import numpy as np

from app.calculators.framework import (
    Blocks,
    Calculator,
    Col,
    Conclusion,
    Data,
    Grid,
    Limits,
    Note,
    Step,
    TableInputs,
    Tex,
    Topic,
    Value,
    Values,
    column,
    once,
    section,
    slider,
    terms,
)
from app.charts import Axis, Band, Bars, Chart, Labels, Line, Points, Rule
from app.stats.investment import Market, Plan, plan_investment
from app.stats.moments import require_rows
from app.text import Text

MOST_YEARS = 50
YEAR = Text("Year")
ALL, NOTHING = Text("all"), Text("nothing")


class InvestmentInputs(TableInputs):
    capital: float = slider(100, Text("Capital $C$"), 10, 1000, 10, typed=(1e-6, 1e15))
    years: int = slider(4, Text("Years $n$"), 1, 12, typed=(1, MOST_YEARS))
    shift: float = slider(0, Text("Add to every return"), -0.2, 0.2, 0.01, typed=(-1, 1))
    probability: str = column(Text("Probability $p_k$"))
    rate: str = column(Text("Rate of return $r_k$"), help=Text("0.3 is 30%."))
    year: str | None = column(YEAR, required=False, accepts="time", help=Text("Leave empty if all years are alike."))


class Investment(Calculator[InvestmentInputs]):
    """Each row of the table is one market condition: its `probability` and its `rate` of return, as a fraction. With a
    `year` column the conditions differ by year, and those of the last listed year hold for any later ones. Years are
    independent, money left uninvested earns nothing, and the aim is the expected final sum. When the mean return is
    exactly zero, the plan keeps the money.
    """

    name = "investment"
    topic = Topic.PLANNING
    title = Text("Investment planning")
    summary = Text("Bellman's backward recursion and the best plan, year by year.")
    example: ClassVar = {"data": "market.csv", "probability": "probability", "rate": "rate", "year": "year"}
    outline = ("plan", "recursion", "risk")
    opens = ("plan", "recursion")
    controls = ("capital", "years", "shift")
    limits = Limits(rows=1000, work=Text("Up to 50 years."))

    @once
    def markets(self) -> list[Market]:
        inputs = self.inputs
        rows = self.sample(numbers=[inputs.probability, inputs.rate], groups=[inputs.year] if inputs.year else [])
        probabilities, rates = rows.vector(inputs.probability), rows.vector(inputs.rate) + inputs.shift
        require_rows(rates, 1)
        codes = rows.groups(inputs.year).codes if inputs.year else np.zeros(len(rows), int)
        listed = [Market(probabilities[codes == code], rates[codes == code]) for code in np.unique(codes)]
        if inputs.year and len(listed) < inputs.years:
            note = Text("Years after year @last repeat its conditions.")
            self.notes.append(note(last=len(listed)))
        if rates.max() > 1:
            note = Text("A return of @rate means @percent%.")
            self.notes.append(note(rate=rates.max(), percent=100 * rates.max()))
        return [listed[min(year, len(listed) - 1)] for year in range(inputs.years)]

    @once
    def plan(self) -> Plan:
        return plan_investment(self.inputs.capital, self.markets)

    @section(Text("The best plan"))
    def plan_section(self) -> Blocks:
        plan, capital = self.plan, self.inputs.capital
        years, decisions = np.arange(1, self.inputs.years + 1), [ALL if invest else NOTHING for invest in plan.invest]
        yield Chart(
            Text("The sign of the mean return decides"),
            Axis(YEAR, whole=True),
            Axis(Text("Mean return"), percent=True),
            Bars(years[plan.invest], plan.mean_returns[plan.invest], label=Text("invest all")),
            Bars(years[~plan.invest], plan.mean_returns[~plan.invest], color=1, label=Text("stay out")),
            Rule(y=0, dashed=False),
            height=170,
        )
        yield Grid(
            Col(YEAR, years),
            Col(Tex(r"\overline r_i"), plan.mean_returns, key="mean_returns"),
            Col(Text("Invest"), decisions),
            Col(Tex("f_i(x)"), [Tex(r"@a\,x")(a=multiplier) for multiplier in plan.multipliers[:-1]]),
            Col(Tex("Ex_{i+1}"), plan.expected[1:]),
            most_rows=MOST_YEARS,
        )
        yield Data(invest=plan.invest, multipliers=plan.multipliers, expected=plan.expected, value=plan.expected[-1])
        verdict = Text(r"The expected final sum is $f_1(C)=@a\cdot@capital=@value$.")
        yield Conclusion(verdict(a=plan.multipliers[0], capital=capital, value=plan.expected[-1]))

    @section(Text("The backward recursion"))
    def recursion(self) -> Blocks:
        plan = self.plan
        yield Step(Text("After the last year"), "f_{@end}(x)", "x", end=self.inputs.years + 1)
        for year, market in reversed(list(enumerate(self.markets, 1))):
            mean = plan.mean_returns[year - 1]
            yield Step(
                Text("Year @year")(year=year),
                Tex(r"\overline r_{@year}")(year=year),
                terms(r"@p\cdot@r", p=market.probabilities, r=np.round(market.returns, 12)),
                mean,
            )
            invest = Text("It rises with $y$, so $y=x$: invest all.")
            keep = Text("It does not rise with $y$, so $y=0$: stay out.")
            yield Step(
                None,
                Tex("f_{@year}(x)")(year=year),
                Tex(r"\max_{0\le y\le x}@later\,(x+@mean\,y)")(later=plan.multipliers[year], mean=mean),
                Tex(r"@now\,x")(now=plan.multipliers[year - 1]),
                meaning=invest if plan.invest[year - 1] else keep,
            )

    @section(Text("What the average hides"))
    def risk(self) -> Blocks:
        plan, years = self.plan, np.arange(self.inputs.years + 1)
        yield Chart(
            Text("Capital under the best plan"),
            Axis(Text("Years passed"), whole=True),
            Text("Capital"),
            Band(years, plan.worst, plan.best, label=Text("worst to best")),
            Line(years, plan.expected, bold=True, label=Text("expected")),
            Points(years, plan.expected),
            Labels(years[-1:], plan.expected[-1:], plan.expected[-1:].tolist()),
        )
        yield Values(
            Value("worst", Text("At worst"), plan.worst[-1]),
            Value(None, Text("On average"), plan.expected[-1]),
            Value("best", Text("At best"), plan.best[-1]),
        )
        yield Note(Text("The plan maximises the mean and ignores the spread: this investor is risk-neutral."))
