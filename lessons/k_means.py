"""/k-means: assign and move, from a start that matters."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from algorithms import KMeans, MiniBatchKMeans, kmeans
from algorithms.base import Array
from algorithms.kmeans import KMeansStep, distances_to, squared_gaps
from datasets import Builtin, Dataset, Message, Needs, Scaler, fit_scaler
from locales import later, say
from player import (
    ACCENT,
    MUTED,
    TRAIN,
    Ask,
    Axis,
    Caption,
    Field,
    Film,
    Formula,
    Labels,
    Layer,
    Line,
    PerStep,
    Place,
    Plot,
    Points,
    Scores,
    Table,
)

from .kit import (
    SCALING,
    Choice,
    DataUse,
    Lesson,
    Number,
    Plane,
    Preset,
    Problem,
    Settings,
    Spots,
    Switch,
    Tick,
    Twin,
    configure,
    curve_chart,
    ladder,
    num,
    rounded,
    span,
    steady_span,
    thin,
    vector,
)

SILHOUETTE_ROWS = 2000


@dataclass(frozen=True)
class Run:
    algorithm: KMeans
    scaler: Scaler
    steps: list[KMeansStep]  # Empty while the start is still being clicked.
    by_k: Array | None  # Columns of k, inertia and silhouette.


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    scaler, k = fit_scaler(data.X_train, settings["scaling"]), settings["n_clusters"]
    X = scaler.transform(data.X_train)
    if k > len(X):
        raise Problem(say("{rows} rows cannot make {k} clusters. Lower k, or add rows.", rows=len(X), k=k))
    kind = MiniBatchKMeans if settings["batch_size"] else KMeans
    algorithm = configure(kind, settings)
    if settings["init"] == "click":
        if len(settings["centroids"]) < k:
            return Run(algorithm, scaler, [], None)
        algorithm = replace(algorithm, init=scaler.transform(Plane(data).lift(settings["centroids"][-k:])))
    steps = thin_rounds(algorithm.steps(X), tick, algorithm.max_iter)
    return Run(algorithm, scaler, steps, choosing_k(X, settings["seed"], tick) if settings["choose_k"] else None)


def thin_rounds(steps: Any, tick: Tick, expected: int) -> list[KMeansStep]:
    """Thins whole rounds, so that a move always follows its own assignment."""
    rounds = (list(group) for _number, group in groupby(steps, lambda step: step.n_iter))
    return [step for kept in thin(rounds, tick, expected, most=140) for step in kept]


def choosing_k(X: Array, seed: int, tick: Tick) -> Array:
    from sklearn.metrics import silhouette_score

    sample = np.random.default_rng(seed).permutation(len(X))[:SILHOUETTE_ROWS]
    rows = []
    for k in range(1, min(10, len(X)) + 1):
        tick(k / 10)
        best = min(
            (KMeans(k, random_state=seed + start).fit(X) for start in range(3)), key=lambda model: model.inertia_
        )
        labels = best.labels_[sample]
        defined = 1 < len(np.unique(labels)) < len(sample)
        rows.append((k, best.inertia_, silhouette_score(X[sample], labels) if defined else np.nan))
    return np.array(rows).T


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    plane, k = Plane(data, units=run.scaler.scale), settings["n_clusters"]
    place = Place("centroids", settings["centroids"], keep=k) if settings["init"] == "click" else None
    if not run.steps:
        x, y = np.reshape(settings["centroids"], (-1, 2)).T
        placed = Points(
            x, y, color=np.arange(len(x)), shape=np.arange(len(x)), size=17, outlined=True, drag="centroids"
        )
        sentence = say("Click the plot to place the centroids: {placed} of {k} so far.", placed=len(x), k=k)
        return Film(
            [Caption(say("Start"), sentence)],
            [plane.plot(say("Clusters"), [plane.points(color=MUTED), placed], place=place)],
        )

    inertia = np.array([step.model.inertia_ if len(step.model.cluster_centers_) == k else np.nan for step in run.steps])
    chart = curve_chart(
        say("Inertia"), (say("step"), range(len(inertia))), "Σ ‖x − μ‖²", {"": inertia}, y_range=steady_span(0, inertia)
    )
    batches = isinstance(run.algorithm, MiniBatchKMeans)
    return Film(
        [caption(data, run, index) for index in range(len(run.steps))],
        main=[plane.plot(say("Clusters"), cluster_layers(plane, run, k, draggable=bool(place)), place=place)],
        side=[chart],
        more=[*k_charts(run.by_k, k), centroid_table(data, run)],
        pseudocode=[
            say("place k centroids"),
            say("repeat:"),
            say("  assign a batch to the nearest centroids")
            if batches
            else say("  assign each row to its nearest centroid"),
            say("  move each centroid to its running mean")
            if batches
            else say("  move each centroid to its rows' mean"),
            say("until the inertia stops falling") if batches else say("until no row changes cluster"),
        ],
        scores=Scores(say("inertia"), inertia),
        pace=4 if batches else 1,
    )


def cluster_layers(plane: Plane, run: Run, k: int, draggable: bool) -> list[Layer]:
    steps, X = run.steps, run.scaler.transform(plane.X)
    started = next(index for index, step in enumerate(steps) if step.phase == "assign")
    centres = np.full((len(steps), k, plane.X.shape[1]), np.nan)
    for index, step in enumerate(steps):
        centres[index, : len(step.model.cluster_centers_)] = run.scaler.inverse(step.model.cluster_centers_)
    x = centres[..., plane.axes[0]]
    y = 0 * x if plane.flat else centres[..., plane.axes[1]]
    labels = plane.from_train([step.model.labels_ for step in steps]).astype(np.uint8)
    assigned = np.arange(len(steps))[:, None] >= started

    # The cells belong to the latest assignment, so that a move shows the centroids leaving them behind.
    cells = np.asfortranarray(run.scaler.transform(plane.cells))
    drawn = [index for index, step in enumerate(steps) if step.phase == "assign" or step.stopped]
    reach = np.square(np.ptp(cells, axis=0)).sum() / 6
    nearness = (-distances_to(steps[index].model.cluster_centers_, cells).T / reach for index in drawn)
    latest = np.maximum(np.searchsorted(drawn, np.arange(len(steps)), side="right") - 1, 0)

    gaps = np.sqrt([squared_gaps(X, step.model.cluster_centers_, own) for step, own in zip(steps, labels, strict=True)])
    chances = np.array(
        [plane.from_train(step.chances) for step in steps if step.chances is not None] + [np.full(len(X), np.nan)]
    )
    seeding = np.minimum(np.arange(len(steps)), len(chances) - 1)
    areas = np.nan_to_num(chances / chances.max(axis=1, keepdims=True), nan=0.4)
    areas[0] = 0.4
    hover = [
        Field(say("cluster"), PerStep(np.where(assigned, labels + 1, 0)), ["–", *map(str, range(1, k + 1))]),
        Field(say("distance to its centroid"), rounded(gaps, gaps)),
        Field(say("chance of being picked"), PerStep(chances, seeding)),
    ]
    look = {
        "color": PerStep(np.where(assigned, labels, MUTED)),
        "shape": PerStep(labels * assigned),
        "size": PerStep(np.maximum(plane.size * np.sqrt(areas / 0.4), 2), seeding),
    }
    layers = [plane.regions(nearness, at=latest, since=started, width=1.2), plane.points(hover, **look)]
    if isinstance(run.algorithm, MiniBatchKMeans):
        batches = [np.isin(plane.rows, plane.data.train[step.rows] if step.n_iter else []) for step in steps]
        layers.append(plane.rings(batches, say("batch"), ACCENT))
    else:
        changed = (labels != np.roll(labels, 1, axis=0)) & np.roll(assigned, 1) & assigned
        layers.append(plane.rings(changed, say("changed cluster")))
    trail = PerStep(np.arange(1, len(steps) + 1))
    layers += [Line(x[:, j], y[:, j], count=trail, width=1.5, since=started) for j in range(k)]
    codes = np.arange(k)
    style: dict[str, Any] = {"color": codes, "shape": codes, "size": 17, "outlined": True}
    return [
        *layers,
        Points(
            PerStep(x),
            PerStep(y),
            drag="centroids" if draggable else None,
            hover=[Field(say("centroid"), codes + 1)],
            **style,
        ),
        Labels(PerStep(x), PerStep(y), [f"μ{code + 1}" for code in codes], shift=(0, -20), bold=True),
    ]


def caption(data: Dataset, run: Run, index: int) -> Caption:
    step, before = run.steps[index], run.steps[max(index - 1, 0)]
    model, batches = step.model, isinstance(run.algorithm, MiniBatchKMeans)
    inertia = Formula(r"\sum \lVert x - \mu \rVert^2 = @inertia@", inertia=num(model.inertia_))
    if step.phase == "seed":
        assert step.rows is not None
        assert step.chances is not None
        pick = {"row": data.rows[data.train[step.rows[0]]], "chance": num(step.chances[step.rows[0]])}
        title = say("Seed {number}", number=len(model.cluster_centers_))
        if not index:
            return Caption(
                title,
                say("Row {row} is picked at random as the first centroid.", **pick),
                [Formula("P = 1/m = @chance@", **pick)],
                [0],
            )
        sentence = say(
            "Row {row} is picked. Rows far from every centroid had better chances, and are drawn larger.", **pick
        )
        gap = step.chances[step.rows[0]] * before.model.inertia_
        chance = Formula(
            r"P = \frac{D^2}{\sum D^2} = \frac{@gap@}{@total@} = @chance@",
            gap=num(gap),
            total=num(before.model.inertia_),
            **pick,
        )
        return Caption(title, sentence, [chance] * bool(gap), [0])
    if step.phase == "start":
        return Caption(say("Start"), say("The centroids are placed. No row belongs to one yet."), lines=[0])

    title = (
        say("Round {number}: assign", number=step.n_iter)
        if step.phase == "assign"
        else say("Round {number}: move", number=step.n_iter)
    )
    if step.phase == "assign":
        changed = np.flatnonzero(model.labels_ != before.model.labels_)
        if batches:
            sentence = say("Only the ringed batch is looked at. Each of its rows joins its nearest centroid.")
        elif step.n_iter == 1:
            sentence = say("Each row joins its nearest centroid, which cuts the plane into cells.")
        else:
            sentence = say("The cells follow the centroids. Rows that change cluster: {rows}.", rows=len(changed))
        row = changed[0] if len(changed) else step.rows[0] if step.rows is not None else 0
        distances = model.transform(run.scaler.transform(data.X[data.train[[row]]]))[0]
        nearest = Formula(
            r"\lVert x_{@row@} - \mu \rVert = @distances@ \;\to\; \mu_{@j@}",
            row=data.rows[data.train[row]],
            distances=vector(distances, 6),
            j=model.labels_[row] + 1,
        )
        ask = (
            None
            if batches or step.n_iter == 1
            else Ask(say("Will any row change cluster?"), [say("Yes"), say("No")], int(not len(changed)))
        )
        return Caption(title, ending(step) or sentence, [nearest, inertia], [4] if step.stopped else [2], ask)

    shifts = np.square(model.cluster_centers_ - before.model.cluster_centers_).sum(axis=1)
    j = int(shifts.argmax())
    centre = vector(run.scaler.inverse(model.cluster_centers_)[j], decimals=4)
    sentence = say("Each centroid moves to the mean of its rows. Centroid {number} moves furthest.", number=j + 1)
    mean = Formula(
        r"\mu_{@j@} = \frac{1}{@count@} \sum x = @centre@", j=j + 1, count=np.sum(model.labels_ == j), centre=centre
    )
    if batches:
        sentence = say(
            "Each centroid moves to the mean of all the rows that it has been given so far, so moves shrink."
        )
        mean = Formula(r"\mu_{@j@} = @centre@", j=j + 1, centre=centre)
    elif step.emptied and before.model.inertia_:
        sentence = say(
            "Centroid {number} had no rows, so it jumps to a row far from its own centroid. A better start avoids "
            "this.",
            number=step.emptied[0] + 1,
        )
    ask = (
        Ask(say("Which centroid will move furthest?"), [f"μ{n + 1}" for n in range(len(shifts))], j)
        if step.n_iter <= 3 and shifts.any()
        else None
    )
    return Caption(title, ending(step) or sentence, [mean, inertia], [4] if step.stopped else [3], ask)


def ending(step: KMeansStep) -> str:
    if step.stopped and not np.bincount(step.model.labels_, minlength=len(step.model.cluster_centers_)).all():
        return say("The run ends with an empty cluster. Try a lower k, or another start.")
    return {
        None: "",
        "converged": say("No row changes cluster, so nothing would move again. Another start may end elsewhere."),
        "tol": say("The centroids moved less than the tolerance, so the run stops."),
        "max_iter": say("That was the last round allowed."),
        "no_improvement": say("Ten batches in a row have not lowered the inertia, so the run stops."),
    }[step.stopped]


def centroid_table(data: Dataset, run: Run) -> Table:
    shown = list(dict.fromkeys([*data.plotted, *range(len(data.features))]))[:4]
    rows = [
        [
            [f"μ{j + 1}", str(np.sum(step.model.labels_ == j)) if step.n_iter else "–", *map(num, centre[shown])]
            for j, centre in enumerate(run.scaler.inverse(step.model.cluster_centers_))
        ]
        for step in run.steps
    ]
    return Table(say("Centroids"), ["", say("rows"), *(data.features[j] for j in shown)], PerStep(rows))


def k_charts(by_k: Array | None, k: int) -> list[Plot]:
    if by_k is None:
        return []
    charts = [
        (say("Elbow"), say("inertia"), by_k[1], say("The best of three starts. Look for where the fall slackens.")),
        (
            say("Silhouette"),
            say("silhouette"),
            by_k[2],
            say("Higher is better. Measured on at most {rows} rows.", rows=SILHOUETTE_ROWS),
        ),
    ]
    return [
        Plot(
            title,
            Axis("k", span(by_k[0]), whole=True),
            Axis(name, steady_span(0, values)),
            [
                Line(by_k[0], values, color=TRAIN),
                Points(
                    by_k[0],
                    values,
                    color=np.where(by_k[0] == k, ACCENT, TRAIN),
                    size=11,
                    hover=[Field("k", by_k[0]), Field(name, values)],
                ),
            ],
            note=note,
            gridlines=True,
        )
        for title, name, values, note in charts
    ]


def fitscope_clusters(algorithm: Any, X: Array, start: Array) -> Array:
    return algorithm.fit(X).labels_


def scikit_learn_clusters(algorithm: Any, X: Array, start: Array) -> Array:
    from sklearn.cluster import KMeans, MiniBatchKMeans

    settings = {"n_clusters": algorithm.n_clusters, "init": start, "max_iter": algorithm.max_iter, "tol": algorithm.tol}
    if hasattr(algorithm, "batch_size"):
        return MiniBatchKMeans(batch_size=algorithm.batch_size, random_state=0, **settings).fit(X).labels_
    return KMeans(**settings).fit(X).labels_


def twin(data: Dataset, _settings: Settings, run: Run) -> Twin:
    if not run.steps:
        raise Problem(say("Place the centroids first."))
    start = next(step for step in run.steps if step.phase == "assign").model.cluster_centers_
    arguments = {"algorithm": run.algorithm, "X": run.scaler.transform(data.X_train), "start": start}
    remark = say("Both begin at the same centroids. Mini-batches are drawn at random, so those may differ a little.")
    return Twin(say("Cluster labels"), fitscope_clusters, scikit_learn_clusters, arguments, remark)


# Li Hang, Statistical Learning Methods, 2nd ed., example 14.2.
BOOK = Builtin.from_rows(
    Message("Five points (Li Hang)"), ["x1", "x2"], [(0, 2), (0, 0), (1, 0), (5, 0), (5, 2)], "none", ("x1", "x2")
)

LESSON = Lesson(
    id="k-means",
    title=later("k-means"),
    question=later("How can groups be found with no labels?"),
    data=DataUse(Needs("none"), "blobs", {"five_points": BOOK}, {"noise": 0.4}),
    settings=[
        Number("n_clusters", later("Clusters"), later("k: how many centroids to place."), 3, range(1, 21)),
        Choice(
            "init",
            later("Start"),
            later("k-means++ favours rows far from the centroids so far."),
            "k-means++",
            {"k-means++": later("k-means++"), "random": later("Random rows"), "click": later("Click to place")},
        ),
        Number(
            "batch_size",
            later("Rows per round"),
            later("Fewer than all makes it mini-batch k-means."),
            0,
            (0, 5, 10, 20, 50, 100, 200),
            {0: later("all")},
        ),
        Switch("choose_k", later("Elbow and silhouette"), later("Charts below that help to choose k."), False),
        SCALING,
        Number(
            "max_iter",
            later("Most rounds"),
            later("For mini-batches, passes over the data."),
            100,
            (1, 2, 3, 5, 10, 20, 50, 100, 300),
            folded=True,
        ),
        Number(
            "tol",
            later("Tolerance"),
            later("The run stops when the centroids move less than this."),
            0.0,
            (0.0, *ladder(1e-6, 0.1, (1,))),
            folded=True,
        ),
        Spots(
            "centroids",
            later("Starting centroids"),
            later("Click the plot, or type x,y;x,y."),
            (),
            folded=True,
            when=lambda settings: settings["init"] == "click",
        ),
    ],
    presets=[
        Preset(
            "bad-start",
            later("A bad start"),
            later("Does k-means always find the three blobs?"),
            later("Two centroids share one blob and the third takes two. No move can mend that."),
            {"dataset": "blobs", "noise": 0.1, "init": "click", "centroids": ((-2.6, -2.0), (-2.2, -0.6), (1.5, 1.0))},
        ),
        Preset(
            "moons",
            later("Moons"),
            later("Can it find curved groups?"),
            later("No: the border between two centroids is always straight."),
            {"dataset": "moons", "noise": 0.05, "n_clusters": 2},
        ),
        Preset(
            "unscaled",
            later("Unscaled columns"),
            later("What if one column's numbers are far larger?"),
            later("It alone decides the distance, and the cut misses the gap. Turn scaling on, under More settings."),
            {"dataset": "unscaled", "noise": 0.2, "n_clusters": 2, "scaling": "none"},
        ),
        Preset(
            "book",
            later("Worked example"),
            later("Where do five points end, starting from rows 1 and 2?"),
            later("At inertia 26.5, as in Li Hang's example 14.2. Starting from rows 1 and 5 reaches 5.33."),
            {
                "dataset": "five_points",
                "n_clusters": 2,
                "scaling": "none",
                "init": "click",
                "centroids": ((0.0, 2.0), (0.0, 0.0)),
            },
        ),
        Preset(
            "mini-batch",
            later("Mini-batch"),
            later("Must every round look at every row?"),
            later("Twenty rows a round bring the centroids close, at a fraction of the work."),
            {"dataset": "blobs", "n_samples": 1000, "init": "random", "batch_size": 20},
        ),
    ],
    record=record,
    film=film,
    source=[kmeans],
    twin=twin,
)
