"""/kernel-trick: what no line can part, a plane can, one dimension up."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import kernels, smo
from algorithms.base import Array
from datasets import Dataset, Needs
from locales import later, say
from player import GOOD, Choose, Field, Film, Labels, PerStep, Plot, Points

from ..kit import DataUse, Lesson, Plane, Problem, Settings, Twin, confusion_table, score_chart, span
from ..separating import accuracy
from .run import Run, record, two_by_two
from .settings import PRESETS, SETTINGS, TABLES, class_choice
from .space import Space
from .words import Narrator, gram_table


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    about = [say("x₁ and x₂ are the two plotted features, standardised.")]
    if len(data.plotted) == 1:
        about = [say("x is the plotted feature, standardised. The saddle and the cone need two.")]
    if len(data.classes) > 2:
        data = replace(data, classes=(say("the others"), data.classes[int(settings["positive"])]))
    data = two_by_two(data, settings)
    # Limits keep the flat plot from being widened, as it stands in the narrow place.
    limits = data.limits or (span(data.X[:, 0], pad=0.1), span(data.X[:, -1], pad=0.1))
    plane = Plane(replace(data, limits=limits), units=run.scaler.scale, size=80)
    f = run.decisions(run.scaler.transform(data.X))
    right, drafts = (f > 0) == data.y, np.array([shot.draft for shot in run.shots]) % len(f)
    scores = replace(accuracy(data, right[drafts]), name=say("accuracy"))

    pair = chosen_pair(plane, run.scaler.transform(plane.X), settings["pair"])
    choose = Choose("pair", settings["pair"], keep=2, values=data.rows[plane.rows])
    narrator = Narrator(data, run, plane.rows[pair], np.sum(~right[:, data.train], axis=1))
    return Film(
        [narrator.caption(shot) for shot in run.shots],
        main=[Space(data, plane, run).panel(pair, narrator.wording.height)],
        side=[flat_plot(plane, run, f[:, plane.rows], drafts, pair, choose)],
        more=[
            narrator.two_ways(),
            gram_table(data, run, plane.rows[pair], choose),
            score_chart((say("step"), range(len(drafts))), scores),
            confusion_table(data, (f[-2] > 0).astype(int)),
        ],
        pseudocode=[
            say("try a straight line"),
            say("lift each row: x → φ(x)"),
            say("fit a linear SVM up there"),
            say("cut where w·φ(x) + b = 0"),
            say("drop the cut back down"),
            say("skip φ: use k(a, b) = φ(a)·φ(b)"),
        ],
        scores=scores,
        pace=1.2 if run.lift == "quadratic" else 3.2,
        split=0.62,
        about=about,
    )


def chosen_pair(plane: Plane, Z: Array, picks: tuple[int, ...]) -> Array:
    """Two positions among the drawn rows: those picked, made up with two whose numbers are not all near 0."""
    numbers = plane.data.rows[plane.rows]
    picked = [int(at) for pick in picks[-2:] for at in np.flatnonzero(numbers == pick)]
    first = int(np.square(Z).sum(axis=1).argsort()[len(Z) * 3 // 5])
    nearest = np.square(Z - Z[first]).sum(axis=1).argsort()
    spare = [first, int(nearest[len(Z) // 8 + 1])]
    return np.array([*picked, *(at for at in spare if at not in picked), *spare][:2])


def flat_plot(plane: Plane, run: Run, f: Array, drafts: Array, pair: Array, choose: Choose) -> Plot:
    models = [run.model] * (len(f) - 1) if run.is_landscape else [step.model for step in run.steps]
    supporting = np.zeros((len(f), len(plane.data.train)), dtype=bool)
    for draft, model in enumerate(models):
        added = run.order[: run.added[draft]] if run.lift == "rbf" else slice(None)
        supporting[draft, model.support_[added]] = True
    x, y, since = plane.x[pair], plane.y[pair], 0 if choose.chosen else len(drafts) - 1
    layers = [
        plane.regions(run.decisions(run.scaler.transform(plane.cells)), logits=True, at=drafts),
        plane.points([Field("f(x)", PerStep(f, drafts, decimals=2))], choose=choose),
        plane.rings(plane.from_train(supporting), say("support vector"), at=drafts),
        Points(x, y, size=plane.size * 1.4 + 10, hollow=True, color=GOOD, since=since),
        Labels(x, y, ["a", "b"], color=GOOD, bold=True, size=16, shift=(15, -13), since=since),
    ]
    return plane.plot(say("Flat"), layers, note=say("Click two rows to make them a and b."))


def with_the_lift(algorithm: Any, X: Array, lifted: Array, y: Array, lift: str) -> Array:
    return algorithm.fit(lifted, y).decision_function(lifted)


def with_the_kernel_alone(algorithm: Any, X: Array, lifted: Array, y: Array, lift: str) -> Array:
    from sklearn.svm import SVC

    squares, products = np.square(X).sum(axis=1), X.prod(axis=1)
    gram = {
        "paraboloid": lambda: X @ X.T + np.outer(squares, squares),
        "saddle": lambda: X @ X.T + np.outer(products, products),
        "cone": lambda: (X @ X.T) ** 2,
        "quadratic": lambda: (X @ X.T + algorithm.coef0) ** 2,
        "rbf": lambda: np.exp(-algorithm.gamma * (squares[:, None] - 2 * X @ X.T + squares)),
    }[lift]()
    return SVC(C=algorithm.C, kernel="precomputed", tol=algorithm.tol).fit(gram, y).decision_function(gram)


def twin(data: Dataset, settings: Settings, run: Run) -> Twin:
    data = two_by_two(data, settings)
    X = run.scaler.transform(data.X_train)
    arguments = {"algorithm": run.algorithm, "X": X, "lifted": run.model.X, "y": data.y_train, "lift": run.lift}
    remark = say("scikit-learn is given only the Gram matrix, and never sees a lifted row.")
    return Twin(say("Decision function"), with_the_lift, with_the_kernel_alone, arguments, remark)


def predictor(data: Dataset, settings: Settings, run: Run) -> Callable[[Array], Array]:
    if len(data.classes) > 2:
        raise Problem(say("This lesson cuts one class from the rest. To predict all of them, use the SVM lesson."))
    return lambda X: (run.decisions(run.scaler.transform(X[:, list(data.plotted[:2])]))[-2] > 0).astype(int)


LESSON = Lesson(
    id="kernel-trick",
    title=later("The kernel trick"),
    question=later("How can a flat cut draw a circle?"),
    data=DataUse(Needs("classes", max_rows=2000), "circles", TABLES, {"n_samples": 200, "noise": 0.15}),
    settings=SETTINGS,
    more_settings=class_choice,
    presets=PRESETS,
    record=record,
    film=film,
    source=[kernels, smo],
    twin=twin,
    poster=("", 1),
    reading=[
        later(
            "Lifting is not yet the trick. The trick is that the SVM touches its rows only through dot products, so a "
            "kernel that gives φ(a)·φ(b) from a and b can stand in for φ, even when φ has millions of coordinates, or "
            "no end."
        ),
        later(
            "A kernel is like a hidden layer. In f(x) = Σ αᵢ yᵢ k(xᵢ, x) + b each support vector is a hidden unit, "
            "which fires by how alike x is to it, and a single neuron weighs those units. A neural network learns "
            "what its hidden units respond to. The SVM takes them from the training rows and learns only the last "
            "neuron, which is why it has one optimum."
        ),
        later(
            "The bowl (x₁, x₂, x₁² + x₂²) is often drawn as the polynomial kernel, but its kernel is a·b + ‖a‖²‖b‖². "
            "The map that gives (a·b + c)² has six coordinates. With c = 0 three remain, and make the cone."
        ),
    ],
    links=lambda _data, _settings, _run: [(say("Watch SMO train on this data"), "svm", {"kernel": "rbf"})],
    predictor=predictor,
)
