"""The data that comes with the app: seeded generators, and the tables bundled with scikit-learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd

from . import generators
from .table import Kind, Message, Roles, Table


@dataclass(frozen=True, eq=False)
class Builtin:
    title: Message
    make: Callable[..., pd.DataFrame]  # takes (n_samples, noise, seed) if `generated`, else nothing
    kind: Kind
    target: str | None
    features: tuple[str, ...] = ()  # the ones to plot, best first; the rest are guessed
    generated: bool = False

    @classmethod
    def from_rows(
        cls,
        title: Message,
        columns: Sequence[str],
        rows: Sequence[Sequence[object]],
        kind: Kind = "classes",
        features: tuple[str, ...] = (),
    ) -> Self:
        """A literal table. Its last column is the target, unless `kind` is "none". None is a gap."""
        target = None if kind == "none" else columns[-1]
        return cls(title, lambda: pd.DataFrame(list(rows), columns=list(columns)), kind, target, features)

    def load(self, n_samples: int = 300, noise: float = 0.2, seed: int = 0) -> Table:
        return _load(self, n_samples, noise, seed) if self.generated else _load(self)


@lru_cache(maxsize=64)
def _load(builtin: Builtin, *settings: float) -> Table:
    """The same settings give the same Table, and so the same key in other caches."""
    frame = pd.DataFrame({name: _typed(column) for name, column in builtin.make(*settings).items()})
    return Table(frame, builtin.title, roles=Roles(builtin.target, builtin.kind, builtin.features))


def _typed(column: pd.Series) -> pd.Series | pd.Categorical:
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float)
    # Levels keep the order in which they first appear, as books list them.
    return pd.Categorical(column, categories=column.dropna().unique())


def _generated(title: Message, generator: Callable[..., generators.Sample], kind: Kind = "classes") -> Builtin:
    target = "class" if kind == "classes" else "y"

    def make(n_samples: int, noise: float, seed: int) -> pd.DataFrame:
        X, y = generator(np.random.default_rng(seed), n_samples, noise)
        features = {"x": X} if X.ndim == 1 else {"x1": X[:, 0], "x2": X[:, 1]}
        return pd.DataFrame({**features, target: np.array(["A", "B", "C"])[y] if kind == "classes" else y})

    one_feature = generator in (generators.line, generators.curve, generators.line_outliers)
    return Builtin(title, make, kind, target, ("x",) if one_feature else ("x1", "x2"), generated=True)


def _bundled(title: Message, name: str, kind: Kind, target: str, features: tuple[str, ...], **options: bool) -> Builtin:
    def make() -> pd.DataFrame:
        import sklearn.datasets  # slow to import, and most visits never need it

        bunch = getattr(sklearn.datasets, f"load_{name}")(**options)
        y = bunch.target_names.astype(str)[bunch.target] if kind == "classes" else bunch.target
        return pd.DataFrame(bunch.data, columns=[str(name) for name in bunch.feature_names]).assign(**{target: y})

    return Builtin(title, make, kind, target, features)


BUILTINS: dict[str, Builtin] = {
    "line": _generated(Message("Line"), generators.line, "numbers"),
    "curve": _generated(Message("Curve"), generators.curve, "numbers"),
    "line_outliers": _generated(Message("Line with outliers"), generators.line_outliers, "numbers"),
    "plane": _generated(Message("Plane"), generators.plane, "numbers"),
    "hills": _generated(Message("Hills"), generators.hills, "numbers"),
    "blobs": _generated(Message("Three blobs"), generators.blobs),
    "two_blobs": _generated(Message("Two blobs"), generators.two_blobs),
    "moons": _generated(Message("Moons"), generators.moons),
    "circles": _generated(Message("Circles"), generators.circles),
    "xor": _generated(Message("XOR"), generators.xor),
    "spiral": _generated(Message("Spiral"), generators.spiral),
    "diagonal": _generated(Message("Diagonal"), generators.diagonal),
    "stretched": _generated(Message("Stretched clusters"), generators.stretched),
    "uneven": _generated(Message("Uneven clusters"), generators.uneven),
    "unscaled": _generated(Message("Unscaled columns"), generators.unscaled),
    "iris": _bundled(Message("Iris flowers"), "iris", "classes", "species", ("petal length (cm)", "petal width (cm)")),
    "wine": _bundled(Message("Wine"), "wine", "classes", "cultivar", ("alcohol", "flavanoids", "color_intensity")),
    "breast_cancer": _bundled(
        Message("Breast cancer"), "breast_cancer", "classes", "diagnosis", ("worst radius", "worst concave points")
    ),
    "diabetes": _bundled(Message("Diabetes"), "diabetes", "numbers", "progression", ("bmi", "s5"), scaled=False),
    "digits": _bundled(Message("Handwritten digits"), "digits", "classes", "digit", ()),
}
