"""The range and the ticks of an axis."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from app.charts.chart import Axis
from app.locale import Language
from app.text import format_number, say


@dataclass(frozen=True, slots=True)
class Ruler:
    low: float
    high: float
    ticks: list[tuple[float, str]]


def measure(axis: Axis, extents: list[ArrayLike], padding: float, language: Language) -> Ruler:
    values = np.concatenate([np.asarray(extent, float).ravel() for extent in extents] or [np.empty(0)])
    values = values[(values > (1e-300 if axis.log else -1e300)) & (values < 1e300)]
    if axis.categories is not None:
        count = len(axis.categories)
        shown = range(0, count, 1 + count // 60)
        ticks = [(float(position), say(axis.categories[position], language)) for position in shown]
        return Ruler(values.min(initial=-0.5), values.max(initial=count - 0.5), ticks)
    least, most = (float(values.min()), float(values.max())) if values.size else (1.0, 1.0)
    low, high = _padded(math.log10(least), math.log10(most), padding) if axis.log else _padded(least, most, padding)
    if axis.log:
        low, high = 10 ** max(low, -320), 10 ** min(high, 305)
    elif least == 0 < most and not axis.whole:
        low = 0.0
    fixed_low, fixed_high = axis.limits
    wanted = (low if fixed_low is None else float(fixed_low), high if fixed_high is None else float(fixed_high))
    if -1e300 < wanted[0] < wanted[1] < 1e300 and (wanted[0] > 0 or not axis.log):
        low, high = wanted
    positions = _log_ticks(low, high) if axis.log else _ticks(low, high, axis.whole)
    return Ruler(low, high, [(at, _caption(at, axis, low, high, language)) for at in positions])


def _padded(low: float, high: float, padding: float) -> tuple[float, float]:
    flat = high - low <= max(abs(high) * 1e-13, 1e-290)
    margin = max(abs(high) / 10, 0.5) if flat else (high - low) * padding
    return low - margin, high + margin


def _ticks(low: float, high: float, whole: bool) -> list[float]:
    rough = (high - low) / 6.5
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    step = max(step, 1) if whole else step
    return [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    factors = (1, 2, 5) if len(decades) <= 3 else (1,)
    ticks = [factor * 10.0**decade for decade in decades[:: 1 + len(decades) // 9] for factor in factors]
    inside = [tick for tick in ticks if low <= tick * (1 + 1e-9) and tick <= high * (1 + 1e-9)]
    return inside if len(inside) > 1 else _ticks(low, high, whole=False)


def _caption(value: float, axis: Axis, low: float, high: float, language: Language) -> str:
    if axis.percent:
        return format_number(100 * value, language) + "%"
    if axis.whole and abs(value) < 1e5:
        return f"{value:.0f}".replace("-", "−")
    digits = 3 + max(0, math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))))
    return format_number(value, language, digits)
