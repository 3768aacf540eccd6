"""/pca: find the directions of greatest variance, and project onto them."""

from typing import Any

from algorithms import pca
from algorithms.base import Array
from datasets import Dataset, Needs
from locales import later, say

from ..judging.choosing import learner_settings
from ..kit import DataUse, Lesson, Number, Preset, Setting, Settings, Switch, Twin
from .pictures import film
from .recording import Run, predictor, record, with_two_columns
from .tables import TABLES


def needs(settings: Settings) -> Needs:
    return Needs("either" if settings["use_target"] and settings["dataset"] != "ten_points" else "none", features=0)


def more_settings(data: Dataset, _settings: Settings) -> list[Setting]:
    data = with_two_columns(data)
    most = max(2, min(data.X_train.shape))
    count = Number(
        "n_components", later("Components"), later("k: how many axes to keep."), min(2, most - 1), range(1, most + 1)
    )
    return [count, *(learner_settings(data, "knn") if data.target else [])]


def fitscope_projection(algorithm: Any, X: Array) -> Array:
    return abs(algorithm.fit(X).transform(X))


def scikit_learn_projection(algorithm: Any, X: Array) -> Array:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    Z = StandardScaler(with_std=algorithm.standardize).fit_transform(X)
    return abs(PCA(algorithm.n_components, svd_solver="full").fit_transform(Z))


def twin(data: Dataset, _settings: Settings, run: Run) -> Twin:
    remark = say("Signs are left out, since an axis is the same whichever way it points.")
    arguments = {"algorithm": run.algorithm, "X": with_two_columns(data).X_train}
    return Twin(say("New coordinates"), fitscope_projection, scikit_learn_projection, arguments, remark)


LESSON = Lesson(
    id="pca",
    title=later("Principal components"),
    question=later("How can many columns become a few, and lose little?"),
    data=DataUse(needs, "tilted", TABLES, {"n_samples": 150, "noise": 0.3}),
    settings=[
        Switch("standardize", later("Standardise"), later("If off, big numbers count for more."), True),
        Switch("use_target", later("Set a target aside"), later("It only colours and scores the rows."), True),
    ],
    more_settings=more_settings,
    presets=[
        Preset(
            "flatten",
            later("3-D to 2-D"),
            later("What is lost when a pancake is pressed flat?"),
            later("Only its thickness. Drag to turn the cloud, and watch it being projected."),
            {"dataset": "pancake", "noise": 0.2, "n_samples": 200, "standardize": False},
        ),
        Preset(
            "digits",
            later("Digits"),
            later("How many numbers does a digit need?"),
            later("As components are kept, blurs sharpen into digits long before k reaches the number of pixels."),
            {"dataset": "digits", "standardize": False, "n_components": 20},
        ),
        Preset(
            "unscaled",
            later("Wine, unscaled"),
            later("What if one column has huge numbers?"),
            later("Proline alone makes PC1, with 99.8% of the variance. Then standardise."),
            {"dataset": "wine", "standardize": False},
        ),
        Preset(
            "wrong-way",
            later("PCA fails"),
            later("Is the widest direction the useful one?"),
            later("Here the classes differ along the axis that is dropped, and end up mixed."),
            {"dataset": "side_by_side", "noise": 0.2, "n_samples": 300},
        ),
        Preset(
            "book",
            later("Worked example"),
            later("Smith's ten points, step by step."),
            later("λ = 1.284 and 0.0491, as printed. The tutorial's eigenvectors have the opposite signs."),
            {"dataset": "ten_points", "standardize": False},
        ),
    ],
    record=record,
    film=film,
    source=[pca],
    twin=twin,
    poster=("", 0.5),
    predictor=predictor,
    reading=[
        later(
            "The turning axis shows what an eigenvector is; the algorithm solves for it directly. By Pythagoras, the "
            "variance along an axis and the error of rebuilding the rows from it always add up to the total variance. "
            "So keeping the most variance and losing the least are the same aim."
        ),
        later(
            "v and −v are the same axis, so books and programs differ in sign, and their plots are mirror images. "
            "Here each component's largest entry is positive. Some books divide the covariance by m rather than m − "
            "1, which scales the eigenvalues and changes no axis. σ divides by m, so a standardised variance is just "
            "above 1."
        ),
        later(
            "The PCA class only centres by default, as scikit-learn's does. Standardise when the columns have "
            "different units. With just two standardised columns, the axes always lie at 45°."
        ),
        later(
            "PCA never sees the target, so the variance that it keeps need not be what predicts. Choose k by a "
            "learner's score in cross-validation, and learn the axes from training rows only, as here."
        ),
    ],
)
