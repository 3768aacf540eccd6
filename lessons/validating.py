"""What the lessons on cross-validation, searching and the workflow share: folds, preparation, and fitted models."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.splitters import KFold, StratifiedKFold
from algorithms.univariate import k_best
from algorithms.validation import Pipeline, Prepare
from datasets import Dataset, Scaler, fit_scaler
from datasets.preparing import Transform
from locales import later, say
from player import (
    Ask,
    Formula,
    Layer,
    Panel,
    PerStep,
    Regions,
)

from .kit import (
    Choice,
    Number,
    Plane,
    Problem,
    Settings,
    Tick,
    confusion_table,
    factor,
    num,
    residual_plot,
    shorten,
    span,
    steady_span,
)
from .learners import LEARNERS, Learner, learner_choice, task_of

LOWEST = -0.5  # R² has no floor, and one wild score would flatten all the others on a chart.
FOLDS = Number("n_splits", later("Folds"), later("Each is held out once."), 5, (2, 3, 4, 5, 6, 8, 10, 15, 20))
# Declared for any target, so that `more_settings` sees it. There, `offered_learners` narrows it to those that fit.
LEARNER = replace(learner_choice("classes"), default="", options={id: each.title for id, each in LEARNERS.items()})


def offered_learners(data: Dataset, settings: Settings, preferred: str) -> Choice:
    choice = learner_choice(task_of(data), preferred)
    return replace(choice, default=settings["learner"]) if settings["learner"] in choice.options else choice


@dataclass(frozen=True, eq=False)
class Preparation:
    """What some training rows teach: to fill and encode raw rows, to scale them, and which columns to keep."""

    encode: Transform
    scaler: Scaler
    kept: Array | slice
    columns: Array  # Where its encoded columns stand in `Dataset.X`.

    def __call__(self, raw: Array) -> Array:
        return self.scaler.transform(self.encode(raw))[:, self.kept]

    def from_encoded(self, X: Array) -> Array:
        """The same for rows like those of `Dataset.X`, such as the cells of a plot."""
        return self.scaler.transform(X[:, self.columns])[:, self.kept]


def preparer(data: Dataset, scaling: Any, keep: int = 0, leak: bool = False) -> Prepare:
    """`keep` takes that many of the most telling columns. `leak` is the mistake of choosing them on all rows."""
    places = {output: place for place, output in enumerate(data.transform.outputs)}
    first_of_source = {source: place for (source, _level), place in reversed(places.items())}
    classes = bool(data.classes)
    leaked = k_best(data.X, np.asarray(data.y), keep, classes=classes) if leak else None

    def prepare(raw: Array, y: Array) -> Preparation:
        encode = data.transform if leak else data.prepare(raw)
        X = encode(raw)
        kept = leaked if leaked is not None else k_best(X, y, keep, classes=classes) if keep else slice(None)
        # Rows with just one level of a category may mark a level that `Dataset.X` does not. That column is constant.
        columns = np.array([places.get(output, first_of_source[output[0]]) for output in encode.outputs])
        return Preparation(encode, fit_scaler(X, scaling), kept, columns)

    return prepare


def predictor(pipeline: Pipeline) -> Callable[[Array], Array]:
    """The fitted model, for rows like those of `Dataset.X`."""
    preparation: Any = pipeline.transform
    return lambda X: pipeline.model.predict(preparation.from_encoded(X))


def check_folds(data: Dataset, rows: Array, folds: int, stratified: bool) -> None:
    counts = {"rows": len(rows), "folds": folds}
    if not data.classes and len(rows) < 2 * folds:
        raise Problem(
            say("R² needs two rows in each fold, and {rows} rows are too few for {folds} folds. Use fewer.", **counts)
        )
    if len(rows) < folds:
        raise Problem(say("{rows} rows are too few for {folds} folds. Use fewer folds, or more rows.", **counts))
    if stratified and np.bincount(np.asarray(data.y)[rows]).max() < folds:
        raise Problem(say("No class has a row for each of {folds} folds. Use fewer folds, or more rows.", folds=folds))


def usual_folds(data: Dataset, settings: Settings) -> KFold:
    """Shuffled folds of the training rows, stratified if there are classes."""
    check_folds(data, data.train, settings["n_splits"], bool(data.classes))
    kind = StratifiedKFold if data.classes else KFold
    return kind(settings["n_splits"], shuffle=True, random_state=settings["seed"])


def rare_class(data: Dataset, folds: int) -> str:
    """A sentence if some class cannot be in every fold."""
    counts = np.bincount(data.y_train) if data.classes else np.zeros(0)
    if not ((counts > 0) & (counts < folds)).any():
        return ""
    rarest = int(np.where(counts > 0, counts, folds).argmin())
    return say(
        "“{name}” has fewer rows ({rows}) than there are folds ({folds}), so some folds do not test it at all.",
        name=shorten(data.classes[rarest]),
        rows=counts[rarest],
        folds=folds,
    )


class Progress:
    """Called between a learner's own steps, so that even one long fit can be stopped."""

    def __init__(self, tick: Tick, parts: int) -> None:
        self.tick, self.parts, self.done = tick, parts, 0

    def __call__(self) -> None:
        self.tick(self.done / self.parts)

    def advance(self) -> None:
        self.done += 1
        self()


