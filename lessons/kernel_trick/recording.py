"""The SVM in a lifted space, and the order in which the film shows it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from algorithms.base import Array
from algorithms.kernels import PARABOLOID, SADDLE, FeatureMap, gaussian, quadratic
from algorithms.svm import SVC, SVCModel, SVCStep
from datasets import Dataset, Scaler, fit_scaler

from ..kit import Settings, Tick, configure, frames, thin
from ..separating import require_two_classes

RISE, FALL, UPDATES, BUMPS = 10, 8, 14, 24  # The most frames that each phase takes.
POWERS = 100  # Of each feature, in the part of the RBF kernel's map that is written out.


class Shot(NamedTuple):
    """`draft` is the model on show (−1 for the straight line), and `pose` the rows' position, as in `space.poses`."""

    phase: Literal["flat", "rise", "train", "add", "cut", "fall", "trick"]
    draft: int
    pose: int
    fallen: float = 0


@dataclass(frozen=True)
class Run:
    """A draft is the model after an SMO update or, for a landscape, with only some of its terms added."""

    lift: str
    phi: FeatureMap
    algorithm: SVC
    scaler: Scaler
    line: SVCModel  # The SVM with no lift.
    steps: list[SVCStep]

    @property
    def model(self) -> SVCModel:
        return self.steps[-1].model

    @property
    def is_landscape(self) -> bool:
        """Whether the lifted space has too many axes to draw, so that only the height along w is shown."""
        return self.lift in ("quadratic", "rbf")

    @cached_property
    def terms(self) -> Array:
        """The last model's weights: on each support vector's bump, or on each coordinate of φ."""
        return self.model.dual_coef_[0] if self.lift == "rbf" else self.model.coef_[0].round(10)

    @cached_property
    def order(self) -> Array:
        """Bumps are added largest first, the two classes in turn."""
        if self.lift != "rbf":
            return np.arange(len(self.terms))
        by_size = np.argsort(-np.abs(self.terms), kind="stable")
        up = self.terms[by_size] > 0
        return by_size[np.argsort(np.where(up, up.cumsum(), (~up).cumsum() + 0.5))]

    @cached_property
    def added(self) -> Array:
        """How many terms each draft of a landscape has."""
        return frames(len(self.terms), BUMPS) + 1

    @cached_property
    def weights(self) -> Array:
        """(drafts, terms)."""
        if self.is_landscape:
            return self.terms * (np.argsort(self.order) < self.added[:, None])
        return np.array([step.model.coef_[0] for step in self.steps])

    @cached_property
    def biases(self) -> Array:
        return np.resize([step.model.intercept_[0] for step in self.steps], len(self.weights))

    def heights(self, Z: Array) -> Array:
        """(drafts, rows) values of w·φ(z), for scaled rows."""
        if self.lift == "rbf":
            return self.model.kernel.weighted_sum(self.model.support_vectors_, self.weights.T, Z).T
        return self.weights @ self.phi.lift(Z).T

    def decisions(self, Z: Array) -> Array:
        """f for each draft, and last for the straight line."""
        return np.vstack([self.heights(Z) + self.biases[:, None], self.line.decision_function(Z)])

    @cached_property
    def shots(self) -> list[Shot]:
        last = len(self.weights) - 1
        if self.is_landscape:
            story = [Shot("train", -1, 0), *(Shot("add", draft, draft + 1) for draft in range(last + 1))]
        else:
            story = [Shot("rise", -1, pose) for pose in range(1, RISE + 1)]
            story += [Shot("train", draft, RISE) for draft in range(last + 1)]
        pose = story[-1].pose
        count = 1 if self.lift == "quadratic" else FALL  # Its few steps play slowly, and one is long enough.
        fall = [Shot("fall", last, pose, (frame / count) ** 2) for frame in range(1, count + 1)]
        return [Shot("flat", -1, 0), *story, Shot("cut", last, pose), *fall, Shot("trick", last, pose, 1)]


def two_by_two(data: Dataset, settings: Settings) -> Dataset:
    """The data on its plotted columns alone, with class 1 as the chosen class and 0 as any other."""
    columns = list(data.plotted[:2])
    return replace(
        data,
        X=data.X[:, columns],
        y=np.where(data.y == int(settings.get("positive", 1)), 1, 0),
        features=tuple(data.features[j] for j in columns),
        plotted=tuple(range(len(columns))),
        categories={new: data.categories[old] for new, old in enumerate(columns) if old in data.categories},
    )


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    data, lift = two_by_two(data, settings), settings["lift"]
    require_two_classes(data.y_train)
    if len(data.features) == 1 and lift in ("saddle", "cone"):
        lift = "paraboloid"
    phi = {
        "paraboloid": PARABOLOID,
        "saddle": SADDLE,
        "cone": quadratic(0),
        "quadratic": quadratic(settings["coef0"]),
        "rbf": gaussian(settings["gamma"], POWERS),
    }[lift]
    scaler = fit_scaler(data.X_train)
    Z = scaler.transform(data.X_train)
    algorithm = configure(SVC, settings, kernel="rbf" if lift == "rbf" else "linear")
    training = algorithm.steps(Z if lift == "rbf" else phi.lift(Z), data.y_train)
    steps = thin(training, tick, algorithm.max_iter, most=UPDATES + 1)[1:]  # At α = 0 there is no plane yet.
    line = SVC(kernel="linear", tol=0.01, max_iter=5 * len(Z)).fit(Z, data.y_train)
    run = Run(lift, phi, algorithm, scaler, line, steps)
    return replace(run, steps=steps[-1:]) if run.is_landscape else run
