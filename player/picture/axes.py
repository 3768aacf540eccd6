"""Where an axis puts values and ticks, by the rules that Plotly follows on the screen."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..layers import Array
from .pen import Box

FAR = 1e5  # Pixels. A diverging line is cut off here.
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
Ticks = list[tuple[float, str]]


def ends(axis: Any) -> tuple[float, float]:
    """The range, in powers of ten on a logarithmic axis."""
    low, high = map(math.log10 if axis.log else float, axis.range)
    return (low, high) if low != high else (low - max(1, abs(low)), high + max(1, abs(high)))


def share(axis: Any, values: ArrayLike) -> Array:
    """How far along the axis each value lies, from 0 to 1."""
    low, high = ends(axis)
    values = np.asarray(values, dtype=float)
    with np.errstate(all="ignore"):
        return np.clip(((np.log10(values) if axis.log else values) - low) / (high - low), -FAR, FAR)


@dataclass(frozen=True)
class Frame:
    """Turns a plot's units into pixels."""

    across: Any
    up: Any
    box: Box

    def x(self, values: ArrayLike) -> Array:
        return np.clip(self.box.left + share(self.across, values) * self.box.width, -FAR, FAR)

    def y(self, values: ArrayLike) -> Array:
        return np.clip(self.box.bottom - share(self.up, values) * self.box.height, -FAR, FAR)


def ticks(axis: Any, most: float) -> Ticks:
    """At most about `most` values, each with its label."""
    low, high = sorted(ends(axis))
    if axis.ticks is not None:
        found = [(value, str(name)) for value, name in axis.ticks]
    elif axis.log:
        found = _powers(low, high, 7 if high - low > 1.5 else most)
    else:
        found = _evenly(low, high, 1 if axis.whole and high - low < 9 else _round_up((high - low) / most))
    return [tick for tick in found if -1e-4 <= share(axis, tick[0]) <= 1 + 1e-4]


def _round_up(rough: float) -> float:
    base = 10.0 ** math.floor(math.log10(rough))
    return base * next((step for step in (2, 5) if rough / base < step), 10)


def _evenly(low: float, high: float, step: float) -> Ticks:
    values = [count * step for count in range(math.floor(low / step), math.ceil(high / step) + 1)]
    power = math.floor(math.log10(max(abs(low), abs(high))) + 0.01)
    power = power if abs(power) > 5 else 0
    decimals = max(0, power - math.floor(math.log10(step) + 0.01))
    return [(value, _label(value, power, decimals)) for value in values]


def _label(value: float, power: int, decimals: int) -> str:
    digits = value / 10.0**power
    words = f"{digits:{',' * (abs(digits) >= 1e4)}.{decimals}f}".replace("-", "−")
    words = words.rstrip("0").rstrip(".") if decimals else words
    return f"{words}×10{str(power).translate(RAISED)}" if power and value else words


def _powers(low: float, high: float, most: float) -> Ticks:
    rough = (high - low) / most
    if high - low < 1:
        return _evenly(10**low, 10**high, _round_up((10**high - 10**low) / (1.5 * most)))
    step = math.ceil(rough)
    powers = range(step * math.floor(low / step), min(math.ceil(high), 308) + 1, step)
    raised = max(abs(low), abs(high)) > 5
    found = [
        (10.0**p, f"10{str(p).translate(RAISED)}" if raised and p not in (0, 1) else _label(10.0**p, 0, max(0, -p)))
        for p in powers
    ]
    between = () if rough > 0.7 else (2, 5) if rough > 0.3 else range(2, 10)
    return found + [(digit * 10.0**p, str(digit) * (high - low <= 1.5)) for p in powers for digit in between]
