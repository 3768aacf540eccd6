"""Kernels, and the feature maps φ behind them: k(a, b) = φ(a)·φ(b), computed without ever building φ."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from .base import Array, require, squared_distances

KERNELS = ("linear", "poly", "rbf", "sigmoid")
BLOCK = 100_000  # kernel values held at once


@dataclass(frozen=True)
class Kernel:
    """linear: a·b;  poly: (γ a·b + c)^d;  rbf: exp(−γ ‖a − b‖²);  sigmoid: tanh(γ a·b + c)."""

    name: str
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __post_init__(self) -> None:
        require(self.name in KERNELS, f"kernel must be one of {', '.join(KERNELS)}.")
        require(0 <= self.gamma < np.inf, "gamma must be a finite number, at least 0.")
        require(isinstance(self.degree, Integral) and self.degree >= 0, "degree must be a whole number, at least 0.")
        require(np.isfinite(self.coef0), "coef0 must be a finite number.")

    def __call__(self, A: Array, B: Array) -> Array:
        """The Gram matrix: k(a, b) for each row a of A and each row b of B."""
        if self.name == "rbf":
            exponents = squared_distances(A, B)
            exponents *= -self.gamma
            return np.exp(exponents, out=exponents)
        return self._of_dot_products(A @ B.T)

    def column(self, A: Array, b: Array) -> Array:
        """k(a, b) for each row a, with one b."""
        if self.name == "rbf":
            gaps = A - b
            return np.exp(-self.gamma * np.einsum("ij,ij->i", gaps, gaps))
        return self._of_dot_products(A.dot(b))

    def _of_dot_products(self, dots: Array) -> Array:
        if self.name == "linear":
            return dots
        shifted = self.gamma * dots + self.coef0
        return np.tanh(shifted) if self.name == "sigmoid" else _power(shifted, self.degree)

    def diagonal(self, A: Array) -> Array:
        """k(a, a) for each row."""
        return np.ones(len(A)) if self.name == "rbf" else self._of_dot_products(np.square(A).sum(axis=1))

    def weighted_sum(self, centres: Array, weights: Array, X: Array) -> Array:
        """Σ weightᵢ k(centreᵢ, x) for each row x. `weights` may hold a column for each of several sums."""
        if self.name == "linear" or not len(centres):
            return X @ (centres.T @ weights)
        rows = max(64, BLOCK // len(centres))
        return np.concatenate([self(X[at : at + rows], centres) @ weights for at in range(0, len(X), rows)])

    def weighted_sum_on_grid(self, centres: Array, weights: Array, grid: Array) -> Array:
        """The same sum over a rectangular (height, width, features) grid of points.

        On such a grid ‖p − centre‖² is a part that depends on p's column plus a part that depends on its row. So a
        Gaussian is the product of two one-dimensional ones: height + width exponentials, not height × width.
        """
        if self.name != "rbf" or not len(centres):
            return self.weighted_sum(centres, weights, grid.reshape(-1, grid.shape[2])).reshape(grid.shape[:2])
        across, down = squared_distances(grid[0], centres), squared_distances(grid[:, 0], centres)
        nearest = down.min(axis=0)  # measured from each centre's nearest grid row, neither factor can overflow
        across, down = np.maximum(across - down[0] + nearest, 0), down - nearest
        return (np.exp(-self.gamma * down) * weights) @ np.exp(-self.gamma * across).T


def _power(base: Array, degree: int) -> Array:
    """base ** degree by multiplying, which NumPy does many times faster for negative numbers."""
    product = np.ones_like(base)
    for _ in range(degree):
        product *= base
    return product


def gaussian_width(gamma: float) -> float:
    """The σ for which exp(−γ r²) is the Gaussian exp(−r² / 2σ²): γ = 1 / (2σ²)."""
    return (2 * gamma) ** -0.5


@dataclass(frozen=True)
class FeatureMap:
    """An explicit φ, from rows to longer rows, and the shortcut to the Gram matrix of its images."""

    lift: Callable[[Array], Array]
    kernel: Callable[[Array, Array], Array]


def with_height(height: Callable[[Array], Array]) -> FeatureMap:
    """φ(x) = (x, h(x)), whose kernel is a·b + h(a) h(b)."""
    return FeatureMap(
        lift=lambda X: np.column_stack([X, height(X)]),
        kernel=lambda A, B: A @ B.T + np.outer(height(A), height(B)),
    )


# Often called the polynomial kernel's map, which it is not: its kernel is a·b + ‖a‖² ‖b‖².
PARABOLOID = with_height(lambda X: np.square(X).sum(axis=1))
SADDLE = with_height(lambda X: X.prod(axis=1))


def quadratic(coef0: float) -> FeatureMap:
    """The map that does give (a·b + c)². In the plane: (x₁², √2 x₁x₂, x₂², √(2c) x₁, √(2c) x₂, c).

    With c = 0 only the first three coordinates are left.
    """
    require(coef0 >= 0, "(a·b + c)² is a dot product of real vectors only if c is at least 0.")

    def lift(X: Array) -> Array:
        i, j = np.triu_indices(X.shape[1])
        products = X[:, i] * X[:, j] * np.where(i == j, 1, np.sqrt(2))
        return np.column_stack([products, np.sqrt(2 * coef0) * X, np.full(len(X), coef0)]) if coef0 else products

    return FeatureMap(lift, Kernel("poly", degree=2, coef0=coef0))


def gaussian(gamma: float, powers: int) -> FeatureMap:
    """The start of the RBF kernel's map, which never ends: its dot products approach k as `powers` grows.

    By Taylor's series, one feature has the coordinates exp(−γx²) √((2γ)ⁿ / n!) xⁿ. Several have all their products.
    """

    def lift(X: Array) -> Array:
        lifted = np.ones((len(X), 1))
        for x in X.T:
            factors = np.column_stack([np.exp(-gamma * x**2), np.outer(x, np.sqrt(2 * gamma / np.arange(1, powers)))])
            lifted = (lifted[:, :, None] * factors.cumprod(axis=1)[:, None]).reshape(len(X), -1)
        return lifted

    return FeatureMap(lift, Kernel("rbf", gamma))
