"""A term as a product of powers and logarithms: the shapes that can be put into words."""

from dataclasses import dataclass, replace

from app.calculators.catalog.ols.quantities import Quantity
from app.calculators.catalog.ols.ready_columns import LOGS


@dataclass(frozen=True, slots=True)
class Factor:
    """`whole` to a power. It is `base` itself, or its logarithm."""

    whole: Quantity
    power: float = 1.0

    @property
    def is_log(self) -> bool:
        return self.whole.operation in LOGS

    @property
    def base(self) -> Quantity:
        return self.whole.operands[0] if self.is_log else self.whole

    @property
    def is_switch(self) -> bool:
        return not self.is_log and self.whole.is_dummy

    @property
    def subject(self) -> str:
        """The same for all the dummies of one category, and for all the forms of one quantity."""
        return f"{self.base.level[0]}=" if self.base.level else self.base.key


@dataclass(frozen=True, slots=True)
class Product:
    scale: float
    factors: tuple[Factor, ...] = ()

    @classmethod
    def of(cls, term: Quantity) -> "Product":
        if term.operation == "number":
            return cls(term.given)
        if term.operation in ("*", "/", "^", "sqrt", "negate"):
            first, last = cls.of(term.operands[0]), term.operands[-1]
            if term.operation == "negate":
                return replace(first, scale=-first.scale)
            if term.operation == "*":
                return first.times(cls.of(last))
            if term.operation == "/" and (last.operation == "number" or not first.factors):
                return first.times(cls.of(last).raised(-1))
            if term.operation == "sqrt":
                return first.raised(0.5)
            if term.operation == "^" and last.operation == "number":
                return first.raised(float(last.given))
        return cls(1.0, (Factor(term),))

    def times(self, other: "Product") -> "Product":
        merged: dict[str, Factor] = {}
        for each in (*self.factors, *other.factors):
            earlier = merged.get(each.whole.key)
            merged[each.whole.key] = replace(each, power=each.power + earlier.power) if earlier else each
        return Product(self.scale * other.scale, tuple(merged.values()))

    def raised(self, power: float) -> "Product":
        """A root of a square is no first power: it has lost the sign."""
        if power % 1 and (self.scale < 0 or any(each.power != 1 for each in self.factors)):
            return Product(float("nan"), tuple(replace(each, power=float("nan")) for each in self.factors))
        return Product(self.scale**power, tuple(replace(each, power=each.power * power) for each in self.factors))

    @property
    def switches(self) -> list[Factor]:
        return [each for each in self.factors if each.is_switch]

    @property
    def numeric(self) -> list[Factor]:
        return [each for each in self.factors if not each.is_switch]

    def has(self, factor: Factor) -> bool:
        return any(each.subject == factor.subject for each in self.factors)