@contextmanager
def failures_explained() -> Iterator[None]:
    """A learner's refusal, or numbers beyond floating point, as a Problem."""
    try:
        with np.errstate(over="raise", invalid="raise"):
            yield
    except FloatingPointError:
        raise Problem(say("The numbers grew too large to work with. Scale the features, or the target.")) from None
    except ValueError as error:
        raise Problem(why_unfit(str(error))) from None


def why_unfit(error: str) -> str:
    """The learners' usual refusals, in words for people who never see their parameters."""
    if "single class" in error:
        return say("Some training part holds a single class. Shuffle and stratify the rows, or use more of them.")
    if "n_neighbors" in error:
        return say("There are more neighbours than training rows. Ask for fewer neighbours, or use more rows.")
    if "terms" in error:
        return say("That degree makes too many terms, or too large ones. Lower it, or use fewer features.")
    return say("The learner cannot be fitted on these rows: {reason}", reason=error)


def small_plane(data: Dataset) -> Plane:
    """Its grid is coarse, as every picture costs a prediction for each cell. It leaves the test rows to its user."""
    return Plane(replace(data, test=data.test[:0]), size=64)


def picture(plane: Plane, pipeline: Pipeline, learner: Learner) -> Array:
    """All that is kept of a model: its number for each cell, or each cell's winning class and that class's lead."""
    preparation: Any = pipeline.transform
    model, cells = pipeline.model, preparation.from_encoded(plane.cells)
    if not plane.data.classes:
        return model.predict(cells)
    drawn: Any = plane.regions([model.class_scores(cells)], logits=learner.logits, classes=model.classes_)
    return np.array([drawn.winner[0], drawn.lead[0]])


def picture_layer(plane: Plane, pictures: Sequence[Array], at: Sequence[int], **style: Any) -> Layer:
    if not plane.data.classes:
        return plane.surface(pictures, at, **style)
    winners, leads = np.swapaxes(pictures, 0, 1)
    return Regions(plane.grid, PerStep(winners, at), PerStep(leads, at), **style)


def score_name(data: Dataset) -> str:
    return say("accuracy") if data.classes else "R²"


def score_range(*scores: Any) -> tuple[float, float]:
    return span(steady_span(*(np.clip(part, LOWEST, 1) for part in scores)), pad=0.03)


def on_scale(scores: Any) -> Array:
    return np.maximum(scores, LOWEST)


def off_scale_note(*scores: Any) -> str:
    lost = any((np.asarray(part) < LOWEST).any() for part in scores)
    return say("Scores below {lowest} are drawn at the edge.", lowest=num(LOWEST)) if lost else ""


def score_text(score: float) -> str:
    """Always three decimals, so that scores line up."""
    return f"{score:z.3f}".replace("-", "−") if abs(score) < 100 else num(score, 2)


def mean_and_spread(scores: Any) -> str:
    return f"{score_text(np.mean(scores))} ± {score_text(np.std(scores))}"


def described(learner: Learner, params: Mapping[str, float]) -> str:
    """Such as "γ = 0.3, C = 1"."""
    named = [setting for setting in learner.tunable if setting.name in params]
    return ", ".join(f"{say(setting.label)} = {num(params[setting.name])}" for setting in named)


def score_formula(data: Dataset, y: Array, predicted: Array, score: float) -> Formula:
    values = {"name": score_name(data), "score": score_text(score)}
    if data.classes:
        return Formula(r"@name@ = @right@ / @rows@ = @score@", right=int((y == predicted).sum()), rows=len(y), **values)
    if np.ptp(y) == 0:
        return Formula(r"@name@ = @score@", **values)
    errors, total = (num(np.square(y - guess).sum(), 2) for guess in (predicted, y.mean()))
    latex = r"R^2 = 1 - \Sigma (y - \hat y)^2 / \Sigma (y - \bar y)^2 = 1 - @errors@ / @total@ = @score@"
    return Formula(latex, errors=errors, total=total, score=values["score"])


def mean_formula(scores: Sequence[float]) -> Formula:
    terms = [factor(score, 3) for score in scores]
    total = " + ".join(terms if len(terms) <= 5 else [*terms[:2], "…", *terms[-2:]])
    return Formula(
        r"\bar s = (@total@) / @count@ = @mean@", total=total, count=len(terms), mean=score_text(float(np.mean(scores)))
    )


def lower_or_higher(question: str, known: float, coming: float) -> Ask:
    """Compared as they are shown."""
    answer = 1 + int(np.sign(round(coming, 3) - round(known, 3)))
    return Ask(question, [say("Lower"), say("The same"), say("Higher")], answer)


def verdict_panel(data: Dataset, predicted: Array, **panel: Any) -> Panel:
    """The confusion matrix or the residuals, from a prediction for every row."""
    return (confusion_table if data.classes else residual_plot)(data, predicted, **panel)
