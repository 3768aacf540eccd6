"""/svm: the widest street, found by SMO two multipliers at a time."""

from dataclasses import replace
from typing import Any

from algorithms import kernels, smo, svm
from algorithms.base import Array
from datasets import Dataset, Needs
from locales import later, say
from player import Film, PerStep

from ..kit import DataUse, Lesson, Settings, Twin, confusion_table, score_chart
from ..separating import fitscope_decisions
from .charts import bell_plot, hinge_plot, objective_chart, pair_plot, updates_axis
from .run import Run, record
from .settings import PRESETS, SETTINGS, TABLES, gamma_in_its_place
from .street import street_plot
from .words import captions, problem_note, support_table


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    scores, kernel = replace(run.scores, name=say("accuracy")), run.model.kernel
    hinge = hinge_plot(data, run)
    # When no pair is left to move, the hinge loss takes its place.
    at_the_end = replace(hinge, note="", shown=PerStep([False] * len(run.steps) + [not run.voting]))
    return Film(
        captions(data, run),
        main=[street_plot(data, run)],
        side=[pair_plot(data, run), at_the_end, objective_chart(run)],
        more=[
            hinge,
            problem_note(data, run),
            *([bell_plot(kernel.gamma)] if kernel.name == "rbf" else []),
            support_table(data, run),
            score_chart(updates_axis(run), scores),
            confusion_table(data, run.final),
        ],
        pseudocode=[
            "α ← 0",
            say("repeat:"),
            say("  pick two conflicting rows i, j"),
            say("  move αⱼ to the top of D"),
            say("  clip αⱼ to [L, H]"),
            say("  move αᵢ to keep Σ α·y = 0"),
            say("until no conflict exceeds tol"),
        ],
        scores=scores,
        pace=max(1, len(run.steps) / 15),
        split=0.62,
        about=[say("w and distances are in scaled units.")] * (settings["scaling"] != "none"),
    )


def scikit_learn_decisions(algorithm: Any, X: Array, y: Array) -> Array:
    from sklearn.svm import SVC

    return SVC(**vars(algorithm)).fit(X, y).decision_function(X)


def twin(data: Dataset, _settings: Settings, run: Run) -> Twin:
    arguments = {"algorithm": run.algorithm, "X": run.scaler.transform(data.X_train), "y": data.y_train}
    remark = say("Both stop within the tolerance of the optimum, so a smaller tolerance brings them closer.")
    return Twin(say("Decision function"), fitscope_decisions, scikit_learn_decisions, arguments, remark)


LESSON = Lesson(
    id="svm",
    title=later("Support vector machine"),
    question=later("Which boundary leaves the most room?"),
    data=DataUse(Needs("classes", max_rows=2000), "two_blobs", TABLES, {"n_samples": 100, "noise": 0.4}),
    settings=SETTINGS,
    more_settings=gamma_in_its_place,
    presets=PRESETS,
    record=record,
    film=film,
    source=[smo, svm, kernels],
    twin=twin,
    poster=("", 1),
    reading=[
        later(
            "The street between the margins is 2/‖w‖ wide, so the widest has the smallest ‖w‖. A hard margin lets no "
            "row in. A soft margin lets rows in at a price of C for each unit of slack, which is the hinge loss. Some "
            "books call half the street, 1/‖w‖, the margin."
        ),
        later(
            "At the optimum a row with α = 0 lies outside the street, one with 0 < α < C exactly on its margin, and "
            "one with α = C on it, inside it or on the wrong side. Two rows conflict when no bias b would suit both. "
            "SMO takes the row that wants the lowest b, and the partner with which the dual gains most."
        ),
        later(
            "Books write the Gaussian kernel with a width σ, and libraries with γ = 1/(2σ²): a large γ is a small σ. "
            "With any kernel but the linear one, the street is straight and 2/‖w‖ wide in the lifted space, not on "
            "this plot. The sigmoid kernel need not stand for any such space."
        ),
        later("Li Hang and others minimise −D, so their optimum has the opposite sign: −0.25 for the three points."),
    ],
    links=lambda _data, _settings, _run: [(say("See a kernel lift this data"), "kernel-trick", {})],
    predictor=lambda _data, _settings, run: lambda X: run.model.predict(run.scaler.transform(X)),
)
