"""The order and the rank condition, equation by equation."""

from app.calculators.catalog.system.model import SystemBase, why_not
from app.calculators.catalog.system.notation import joined, named, structural, with_symbols
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, section
from app.stats.simultaneous import Identification, Kind, Status
from app.text import Text

EQUATION = Text("Equation", context="short")
STATUSES: dict[Status, Text] = {
    "exact": Text("exactly identified"),
    "over": Text("overidentified"),
    "fails-order": Text("not identified"),
    "fails-rank": Text("not identified"),
}
KINDS: dict[Kind, Text] = {
    "independent": Text("No equation has an endogenous regressor, so OLS suits each of them."),
    "recursive": Text(
        "The system is recursive: no variable acts back on its causes. If the errors of different equations are "
        "uncorrelated, every equation is identified and OLS is consistent. The conditions here do not assume that."
    ),
    "simultaneous": Text("The endogenous variables are determined jointly, so OLS is in general inconsistent."),
}


class Conditions(SystemBase):
    def roles(self) -> Blocks:
        specification, count = self.specification, self.specification.endogenous
        roles = Text("Endogenous: @endogenous. Predetermined: @predetermined.")
        others = self.names[count:] or Text("only the intercept")
        yield Note(roles(endogenous=self.names[:count], predetermined=others))
        if specification.unwritten:
            note = Text(
                "The system is incomplete: it has fewer equations (@equations) than endogenous variables (@count). "
                "The equations that are not written out are taken to hold every variable."
            )
            yield Note(note(equations=len(specification.equations), count=count))

    @section(Text("Identification: the order condition"))
    def order(self) -> Blocks:
        specification, found = self.specification, self.identified
        relations = [
            r"D+1" + ("<" if each.surplus < 0 else ">" if each.surplus else "=") + "H" for each in found.values()
        ]
        if not self.has_data():
            note = Text("Only identification is checked, which needs no data. To estimate, bring a table with: @names.")
            yield Note(note(names=self.unknown_names))
        yield Grid(
            Col(EQUATION, list(found)),
            Col(Text("Endog. $H$"), [each.endogenous for each in found.values()]),
            Col(Text("Left out $D$"), [len(each.instruments) for each in found.values()]),
            Col(Text("Order"), [Tex(relation) for relation in relations]),
        )
        yield Note(
            Text(
                "$H$ counts the endogenous variables in the equation, its left side included, and $D$ the system's "
                r"predetermined variables that it leaves out. $D+1\ge H$ is necessary; the rank condition settles it."
            )
        )
        yield from self.roles()
        if self.unknown_names and self.has_data():
            note = Text("Not in the table, and taken just as variables' names: @names.")
            yield Note(note(names=self.unknown_names))
        for number, each in found.items():
            passes = Text("Both conditions hold: it is @status.")(status=STATUSES[each.status])
            verdict = self.about(number, passes if each.holds else why_not(each))
            yield Conclusion(verdict, tone="good" if each.holds else "bad")
        if len(found) < len(specification.equations):
            yield Note(Text("An identity has nothing to estimate, but its variables count."))
        yield Note(KINDS[specification.kind])
        if any(term.looks_back for term in self.terms[1]):
            yield Note(Text("A lag of an endogenous variable is predetermined only if errors are not autocorrelated."))
        yield Data(
            kind=specification.kind,
            endogenous=self.names[: specification.endogenous],
            predetermined=self.names[specification.endogenous :],
            identification=[self.findings(number) for number in range(1, len(specification.equations) + 1)],
        )

    def findings(self, number: int) -> dict[str, object]:
        if not (found := self.identified.get(number)):
            return {"status": "identity"}
        counts = {"endogenous": found.endogenous, "excluded": len(found.instruments)}
        return {"status": found.status, **counts, "rank": len(found.basis), "needed_rank": found.needed_rank}

    @section(Text("Identification: the rank condition"))
    def rank(self) -> Blocks:
        specification = self.specification
        for number, equation in enumerate(specification.equations, 1):
            variables = [named(self.names[at]) for at in equation.right]
            if equation.known is None:
                symbols = [structural(specification, number, at) for at in (None, *equation.right)]
                left = Tex(r"(@number)\quad@left")(number=number, left=named(self.names[equation.left]))
                yield Step(None, left, with_symbols(symbols, variables, rf"\varepsilon_{{{number}}}"))
            else:
                yield Note(Text("(@number) The identity @text")(number=number, text=self.statements[number - 1].text))
        yield Note(
            Text(
                "Move every term to the right. For each equation, take the variables that it leaves out, and their "
                "coefficients in the other equations. That matrix needs a rank of $G-1=@needed$, where $G$ is the "
                "number of endogenous variables."
            )(needed=specification.endogenous - 1)
        )
        if specification.unwritten:
            yield Note(Text("A star is any coefficient of an equation that is not written out."))
        for number, found in self.identified.items():
            yield from self.rank_working(number, found)

    def rank_working(self, number: int, found: Identification) -> Blocks:
        written = len(self.specification.equations)
        others = [other for other in range(1, written + self.specification.unwritten + 1) if other != number]
        if others and found.absent:
            yield Grid(
                Col(EQUATION, others),
                *(Col(self.names[at], [self.entry(other, at) for other in others]) for at in found.absent),
                title=self.heading(number),
            )
        rank = len(found.basis)
        if rank < found.needed_rank:
            verdict = Text("The rank is @rank, less than @needed: the condition fails.")
            yield Conclusion(self.about(number, verdict(rank=rank, needed=found.needed_rank)), tone="bad")
            return
        if 1 <= rank <= 2:
            rows = [joined([self.entry(other, at) for at in found.basis], "&") for other in others]
            minor = Tex(r"\det\begin{pmatrix}@rows\end{pmatrix}")(rows=joined(rows, r"\\ "))
            yield Step(None, minor, r"\ne0")
        verdict = Text("The rank is @rank: the determinant of the columns for @names is not identically zero.")
        alone = Text("There is no other equation to tell it from.")
        remark = verdict(rank=rank, names=[self.names[at] for at in found.basis]) if rank else alone
        yield Conclusion(self.about(number, remark), tone="good")

    def entry(self, number: int, variable: int) -> Tex | float:
        if number > len(self.specification.equations):
            return Tex(r"\ast")
        equation = self.specification.equations[number - 1]
        if variable not in equation.right:
            return -1 if variable == equation.left else 0
        return equation.known[variable] if equation.known else Tex(structural(self.specification, number, variable))
