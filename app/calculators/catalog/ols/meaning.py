"""A sentence for each coefficient. A term of any other shape is said to have no reading by itself."""

import math

import numpy as np

from app.calculators.catalog.ols.factors import Factor, Product
from app.calculators.catalog.ols.phrases import amount, equals, name_of, per_cent, points
from app.calculators.catalog.ols.quantities import Quantity, slopes_of
from app.calculators.catalog.ols.ready_columns import LOGS
from app.calculators.catalog.ols.surface import Surface
from app.calculators.framework import Blocks, Conclusion, Note, Tex, once, section
from app.problems import if_defined
from app.stats.arrays import Vector
from app.stats.restrictions import restrict
from app.text import Text, rounded, verbatim

MOST_IN_SUMMARY = 8
ONE_PERCENT = math.log(1.01)
LARGEST_EXPONENT = 20
MOST_NAMED_DUMMIES = 5
HIGHER = Text("@name is @amount higher")
BY_ITSELF = Text("The coefficient of “@term” has no simple reading by itself.")


def joined(*sentences: Text | None) -> Text:
    slots = {f"s{at}": each for at, each in enumerate(sentences) if each}
    return verbatim(" ".join(f"@{name}" for name in slots))(**slots)


def unit_step(quantity: Quantity) -> float:
    """1, unless that is more than the data span."""
    if quantity.kind == "growth":
        return 0.01
    span = float(np.ptp(quantity.values))
    return 10.0 ** math.floor(math.log10(span)) if 0 < span < 1 else 1.0


