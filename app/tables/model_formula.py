"""A regression as `resid` and `fitted` take it: `y ~ a + b`, then `+ 0`, `; weights = w` and `; degree = 3`."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ModelFormula:
    """Each part is a term as a calculator's own inputs hold it."""

    y: str
    terms: tuple[str, ...]
    intercept: bool = True
    weights: str | None = None
    degree: int = 1

    @property
    def numbers(self) -> list[str]:
        return [self.y, *filter(None, [self.weights])]

    def spelled(self, y: str, terms: Sequence[str]) -> str:
        """With its response and terms as they must be typed inside a formula."""
        right = " + ".join([*terms, *([] if self.intercept else ["0"])]) or "1"
        weights = f"; weights = {self.weights}" if self.weights else ""
        return f"{y} ~ {right}{weights}{f'; degree = {self.degree}' if self.degree > 1 else ''}"
