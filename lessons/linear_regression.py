"""/linear-regression: a line and its residuals, beside the cost surface that it is walking down."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms import LinearRegression, descent, linear_regression
from algorithms.base import Array, r_squared
from algorithms.descent import DescentStep
from algorithms.linear_regression import LinearModel
from datasets import Builtin, Dataset, Message, Needs, Scaler, fit_scaler
from locales import later, say
from player import (
    ACCENT,
    BAD,
    GOOD,
    TRAIN,
    Axis,
    Caption,
    Choose,
    Field,
    Film,
    Formula,
    Grid,
    Labels,
    Line,
    Note,
    PerStep,
    Place,
    Plot,
    Points,
    Scene,
    Scores,
    Segments,
    Sheet,
)

from . import descending
from .descending import DEGREE, L1_RATIO, LEARNING_RATE, MAX_ITER, TOL
from .kit import (
    SCALING,
    Choice,
    DataUse,
    Lesson,
    Number,
    Picks,
    Plane,
    Preset,
    Settings,
    Spots,
    Tick,
    configure,
    curve_chart,
    factor,
    ladder,
    num,
    residual_plot,
    rounded,
    score_chart,
    span,
    thin,
    vector,
)
from .landscape import Landscape
from .linear_twins import linear_twin

STICKS = 300  # More residuals than this would hide the points.


@dataclass(frozen=True)
class Run:
    algorithm: LinearRegression
    scaler: Scaler
    steps: list[DescentStep[LinearModel]]
    thetas: Array
    destination: Array  # The closed form's θ, which leaves any L1 penalty out.
    r_squared: tuple[Array, Array | None]

    def design(self, X: Array) -> Array:
        return self.steps[0].model.terms(self.scaler.transform(X))


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    scaler = fit_scaler(data.X_train, settings["scaling"])
    X, y = scaler.transform(data.X_train), data.y_train
    descending.check_terms(scaler.transform(data.X), settings["degree"])
    scale_terms = settings["degree"] > 1 and settings["scaling"] != "none"
    algorithm = configure(
        LinearRegression, settings, batch_size=settings["batch_size"] or None, scale_terms=scale_terms
    )
    steps = thin(algorithm.steps(X, y), tick, algorithm.max_iter)
    thetas, terms = np.array([step.theta for step in steps]), steps[0].model.terms

    design = terms(X)
    ridge = algorithm.alpha * (1 - algorithm.l1_ratio) * (len(X) if algorithm.cost == "mean" else 1)
    destination = linear_regression.least_squares(design, y, np.r_[0, np.full(design.shape[1] - 1, ridge)])

    def scores(design: Array, y: Array) -> Array:
        return np.concatenate([r_squared(y, some @ design.T) for some in np.array_split(thetas, 1 + len(y) // 5000)])

    test = scores(terms(scaler.transform(data.X_test)), data.y_test) if len(data.test) > 1 else None
    return Run(algorithm, scaler, steps, thetas, destination, (scores(design, y), test))


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    plane = Plane(data, size=40)
    names = descending.term_names(run.steps[0].model.terms, data.features)
    weights = descending.in_original_units(
        run.steps[0].model.terms, run.scaler, np.vstack([run.thetas, run.destination])
    )
    *equations, best = descending.equations(weights, names)
    updates = say("update"), [step.n_iter for step in run.steps]
    costs, objectives = np.array([(step.cost, step.objective) for step in run.steps]).T
    curves = {say("objective"): objectives, say("cost"): costs if settings["alpha"] else None}
    cost_chart = curve_chart(
        say("Cost by update"), updates, "J", curves, y_range=descending.objective_range(objectives)
    )
    landscape = cost_landscape(data, settings, run, names)
    contours, relief = landscape.contours(say("Cost surface")), landscape.relief(say("The same surface in 3-D"))
    scores = Scores("R²", *run.r_squared)
    simple = len(names) == 2
    return Film(
        captions(data, run, equations),
        main=[line_plot(data, plane, settings, run) if plane.flat else plane_scene(data, plane, run)],
        side=[contours if simple else cost_chart],
        more=[
            closed_form(data, run, best),
            three_words(data, settings, run),
            relief,
            cost_chart if simple else contours,
            score_chart(updates, scores, y_range=(-0.55, 1.05)),
            residual_plot(data, run.design(data.X) @ run.thetas[-1]),
            *[descending.weight_chart(run.thetas, names)] * (not simple),
        ],
        pseudocode=[
            "θ ← 0",
            say("repeat:"),
            say("  take a batch of rows") if settings["batch_size"] else say("  take all rows"),
            say("  errors ← Xθ − y"),
            say("  θ ← θ − α·gradient"),
            say("until the gain is below tol"),
        ],
        scores=scores,
    )


def line_plot(data: Dataset, plane: Plane, settings: Settings, run: Run) -> Plot:
    cells, predictions = run.design(plane.cells), run.thetas @ run.design(plane.X).T
    sticks = np.flatnonzero(~plane.held_out)[:STICKS]
    low, high = span(plane.grid.y, pad=20)
    tips = rounded(np.clip(predictions[:, sticks], low, high), plane.y, 4)
    hover = [Field(say("predicted"), rounded(predictions, plane.y, 4))]
    layers = [
        Segments(
            plane.x[sticks], plane.y[sticks], plane.x[sticks], tips, color=BAD, opacity=0.45, name=say("residual")
        ),
        Line(
            plane.grid.xs, np.clip(cells @ run.destination, low, high), color=GOOD, dash=True, name=say("closed form")
        ),
        plane.surface(run.thetas @ cells.T, name=say("now")),
        plane.points(hover, choose=Choose("row", settings["row"], values=data.rows[plane.rows])),
    ]
    if settings["batch_size"]:
        batches = [np.isin(plane.rows, [] if step.rows is None else data.train[step.rows]) for step in run.steps]
        layers.append(plane.rings(batches, say("batch"), ACCENT))
    for x, _y in settings["query"][:1]:
        answers = run.thetas @ run.design(plane.lift([[x]]))[0]
        texts = PerStep([f"ŷ({num(x)}) = {num(answer)}" for answer in answers])
        layers += [
            Points(x, PerStep(answers), color=ACCENT, size=12, outlined=True),
            Labels(x, PerStep(answers), texts, color=ACCENT, bold=True, align="right", shift=(-10, -12), size=14),
        ]
    return plane.plot(say("The fit"), layers, place=Place("query"))


def plane_scene(data: Dataset, plane: Plane, run: Run) -> Scene:
    grid = replace(plane.grid, columns=16, rows=16)
    heights = run.thetas @ run.design(plane.lift(grid.cells)).T
    predictions = run.thetas @ run.design(plane.X).T
    z_range = span(plane.target, 0, pad=0.15)
    low, high = span(z_range, pad=20)
    sticks = np.flatnonzero(~plane.held_out)[: STICKS // 3]
    ends = np.broadcast_arrays(plane.target[sticks], np.clip(predictions[:, sticks], low, high), np.nan)
    hover = [Field(say("predicted"), rounded(predictions, plane.target, 4))]
    layers = [
        Sheet(
            grid.cells[:, 0],
            grid.cells[:, 1],
            rounded(np.clip(heights, low, high), plane.target, 4),
            16,
            color=1,
            opacity=0.6,
            name=say("now"),
        ),
        Line(
            np.repeat(plane.x[sticks], 3),
            np.repeat(plane.y[sticks], 3),
            rounded(np.stack(ends, axis=-1).reshape(len(heights), -1), plane.target, 4),
            color=BAD,
            width=1,
            name=say("residual"),
        ),
        plane.points(hover, z=plane.target, color=TRAIN, size=plane.size * 0.7),
    ]
    note = say("A slice: the features not shown are held at their medians.") if plane.is_slice else ""
    return Scene(say("The fit"), plane.axis(0), plane.axis(1), Axis(data.target or "", z_range), layers, note=note)


def cost_landscape(data: Dataset, settings: Settings, run: Run, names: list[str]) -> Landscape:
    """The objective over the weight and the intercept, or the first two weights with the rest at the destination."""
    shown = [1, 0] if len(names) == 2 else [1, 2]
    design, algorithm = run.design(data.X_train), run.algorithm
    share = 1 / len(design) if algorithm.cost == "mean" else 1
    errors, pair = design @ run.destination - data.y_train, design[:, shown]

    def objective(spots: Array) -> Array:
        away = spots - run.destination[shown]
        cost = share * (
            errors @ errors / 2 + away @ (pair.T @ errors) + (away @ (pair.T @ pair) * away).sum(axis=1) / 2
        )
        rest = np.delete(run.destination, [0, *shown])
        weights = spots[:, np.flatnonzero(shown)]
        l1, l2 = (np.power(np.abs(weights), n).sum(axis=1) + np.power(np.abs(rest), n).sum() for n in (1, 2))
        return cost + algorithm.alpha * (algorithm.l1_ratio * l1 + (1 - algorithm.l1_ratio) * l2 / 2)

    scaled = settings["scaling"] != "none"
    titles = [
        say("intercept b")
        if not j
        else say("weight of scaled {name}", name=names[j])
        if scaled
        else say("weight of {name}", name=names[j])
        for j in shown
    ]
    goal = run.destination[shown]
    reach = 0.75 * float(np.abs(goal).max()) or 1.0
    across, up = ((centre - reach * 1.1, centre + reach * 1.1) for centre in (goal * 0.65).tolist())
    grid = Grid(across, up, 140, 140)
    marks = [Points(*goal[:, None], color=GOOD, shape=7, size=13, name=say("closed form"))]
    note = say("A slice: the other weights are held at their closed-form values.") if len(names) > 2 else ""
    return Landscape(objective, grid, titles, [("", 1, run.thetas[:, shown])], marks, note)


def captions(data: Dataset, run: Run, equations: list[str]) -> list[Caption]:
    fit = [Formula(r"\hat y = @sum@", sum=equation) for equation in equations]
    start = say("All weights start at 0, so every prediction is 0. The residuals show how wrong that is.")
    made = [Caption(say("Start"), start, [fit[0], Formula("J = @cost@", cost=num(run.steps[0].cost))], [0])]
    rule = r"(b, w) \leftarrow (b, w) - \alpha \nabla J = @old@ - @rate@ \cdot @gradient@ = @new@"
    if run.algorithm.alpha:
        rule = r"(b, w) \leftarrow \operatorname{shrink}(@old@ - @rate@ \cdot @gradient@) = @new@"
    for before, step, equation in zip(run.steps, run.steps[1:], fit[1:], strict=False):
        old = vector(before.theta, 2, 4) if step.n_iter == before.n_iter + 1 else "(b, w)"
        numbers = {
            "rate": num(step.learning_rate),
            "gradient": vector(step.gradient, 2, 4),
            "new": vector(step.theta, 2, 4),
        }
        formulas = [Formula(rule, old=old, **numbers), equation]
        made.append(descending.caption(before, step, formulas, [5] if step.stopped else [2, 3, 4]))
    return made


def closed_form(data: Dataset, run: Run, equation: str) -> Note:
    algorithm = run.algorithm
    words: list[str | Formula] = [
        say("Squared error makes a bowl, so its lowest point can be had without any descent.")
    ]
    x, y = data.X_train[:, 0], data.y_train
    if len(run.destination) == 2 and not algorithm.alpha and np.ptp(x):
        together, spread = (x - x.mean()) @ (y - y.mean()), np.square(x - x.mean()).sum()
        slope = together / spread
        words += [
            Formula(
                r"w = \frac{\sum (x - \bar x)(y - \bar y)}{\sum (x - \bar x)^2} = \frac{@together@}{@spread@} = @w@",
                together=num(together),
                spread=num(spread),
                w=num(slope),
            ),
            Formula(
                r"b = \bar y - w \bar x = @y@ - @w@ \cdot @x@ = @b@",
                y=num(y.mean()),
                w=factor(slope),
                x=factor(x.mean()),
                b=num(y.mean() - slope * x.mean()),
            ),
        ]
    else:
        ridge = r"\theta = (X^\top X + \lambda I)^{-1} X^\top y = @theta@"
        plain = r"\theta = (X^\top X)^{-1} X^\top y = @theta@"
        words.append(
            Formula(ridge if algorithm.alpha and algorithm.l1_ratio < 1 else plain, theta=vector(run.destination))
        )
    words.append(f"ŷ = {equation}")
    if algorithm.alpha and algorithm.l1_ratio:
        words.append(say("An L1 penalty has no closed form, so this leaves it out, and descent ends nearer to 0."))
    return Note(say("The destination"), words)


def three_words(data: Dataset, settings: Settings, run: Run) -> Note:
    """Loss, cost and objective, which books often use for one another."""
    picked = np.flatnonzero(np.isin(data.rows, settings["row"]))
    row = picked[0] if len(picked) else data.train[0]
    assert data.y is not None
    guesses, truth = run.thetas @ run.design(data.X[[row]])[0], data.y[row]
    summed = run.algorithm.cost == "sum"
    texts = [
        say("The loss is one row's. This is row {row}; click a point for another.", row=data.rows[row]),
        say(
            "The cost is all {rows} training rows'. Summed, its gradient is {rows} times the mean's, so the learning "
            "rate must be that many times smaller.",
            rows=len(data.train),
        )
        if summed
        else say("The cost is all {rows} training rows': half the mean squared error.", rows=len(data.train)),
        say("The objective is what descent lowers: the cost plus any penalty."),
    ]
    cost = r"\tfrac12 \sum (\hat y - y)^2 = @cost@" if summed else r"\tfrac{1}{2m} \sum (\hat y - y)^2 = @cost@"
    loss = r"\tfrac12 (\hat y - y)^2 = \tfrac12 (@guess@ - @truth@)^2 = @loss@"
    words = [
        [
            texts[0],
            Formula(loss, guess=num(guess), truth=factor(truth), loss=num((guess - truth) ** 2 / 2)),
            texts[1],
            Formula(cost, cost=num(step.cost)),
            texts[2],
            Formula(
                "J = @cost@ + @penalty@ = @all@",
                cost=num(step.cost),
                penalty=num(step.penalty),
                all=num(step.objective),
            ),
        ]
        for step, guess in zip(run.steps, guesses.tolist(), strict=True)
    ]
    return Note(say("Loss, cost and objective"), PerStep(words))


def needs(settings: Settings) -> Needs:
    """A line over one feature, or a plane where two are chosen or the data is made for two."""
    two = len(settings["features"]) > 1 if settings["features"] else settings["dataset"] in ("plane", "hills")
    return Needs("numbers", features=2 if two else 1)


WORKED = Builtin.from_rows(Message("Five points"), ["x", "y"], [(2, 16), (4, 24), (2, 18), (3, 20), (6, 30)], "numbers")

LESSON = Lesson(
    id="linear-regression",
    title=later("Linear regression"),
    question=later("How does a line find its way to the data?"),
    data=DataUse(needs, "line", {"five_points": WORKED}, {"n_samples": 100}),
    settings=[
        LEARNING_RATE,
        Number(
            "batch_size",
            later("Rows per update"),
            later("All is batch descent, 1 is stochastic, and between is mini-batch."),
            0,
            (0, 1, 2, 4, 8, 16, 32, 64),
            {0: later("all")},
        ),
        DEGREE,
        MAX_ITER,
        Number(
            "alpha",
            later("Penalty strength"),
            later("Pulls the weights towards 0."),
            0.0,
            (0.0, *ladder(1e-4, 100)),
            folded=True,
        ),
        L1_RATIO,
        SCALING,
        Choice(
            "cost",
            later("Cost"),
            later(
                "Some books sum. That multiplies the gradient, and so in effect the learning rate, by the number of "
                "rows."
            ),
            "mean",
            {"mean": later("Half the mean squared error"), "sum": later("Half the sum of squared errors")},
            folded=True,
        ),
        replace(TOL, help=later("The run stops when an update gains less than this share of the target's variance.")),
        Spots("query", later("Predict at"), later("Click the plot, or type x,0."), (), folded=True, view=True),
        Picks("row", later("Row to follow"), later("Click a point, or type its number."), (), folded=True, view=True),
    ],
    presets=[
        Preset(
            "worked",
            later("Worked example"),
            later("Which line fits five points best, and what does it say at x = 5?"),
            later("Descent creeps along the valley to the closed form's slope and intercept."),
            {"dataset": "five_points", "scaling": "none", "max_iter": 2000, "tol": 0.0, "query": ((5.0, 0.0),)},
        ),
        Preset(
            "diverge",
            later("Too fast"),
            later("What if each step is too long?"),
            later("The line swings ever wider, and the path climbs out of the bowl."),
            {"dataset": "line", "learning_rate": 2.1, "max_iter": 100},
        ),
        Preset(
            "unscaled",
            later("No scaling"),
            later("Why scale the feature?"),
            later("Unscaled, the bowl is a narrow valley: the path zigzags across it, then crawls along it."),
            {"dataset": "line", "scaling": "none", "learning_rate": 0.05},
        ),
        Preset(
            "stochastic",
            later("One row at a time"),
            later("Can single rows find the way?"),
            later("Each update pleases one ringed row. The path wanders, but towards the same place."),
            {"dataset": "line", "batch_size": 1, "max_iter": 100},
        ),
        Preset(
            "overfit",
            later("Overfitting"),
            later("Is degree 12 better than degree 3?"),
            later("The closed form swerves to meet every training row, and misses the hollow ones. Add a penalty."),
            {"dataset": "curve", "n_samples": 20, "test_size": 0.3, "degree": 12, "max_iter": 5000, "tol": 0.0},
        ),
        Preset(
            "outliers",
            later("Outliers"),
            later("How much can a few rows pull?"),
            later("Errors are squared, so the longest residuals drag the line away from the rest."),
            {"dataset": "line_outliers"},
        ),
        Preset(
            "plane",
            later("Two features"),
            later("What does the line become with two features?"),
            later("A plane. Drag to turn the view."),
            {"dataset": "plane", "max_iter": 50},
        ),
    ],
    record=record,
    film=film,
    source=[linear_regression, descent],
    predictor=lambda _data, _settings, run: lambda X: run.design(X) @ run.thetas[-1],
    twin=lambda data, _settings, run: linear_twin(run.algorithm, run.scaler.transform(data.X_train), data.y_train),
)
