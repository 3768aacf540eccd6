"""/logistic-regression: a probability surface, tilted and bent by gradient descent."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms import LogisticRegression, descent, logistic_regression
from algorithms.base import Array, sigmoid, softmax
from algorithms.descent import DescentStep
from algorithms.logistic_regression import LogisticModel, indicators, softplus
from datasets import Dataset, Needs, Scaler, fit_scaler
from locales import later, say
from player import (
    ACCENT,
    BAD,
    INK,
    MUTED,
    Axis,
    Caption,
    Field,
    Film,
    Formula,
    Line,
    Link,
    Note,
    PerStep,
    Plot,
    Points,
    Scores,
)

from . import descending
from .descending import DEGREE, L1_RATIO, LEARNING_RATE, MAX_ITER, TOL
from .kit import (
    SCALING,
    Choice,
    DataUse,
    Lesson,
    Number,
    Plane,
    Preset,
    Settings,
    Switch,
    Tick,
    configure,
    confusion_table,
    curve_chart,
    ladder,
    num,
    score_chart,
    span,
    thin,
    vector,
)
from .linear_twins import logistic_twin


@dataclass(frozen=True)
class Run:
    algorithm: LogisticRegression
    scaler: Scaler
    steps: list[DescentStep[LogisticModel]]
    thetas: Array  # (steps, terms, columns)
    accuracy: tuple[Array, Array | None]
    test_loss: Array | None
    predicted: Array  # The last model's class for every row.

    @property
    def model(self) -> LogisticModel:
        return self.steps[-1].model

    def design(self, X: Array) -> Array:
        return self.model.terms(self.scaler.transform(X))


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    scaler = fit_scaler(data.X_train, settings["scaling"])
    X = scaler.transform(data.X)
    descending.check_terms(X, settings["degree"])
    algorithm = configure(
        LogisticRegression, settings, scale_terms=settings["degree"] > 1 and settings["scaling"] != "none"
    )
    steps = thin(algorithm.steps(X[data.train], data.y_train), tick, algorithm.max_iter)
    model, thetas = steps[-1].model, np.array([step.theta for step in steps])

    def accuracy(rows: Array, y: Array) -> Array:
        design, right = model.terms(X[rows]), []
        for some in np.array_split(thetas, 1 + len(rows) * thetas[:, 0].size // 10**6):
            tick(1)
            right += [(model.classes_[winners(activations(design, some))] == y).mean(axis=1)] * bool(len(some))
        return np.concatenate(right)

    test_loss = None
    if len(data.test) and np.isin(data.y_test, model.classes_).all():
        design, Y = (
            model.terms(X[data.test]),
            indicators(np.searchsorted(model.classes_, data.y_test), len(model.classes_)),
        )
        sigmoids = Y.shape[1] == 1 or model.one_vs_rest
        test_loss = np.array([logistic_regression.log_loss(design, Y, theta, sigmoids)[0] for theta in thetas])
    scores = accuracy(data.train, data.y_train), accuracy(data.test, data.y_test) if len(data.test) else None
    return Run(algorithm, scaler, steps, thetas, scores, test_loss, model.predict(X))


def activations(design: Array, thetas: Array) -> Array:
    """A = Xθ at every step, as (steps, columns, rows)."""
    flat = thetas.transpose(0, 2, 1).reshape(-1, design.shape[1]) @ design.T
    return flat.reshape(len(thetas), thetas.shape[2], len(design))


def winners(A: Array) -> Array:
    return (A[:, 0] > 0).view(np.uint8) if A.shape[1] == 1 else A.argmax(axis=1)


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    plane, model = Plane(data), run.model
    binary = run.thetas.shape[2] == 1
    cells = run.design(plane.cells).T.astype(
        np.float32 if np.abs(run.thetas).max() < 1e6 and settings["scaling"] != "none" else float
    )
    surfaces = (theta[:, 0] @ cells if binary else (theta.T @ cells).T for theta in run.thetas.astype(cells.dtype))
    A = activations(run.design(plane.X), run.thetas)
    predicted = model.classes_[winners(A)].astype(np.uint8)

    # With several classes, the panels on one z follow the last class.
    subject = data.classes[model.classes_[-1]]
    if binary:
        chance = Field(f"P({subject})", PerStep(sigmoid(A[:, 0].astype(np.float32)), decimals=2))
    else:
        chances = softmax(-softplus(-A) if model.one_vs_rest else A, axis=1)
        chance = Field(say("probability of that class"), PerStep(chances.max(axis=1), decimals=2))
    hover = [Field(say("predicted"), PerStep(predicted), data.classes), chance]
    layers = [
        plane.regions(surfaces, logits=True, classes=model.classes_),
        *plane.mistakes(predicted),
        plane.points(hover),
    ]

    updates = say("update"), [step.n_iter for step in run.steps]
    costs = np.array([step.cost for step in run.steps])
    losses = {say("training"): costs, say("test"): run.test_loss}
    scores = Scores(say("accuracy"), *run.accuracy)
    names = descending.term_names(model.terms, data.features)
    return Film(
        captions(data, run),
        main=[plane.plot(say("Decision boundary"), layers)],
        side=[
            curve_chart(
                say("Log loss"), updates, say("mean log loss"), losses, y_range=descending.objective_range(costs)
            )
        ],
        more=[
            sigmoid_plot(data, plane, run, A, subject),
            story(data, run, names, subject),
            convexity_plot(data, run),
            descending.weight_chart(run.thetas[:, :, -1], names),
            score_chart(updates, scores),
            confusion_table(data, run.predicted),
        ],
        pseudocode=[
            "θ ← 0",
            say("repeat:"),
            "  A ← Xθ",
            "  E ← g(A) − y",
            "  θ ← θ − α·XᵀE / m",
            *[say("  shrink θ by the penalty")] * (settings["C"] < np.inf),
            say("until the gain is below tol"),
        ],
        scores=scores,
    )


def captions(data: Dataset, run: Run) -> list[Caption]:
    """The three vectorised steps, shown for the first rows and weights of the last class."""
    model, penalised = run.model, np.inf > run.algorithm.C
    A = activations(run.design(data.X[data.train[:4]]), run.thetas)
    sigmoids = A.shape[1] == 1 or model.one_vs_rest
    errors = (sigmoid(A) if sigmoids else softmax(A, axis=1))[:, -1] - (data.y_train[:4] == model.classes_[-1])
    start = say("All weights are 0, so every class is as likely as any other, everywhere. g is the sigmoid.")
    if not sigmoids:
        start = say("All weights are 0, so every class is as likely as any other, everywhere. g is the softmax.")
    made = [Caption(say("Start"), start, [Formula(r"J = @cost@", cost=num(run.steps[0].cost))], [0])]
    for index, (before, step) in enumerate(zip(run.steps, run.steps[1:], strict=False)):
        weights = {
            "rate": num(step.learning_rate),
            "gradient": vector(step.gradient[:, -1], 2),
            "new": vector(step.theta[:, -1], 2),
        }
        formulas = [Formula(UPDATE_AND_SHRINK if penalised else UPDATE, **weights)]
        if step.n_iter == before.n_iter + 1:  # Otherwise the frame before does not hold the θ that was used.
            formulas[:0] = [
                Formula(r"A = X\theta = @A@", A=vector(A[index, -1], 2)),
                Formula(r"E = g(A) - y = @E@", E=vector(errors[index], 2)),
            ]
        lines = [5 + penalised] if step.stopped else range(2, 5 + penalised)
        made.append(descending.caption(before, step, formulas, lines))
    return made


UPDATE = r"\theta \leftarrow \theta - \alpha X^\top E / m = \theta - @rate@ \cdot @gradient@ = @new@"
UPDATE_AND_SHRINK = (
    r"\theta \leftarrow \operatorname{shrink}(\theta - \alpha X^\top E / m) = "
    r"\operatorname{shrink}(\theta - @rate@ \cdot @gradient@) = @new@"
)


def sigmoid_plot(data: Dataset, plane: Plane, run: Run, A: Array, subject: str) -> Plot:
    """Under the softmax, a class's probability is the sigmoid of its lead over all the others together."""
    some = np.arange(len(plane.rows))[:: -(-len(plane.rows) // 300)]
    z = A[:, -1, some]
    if A.shape[1] > 1 and not run.model.one_vs_rest:
        z = z - np.logaddexp.reduce(A[:, :-1, some], axis=1)
    reach = float(np.clip(np.ceil(np.abs(z[-1]).max()), 6, 30))
    z, along = np.clip(z, -reach, reach), np.linspace(-reach, reach, 200)
    labels, rows = plane.target[some], data.rows[plane.rows[some]]
    position = PerStep(z, decimals=1), PerStep(sigmoid(np.round(z, 1)), decimals=2)
    layers = [
        Line([-reach, 0, 0, reach], [0, 0, 1, 1], name=say("hard step"), color=MUTED, dash=True, width=1.5),
        Line(along, sigmoid(along), name=say("sigmoid"), color=INK, width=1.5),
        Points(
            *position,
            color=labels,
            shape=labels,
            hollow=plane.held_out[some],
            hover=[Field(say("Row"), rows)],
            link=Link("row", rows),
        ),
    ]
    note = (
        say("{shown} of {rows} rows are drawn.", shown=len(some), rows=len(data.X)) if len(some) < len(data.X) else ""
    )
    return Plot(
        say("Each row at its z"),
        Axis("z", span(-reach, reach)),
        Axis(f"g(z): {subject}", (-0.06, 1.06)),
        layers,
        note=note,
    )


def story(data: Dataset, run: Run, names: list[str], subject: str) -> Note:
    sums = descending.equations(descending.in_original_units(run.model.terms, run.scaler, run.thetas[:, :, -1]), names)
    rows = len(data.train)
    paragraphs = [
        say("A weighted sum z scores each row for “{name}”. In the data's own units:", name=subject),
        say(
            "A hard step would say yes above 0 and no below, but it is flat, so it shows no way downhill. The sigmoid "
            "g is a soft step, and reads as a probability."
        ),
        say(
            "The likelihood multiplies the probabilities given to the true labels. Its negative logarithm, per row, "
            "is the log loss:"
        ),
    ]
    loss = r"L = \prod_i P(y_i) = e^{@log@}, \quad J = -\frac{\ln L}{m} = @cost@"
    words = [
        [
            paragraphs[0],
            f"z = {total}",
            *paragraphs[1:],
            Formula(loss, log=num(-step.cost * rows, 2), cost=num(step.cost)),
        ]
        for step, total in zip(run.steps, sums, strict=True)
    ]
    return Note(say("From a hard step to the log loss"), PerStep(words))


def convexity_plot(data: Dataset, run: Run) -> Plot:
    """Both costs along the line through 0 and the last θ. A convex cost bends upwards along every line."""
    rows = data.train[:500]
    z, y = run.design(data.X[rows]) @ run.thetas[-1, :, -1], data.y_train[:500] == run.model.classes_[-1]
    along = np.linspace(-8, 8, 81)
    Z = np.outer(along, z / (np.abs(z).mean() or 1))
    layers = [
        Line(along, (softplus(Z) - Z * y).mean(axis=1), name=say("log loss"), color=ACCENT),
        Line(along, np.square(sigmoid(Z) - y).mean(axis=1), name=say("squared error"), color=BAD, dash=True),
    ]
    note = say(
        "Squared error is not convex here: it flattens where the model is confidently wrong, and descent stalls "
        "there. The log loss is one bowl, steepest where the model is worst."
    )
    x_axis = Axis(say("weights, along the line through 0 and the last θ"), (-8, 8))
    return Plot(say("Why not squared error?"), x_axis, Axis(say("cost"), (0, 2)), layers, note=note, gridlines=True)


LESSON = Lesson(
    id="logistic-regression",
    title=later("Logistic regression"),
    question=later("How does a weighted sum become a probability?"),
    data=DataUse(Needs("classes"), "two_blobs"),
    settings=[
        replace(LEARNING_RATE, default=0.3),
        DEGREE,
        Number(
            "C",
            later("C"),
            later("A smaller C holds the weights closer to 0."),
            1.0,
            (*ladder(1e-4, 1e4), np.inf),
            {np.inf: later("no penalty")},
        ),
        MAX_ITER,
        L1_RATIO,
        Choice(
            "multi_class",
            later("Several classes"),
            later("One softmax over all, or a sigmoid for each against the rest."),
            "multinomial",
            {"multinomial": later("Softmax"), "ovr": later("One against the rest")},
            folded=True,
        ),
        TOL,
        SCALING,
        Switch("penalize_intercept", later("Penalise the intercept"), later("As liblinear does."), False, folded=True),
    ],
    presets=[
        Preset(
            "xor",
            later("A line fails"),
            later("Can a straight boundary learn XOR?"),
            later("The loss stays near ln 2 = 0.693, a coin's. Then set the degree to 2."),
            {"dataset": "xor", "noise": 0.2},
        ),
        Preset(
            "moons",
            later("Bend the boundary"),
            later("How can a linear model follow the moons?"),
            later("It weighs powers of the features. The sum is still linear in the weights."),
            {"dataset": "moons", "noise": 0.2, "degree": 3, "learning_rate": 1.0, "C": 100.0, "max_iter": 2000},
        ),
        Preset(
            "zeros",
            later("L1 finds zeros"),
            later("Which of 14 terms does a circle need?"),
            later("Under Weights, below, most bars end at exactly 0 and the squares remain."),
            {"dataset": "circles", "noise": 0.2, "degree": 4, "l1_ratio": 1.0, "C": 0.1, "max_iter": 2000},
        ),
        Preset(
            "softmax",
            later("Three classes"),
            later("How do three species share the plane?"),
            later("Each has its own weighted sum, and the softmax turns the three into probabilities."),
            {"dataset": "iris", "max_iter": 500},
        ),
        Preset(
            "too-fast",
            later("Too fast"),
            later("What does a huge learning rate do?"),
            later("The boundary swings about, and the loss jumps instead of settling."),
            {"dataset": "diagonal", "noise": 1.0, "learning_rate": 30.0, "max_iter": 30},
        ),
    ],
    record=record,
    film=film,
    source=[logistic_regression, descent],
    predictor=lambda _data, _settings, run: lambda X: run.model.predict(run.scaler.transform(X)),
    twin=lambda data, _settings, run: logistic_twin(run.algorithm, run.scaler.transform(data.X_train), data.y_train),
)
