"""Why each seed, assignment and move happened."""

import numpy as np

from algorithms import MiniBatchKMeans
from algorithms.kmeans import KMeansStep
from datasets import Dataset
from locales import say
from player import (
    Ask,
    Caption,
    Formula,
)

from ..kit import (
    num,
    vector,
)
from .recording import Run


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