class Meaning(Surface):
    @once
    def products(self) -> list[Product]:
        return [Product.of(term) for term in self.terms]

    def meaning(self, column: int) -> Text:
        product, sentence = self.products[column], None
        switches, numeric = product.switches, product.numeric
        if column not in self.slopes:
            sentence = self.of_intercept()
        elif numeric and not switches and len({each.subject for each in numeric}) == 1:
            sentence = self.of_quantity(column, numeric[0])
        elif product.scale == 1 and not any(self.rivals(each) for each in product.factors):
            if len(product.factors) == 1:
                sentence = self.of_group(column, switches[0])
            elif len(product.factors) == 2 and all(each.power == 1 for each in numeric):
                sentence = self.of_interaction(column, *numeric, *switches)
        return joined(sentence or BY_ITSELF(term=self.fit.names[column]), self.doubt(column))

    def doubt(self, column: int) -> Text | None:
        p_value = if_defined(lambda: self.fit.p_values[column])
        if p_value is None or not p_value >= self.inputs.alpha:
            return None
        words = Text("The coefficient of “@term” is not significant (p = @p): the data do not rule out zero.")
        if column not in self.slopes:
            words = Text("The intercept is not significant (p = @p): the data do not rule out zero.")
        return words(term=self.fit.names[column], p=rounded(p_value, 2))

    def rivals(self, factor: Factor) -> list[Factor]:
        """Factors that cannot stay fixed while this one moves. A condition on a number only adds a jump to it."""

        def is_jump(one: Factor, other: Factor) -> bool:
            is_condition = one.is_switch and one.base.kind == "other" and not one.base.operands
            return is_condition and (not other.is_switch or not (self.partners(one) or self.partners(other)))

        tied = [each for product in self.products for each in product.factors if factor.base.is_tied_to(each.base)]
        return [each for each in tied if not is_jump(factor, each) and not is_jump(each, factor)]

    def partners(self, factor: Factor) -> list[Factor]:
        """What it is multiplied by in any term."""
        others = (each for product in self.products if product.has(factor) for each in product.factors)
        return list({(each.subject, each.is_log): each for each in others if each.subject != factor.subject}.values())

    def switched_off(self, factor: Factor) -> Text:
        if level := factor.base.level:
            return equals(factor.base, self.design.factors[level[0]].labels[0])
        return equals(factor.base, int(factor.is_log))

    def set_of(self, switch: Factor) -> list[Quantity]:
        return self.dummy_sets.get(switch.base.key, [switch.base])

    def has_no_base(self, switch: Factor) -> bool:
        """Whether its set of ready dummies covers every row, which leaves no group to compare with."""
        return len(dummies := self.set_of(switch)) > 1 and bool(np.all(sum(each.values for each in dummies)))

    def base_group(self, switch: Factor) -> Text:
        """A ready dummy is compared with the rows that have no dummy of its set, not with all the rest."""
        *others, last = self.set_of(switch)
        if not others:
            return self.switched_off(switch)
        names: list[Text | str] = [name_of(each) for each in others[:MOST_NAMED_DUMMIES]]
        names += ["…"] * (len(others) > MOST_NAMED_DUMMIES) + [equals(last, 0)]
        slots = {f"n{at}": each for at, each in enumerate(names)}
        return verbatim(" = ".join(f"@{name}" for name in slots))(**slots)

    def has_own_intercept(self, switch: Factor) -> bool:
        if level := switch.base.level:
            return len(self.category_columns.get(level[0], ())) == len(self.design.factors[level[0]].keys)
        dummies = self.set_of(switch)
        is_split = len(dummies) > 1 and bool(np.all(sum(each.values for each in dummies) == 1))
        return is_split and all(each in self.terms for each in dummies)

    def switched_on(self, factor: Factor) -> Text:
        level = factor.base.level
        return equals(factor.base, self.design.factors[level[0]].labels[level[1]] if level else 1)

    def can_vanish(self, partners: list[Factor]) -> bool:
        is_distinct = len({each.subject for each in partners}) == len(partners)
        subjects = {each.subject for each in partners}
        powers = (each.power for product in self.products for each in product.factors if each.subject in subjects)
        return is_distinct and all(power > 0 for power in powers)

    def effect(self, change: float, is_rough: bool = False) -> Text | None:
        """What this change in the model's y is for the response in its own units."""
        response = self.response
        name, size = name_of(response.base), amount(response.base, abs(change)) if math.isfinite(change) else None
        if response.to_natural:
            exponent = change * response.to_natural
            size = per_cent(abs(100 * math.expm1(exponent))) if abs(exponent) < LARGEST_EXPONENT else None
        elif response.base.is_dummy:
            name, size = Text("the probability of @event")(event=equals(response.base, 1)), points(abs(100 * change))
        if size is None:
            return None
        if is_rough and change < 0:
            words = Text("@name is on average about @amount lower")
        elif is_rough:
            words = Text("@name is on average about @amount higher")
        else:
            words = (
                Text("@name is on average @amount lower") if change < 0 else Text("@name is on average @amount higher")
            )
        return words(name=name, amount=size)

    def where(self, cause: Text, effect: Text | None, given: list[Text]) -> Text | None:
        if given:
            cause = Text("@cause (given @conditions)")(cause=cause, conditions=given)
        if len({each.subject for product in self.products for each in product.factors}) > 1:
            return effect and Text("Where @cause, @effect, other things equal.")(cause=cause, effect=effect)
        return effect and Text("Where @cause, @effect.")(cause=cause, effect=effect)

    def of_intercept(self) -> Text:
        x = self.fit.regressors
        if (x.min(axis=0) > 0).any() or (x.max(axis=0) < 0).any():
            return Text("The intercept belongs to a point outside the data, and has no meaning of its own.")
        words = Text("The intercept is the fitted “@y” where all the regressors are zero.")
        return words(y=self.table.worded(self.inputs.y))

    def of_group(self, column: int, switch: Factor) -> Text | None:
        partners, level = self.partners(switch), switch.base.level
        effect, than = self.effect(self.fit.coefficients[column]), Text("@effect than where @base")
        if self.has_own_intercept(switch):
            words = Text("With no common intercept, this is the intercept where @group.")
            return words(group=self.switched_on(switch))
        if level and self.inputs.coding == "effects":
            if partners:
                return None
            than = Text("@effect than the unweighted mean of all the categories")
        if not effect or not self.can_vanish(partners) or self.has_no_base(switch):
            return None
        compared = than(effect=effect, base=self.base_group(switch))
        return self.where(self.switched_on(switch), compared, [self.switched_off(each) for each in partners])

    def along_line(self, factor: Factor, slope: float, given: list[Text]) -> Text | None:
        """`slope` is per unit of the factor as a whole."""
        if factor.is_log:
            step, size = ONE_PERCENT / LOGS[factor.whole.operation], per_cent(1)
        else:
            step = unit_step(factor.base)
            size = amount(factor.base, step)
        sentence = self.where(HIGHER(name=name_of(factor.base), amount=size), self.effect(slope * step), given)
        if sentence and factor.is_log and (to_natural := self.response.to_natural):
            elasticity = slope * to_natural / LOGS[factor.whole.operation]
            return joined(sentence, Text("The elasticity is @elasticity.")(elasticity=elasticity))
        return sentence

    def own_terms(self, factor: Factor) -> list[int]:
        return [at for at in self.slopes if {each.subject for each in self.products[at].factors} == {factor.subject}]

    def is_straight(self, factor: Factor) -> bool:
        """Whether its terms, but for interactions, are just this one, to the first power."""
        own = [each for at in self.own_terms(factor) for each in self.products[at].factors]
        return [(each.whole.key, each.power) for each in own] == [(factor.whole.key, 1)] and not self.rivals(factor)

    def of_quantity(self, column: int, factor: Factor) -> Text | None:
        partners, along, own = self.partners(factor), factor.base, self.own_terms(factor)
        if self.is_straight(factor) and self.can_vanish(partners):
            slope = self.fit.coefficients[column] * self.products[column].scale
            return self.along_line(factor, slope, [self.switched_off(each) for each in partners])
        if self.rivals(factor):
            if len(along.variables) > 1:
                return None
            (along,) = along.variables.values()
            own = [at for at in self.slopes if list(self.terms[at].variables) == [along.key]]
        if along.is_dummy or not all(map(self.moves_alone, along.variables.values())):
            return None
        in_logs = all(each.is_log for at in own for each in self.products[at].factors)
        sentences = [self.at_the_mean(along, in_logs)] if column == own[0] else []
        if column == own[-1]:
            sentences.append(self.turning_point(along, in_logs))
        if not any(sentences):
            words = Text("“@term” is one of the terms of a curve in @name, and is read only together with the others.")
            return words(term=self.fit.names[column], name=name_of(along))
        keys = set(along.variables)
        interacts = any(keys < set(term.variables) for term in self.terms)
        return joined(*sentences, Text("Other variables are taken at their means.") if interacts else None)

    def at_the_mean(self, along: Quantity, in_logs: bool) -> Text | None:
        weights = slopes_of(self.terms, along, along.mean)
        step = along.mean / 100 if in_logs else unit_step(along)
        cause = Text("@name is @amount above its mean (@mean)")(
            name=name_of(along), amount=per_cent(1) if in_logs else amount(along, step), mean=along.mean
        )
        sentence = self.where(cause, self.effect(step * float(weights @ self.fit.coefficients), is_rough=True), [])
        if sentence and np.count_nonzero(weights) > 1 and (p_value := self.p_of_sum(weights)) >= self.inputs.alpha:
            doubt = Text("The slope at the mean is not significant (p = @p).")
            return joined(sentence, doubt(p=rounded(p_value, 2)))
        return sentence

    def p_of_sum(self, weights: Vector) -> float:
        found = if_defined(lambda: restrict(self.fit, weights[None], np.zeros(1)))
        return found.test.p_value if found else math.nan

    def turning_point(self, along: Quantity, in_logs: bool) -> Text | None:
        """Only of a parabola, which is told by its slope being a straight line."""
        low, high = along.values.min(), along.values.max()
        places = np.geomspace(low, high, 5) if in_logs else np.linspace(low, high, 5)
        slopes = np.array([slopes_of(self.terms, along, x) @ self.fit.coefficients for x in places])
        slopes *= places if in_logs else 1
        rise = slopes[-1] - slopes[0]
        if not (np.abs(np.diff(slopes, 2)).max() < 1e-7 * abs(rise) and abs(rise) > 1e-9 * np.abs(slopes).max()):
            return None
        share = -slopes[0] / rise
        if not 0 < share < 1:
            if slopes.sum() > 0:
                words = Text("The curve in @name does not turn within the data: it rises throughout.")
            else:
                words = Text("The curve in @name does not turn within the data: it falls throughout.")
            return words(name=name_of(along))
        turn = low * (high / low) ** share if in_logs else low + share * (high - low)
        if rise < 0:
            words = Text("The fitted curve rises to a maximum at @point, and then falls.")
        else:
            words = Text("The fitted curve falls to a minimum at @point, and then rises.")
        return words(point=equals(along, turn))

    def of_interaction(self, column: int, first: Factor, second: Factor) -> Text | None:
        """A numeric factor comes first."""
        shared = [each for each in self.products if each.has(first) and each.has(second)]
        forms = {(each.subject, each.is_log, each.power) for product in shared for each in product.factors}
        if len(forms) > 2 or self.has_no_base(first) or self.has_no_base(second):
            return None
        b = self.fit.coefficients[column]
        if first.is_switch:
            words = Text("The gap in “@y” between @on and @off differs by @b where @group from what it is where @base.")
            return words(
                y=self.table.worded(self.inputs.y),
                on=self.switched_on(first),
                off=self.base_group(first),
                b=b,
                group=self.switched_on(second),
                base=self.base_group(second),
            )
        slope = Text("the slope on @name is @b lower") if b < 0 else Text("the slope on @name is @b higher")
        slope = slope(name=name_of(first.whole), b=abs(b))
        if second.is_switch:
            cause = self.switched_on(second)
            slope = Text("@effect than where @base")(effect=slope, base=self.base_group(second))
        else:
            cause = HIGHER(name=name_of(second.whole), amount=amount(second.whole, 1))
        return joined(
            Text("Where @cause, @effect.")(cause=cause, effect=slope), self.with_main_term(column, first, second)
        )

    def with_main_term(self, column: int, first: Factor, second: Factor) -> Text | None:
        """The slope in the group, or at the other variable's mean."""
        if not self.is_straight(first) or len(self.partners(first)) > 1:
            return None
        (main,) = self.own_terms(first)
        level = 1.0 if second.is_switch else second.whole.mean
        slope = self.fit.coefficients[main] * self.products[main].scale + level * self.fit.coefficients[column]
        at_mean = Text("the mean, @point")(point=equals(second.whole, level))
        return self.along_line(first, slope, [self.switched_on(second) if second.is_switch else at_mean])

    def meanings_of(self, columns: range) -> Blocks:
        for column in columns:
            estimate = Tex("@symbol=@b")(symbol=self.estimate_symbol(column), b=self.fit.coefficients[column])
            yield Conclusion(verbatim("@estimate. @words")(estimate=estimate, words=self.sentences[column]))
        if self.fit.intercept:
            yield Note(self.sentences[0])
        association = Text("These are associations in the data, which alone do not show cause and effect.")
        exact = Text(r"Percentages are exact: a change of $d$ in $\ln y$ is $100(e^d-1)$ per cent.")
        yield Note(joined(association, exact if self.response.to_natural else None))

    @once
    def sentences(self) -> list[Text]:
        return [self.meaning(column) for column in range(self.fit.k)]

    def has_many_terms(self) -> bool:
        return self.design.matrix.shape[1] * self.inputs.degree > MOST_IN_SUMMARY

    @section(Text("Every coefficient in words"), when=has_many_terms)
    def meanings(self) -> Blocks:
        yield from self.meanings_of(self.slopes)
