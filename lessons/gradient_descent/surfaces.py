"""Costs to walk down. Each takes θ, or many at once as columns, and returns the height and the gradient."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.base import Array


@dataclass(frozen=True)
class Surface:
    """`ceiling` is the greatest height worth drawing."""

    function: Callable[[Array], tuple[Any, Array]]
    latex: str
    start: tuple[float, ...]
    ceiling: float = np.inf

    @property
    def spread(self) -> Array:
        """Starts from all sides."""
        corners = [[-3.8, 2.6], [3.6, 2.8], [-0.6, -2.8], [1.0, -0.4], [-2.2, -0.2]]
        return np.array(corners)[:, : len(self.start)]

    def has_minimum_near(self, theta: Array) -> bool:
        """Whether level ground at θ is a minimum: all ground a short walk away along each axis is higher."""
        walks = 0.75 * np.vstack([np.eye(len(theta)), -np.eye(len(theta))])
        return bool((self.function((theta + walks).T)[0] > self.function(theta)[0]).all())


def parabola(theta: Array) -> tuple[Any, Array]:
    return 3 * theta[0] ** 2, 6 * theta


def steep_parabola(theta: Array) -> tuple[Any, Array]:
    return 9 * theta[0] ** 2, 18 * theta


def shelf(theta: Array) -> tuple[Any, Array]:
    return theta[0] ** 4 / 8 - theta[0] ** 3 / 3, theta**3 / 2 - theta**2


def ripples(theta: Array) -> tuple[Any, Array]:
    return theta[0] ** 2 / 4 + np.sin(3 * theta[0]), theta / 2 + 3 * np.cos(3 * theta)


def bowl(theta: Array) -> tuple[Any, Array]:
    x, y = theta
    return 1.5 * x**2 + 3 * y**2, np.array([3 * x, 6 * y])


def valley(theta: Array) -> tuple[Any, Array]:
    x, y = theta
    return 0.15 * x**2 + 9 * y**2, np.array([0.3 * x, 18 * y])


def saddle(theta: Array) -> tuple[Any, Array]:
    x, y = theta
    return x**2 / 2 - y**2 + y**4 / 8, np.array([x, y**3 / 2 - 2 * y])


def hollows(theta: Array) -> tuple[Any, Array]:
    x, y = theta
    height = (x**2 - 6) ** 2 / 16 + (y**2 - 3) ** 2 / 4 + x / 4 + y / 3
    return height, np.array([x * (x**2 - 6) / 4 + 1 / 4, y * (y**2 - 3) + 1 / 3])


SURFACES = {
    ("bowl", 1): Surface(parabola, r"3\theta^2", (-3.0,)),
    ("valley", 1): Surface(steep_parabola, r"9\theta^2", (-3.0,)),
    ("saddle", 1): Surface(shelf, r"\theta^4 / 8 - \theta^3 / 3", (-2.0,), ceiling=8),
    ("minima", 1): Surface(ripples, r"\theta^2 / 4 + \sin(3\theta)", (3.0,)),
    ("bowl", 2): Surface(bowl, r"1.5\theta_1^2 + 3\theta_2^2", (-4.0, 2.6)),
    ("valley", 2): Surface(valley, r"0.15\theta_1^2 + 9\theta_2^2", (-4.2, 1.6)),
    ("saddle", 2): Surface(saddle, r"\theta_1^2 / 2 - \theta_2^2 + \theta_2^4 / 8", (-4.0, 0.05)),
    ("minima", 2): Surface(
        hollows, r"(\theta_1^2 - 6)^2 / 16 + (\theta_2^2 - 3)^2 / 4 + \theta_1 / 4 + \theta_2 / 3", (0.4, 2.9)
    ),
}
