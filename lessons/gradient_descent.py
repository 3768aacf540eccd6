"""/gradient-descent: the optimiser by itself, alone or in a race."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms import GradientDescent, descent
from algorithms.base import Array
from algorithms.descent import DescentStep
from locales import later, say
from player import (
    ACCENT,
    INK,
    MUTED,
    Ask,
    Axis,
    Caption,
    Film,
    Formula,
    Grid,
    Layer,
    Line,
    Panel,
    PerStep,
    Place,
    Plot,
    Points,
    Scores,
    Segments,
    Table,
)

from . import descending
from .descending import LEARNING_RATE, MAX_ITER, TOL
from .kit import (
    Choice,
    Lesson,
    Number,
    Preset,
    Settings,
    Spots,
    Tick,
    Twin,
    configure,
    curve_chart,
    frames,
    ladder,
    num,
    span,
    vector,
)
from .landscape import Landscape
from .surfaces import SURFACES, Surface

LADDER = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
OPTIMIZERS = {"plain": later("Plain descent"), "momentum": later("Momentum"), "adam": later("Adam")}
RULES = {
    "plain": r"\theta \leftarrow \theta - \alpha \nabla J = @old@ - @rate@ \cdot @gradient@ = @new@",
    "momentum": r"v \leftarrow \beta v + @gradient@, \quad \theta \leftarrow @old@ - @rate@ \cdot v = @new@",
    "adam": r"\nabla J = @gradient@, \quad \theta \leftarrow @old@ - @rate@ \cdot \hat m / \sqrt{\hat v} = @new@",
}


@dataclass(frozen=True)
class Racer:
    algorithm: GradientDescent
    steps: list[DescentStep[Array]]  # One for each frame: a racer that has stopped stays where it is.

    @property
    def path(self) -> Array:
        return np.array([step.theta for step in self.steps])

    @property
    def costs(self) -> Array:
        return np.array([step.cost for step in self.steps])


def surface_of(settings: Settings) -> Surface:
    return SURFACES[settings["surface"], settings["parameters"]]


def record(_data: None, settings: Settings, tick: Tick) -> list[Racer]:
    surface, algorithm = surface_of(settings), configure(GradientDescent, settings)
    starts = [np.clip(spot[: settings["parameters"]], -100, 100) for spot in settings["start"]] or [
        np.array(surface.start)
    ]
    entries = {
        "alone": [(algorithm, starts[-1])],
        "rates": [(replace(algorithm, learning_rate=rate), starts[-1]) for rate in LADDER],
        "optimizers": [(replace(algorithm, optimizer=name), starts[-1]) for name in ("plain", "momentum", "adam")],
        "starts": [(algorithm, start) for start in (starts if settings["start"] else surface.spread)],
    }[settings["race"]]
    runs: list[list[DescentStep[Array]]] = []
    for entrant, start in entries:
        tick(len(runs) / len(entries))
        runs.append(list(entrant.steps(surface.function, start)))
    shown = frames(max(map(len, runs)))
    return [
        Racer(entry[0], [run[min(n, len(run) - 1)] for n in shown]) for entry, run in zip(entries, runs, strict=True)
    ]


def film(_data: None, settings: Settings, racers: list[Racer]) -> Film:
    surface, alone = surface_of(settings), len(racers) == 1
    names = [name_of(racer, settings["race"]) for racer in racers]
    colors = [1] if alone else list(range(len(racers)))
    updates = np.max([[step.n_iter for step in racer.steps] for racer in racers], axis=0)
    place = Place("start", settings["start"], keep=7 if settings["race"] == "starts" else 1)
    more: list[Panel] = []
    if settings["parameters"] == 2:
        paths = [(name, color, racer.path) for name, color, racer in zip(names, colors, racers, strict=True)]
        grid = Grid((-4.8, 4.8), (-3.2, 3.2), 150, 100)
        landscape = Landscape(
            lambda spots: surface.function(spots.T)[0],
            grid,
            ["θ₁", "θ₂"],
            paths,
            arrow(surface, racers),
            say("Click to choose the start."),
        )
        main = landscape.contours(say("The cost from above"), place=place)
        more.append(landscape.relief(say("The same surface in 3-D")))
    else:
        main = profile(surface, racers, names, colors, place)

    costs = {name: racer.costs for name, racer in zip(names, racers, strict=True)}
    starting, lowest = max(cost[0] for cost in costs.values()), min(cost.min() for cost in costs.values())
    heights = span(lowest, starting + (starting - lowest) / 4)
    cost_chart = curve_chart(
        say("Cost by update"), (say("update"), updates), "J", costs, colors=colors, y_range=heights
    )
    lengths = {
        name: np.linalg.norm(surface.function(racer.path.T)[1], axis=0)
        for name, racer in zip(names, racers, strict=True)
    }
    more.append(
        curve_chart(
            say("Steepness by update"),
            (say("update"), updates),
            "‖∇J‖",
            lengths,
            colors=colors,
            log_y=True,
            note=say("A plain step is α times this long, so it shrinks as the ground levels out."),
        )
    )
    rule = {
        "plain": "  θ ← θ − α·g",
        "momentum": "  v ← β·v + g;  θ ← θ − α·v",
        "adam": "  θ ← θ − α·mean(g) / √mean(g²)",
    }
    return Film(
        solo_captions(racers[0]) if alone else race_captions(racers, names, updates),
        main=[main],
        side=[cost_chart]
        if alone
        else [replace(cost_chart, layers=[replace(layer, name="") for layer in cost_chart.layers])],
        more=more if alone else [standings(racers, names), *more],
        pseudocode=[
            say("θ ← the start"),
            say("repeat:"),
            "  g ← ∇J(θ)",
            rule[racers[0].algorithm.optimizer],
            say("until the gain is below tol"),
        ],
        scores=Scores(say("cost"), np.min(list(costs.values()), axis=0)),
        pace=min(max(len(updates) / 10, 2), 30),
    )


def name_of(racer: Racer, race: str) -> str:
    if race == "rates":
        return f"α = {num(racer.algorithm.learning_rate)}"
    return {"alone": "", "starts": vector(racer.steps[0].theta)}.get(race, say(OPTIMIZERS[racer.algorithm.optimizer]))


def arrow(surface: Surface, racers: list[Racer]) -> list[Layer]:
    """−α∇J from where a lone racer stands: for plain descent, exactly its next step."""
    if len(racers) > 1:
        return []
    here = racers[0].path.T
    heights, slopes = surface.function(here)
    there = here - racers[0].algorithm.learning_rate * slopes
    ends = (here[0], here[1], there[0], there[1]) if len(here) == 2 else (here[0], heights, there[0], heights)
    return [Segments(*map(PerStep, ends), color=ACCENT, width=2.5, arrow=True, name="−α∇J")]


def profile(surface: Surface, racers: list[Racer], names: list[str], colors: list[int], place: Place) -> Plot:
    along = np.linspace(-4, 4, 300)
    heights = surface.function(along[None])[0]
    layers: list[Layer] = [Line(along, heights, color=MUTED, width=2.5)]
    if len(racers) == 1:
        x, (y, (slope,)) = racers[0].path[:, 0], surface.function(racers[0].path.T)
        ends = map(PerStep, (x - 0.8, y - 0.8 * slope, x + 0.8, y + 0.8 * slope))
        layers.append(Segments(*ends, color=INK, dash=True, name=say("slope")))
    for racer, name, color in zip(racers, names, colors, strict=True):
        x, y, frame = racer.path[:, 0], racer.costs, np.arange(len(racer.steps))
        layers += [
            Line(x, y, color=color, count=PerStep(frame + 1), name=name),
            Points(x, y, color=color, size=6, since=frame + 1),
        ]
    axes = Axis("θ", (-4, 4)), Axis("J(θ)", span(heights.min(), min(heights.max(), surface.ceiling)))
    return Plot(
        say("The cost"), *axes, [*layers, *arrow(surface, racers)], place=place, note=say("Click to choose the start.")
    )


def solo_captions(racer: Racer) -> list[Caption]:
    first = racer.steps[0]
    start = say("The gradient points straight uphill. The arrow is its opposite, times the learning rate.")
    numbers = {"theta": vector(first.theta), "cost": num(first.cost), "gradient": vector(first.gradient)}
    made = [Caption(say("Start"), start, [Formula(r"J@theta@ = @cost@, \quad \nabla J = @gradient@", **numbers)], [0])]
    for before, step in zip(racer.steps, racer.steps[1:], strict=False):
        old = vector(before.theta, decimals=4) if step.n_iter == before.n_iter + 1 else "θ"
        numbers = {
            "rate": num(step.learning_rate),
            "gradient": vector(step.gradient, decimals=4),
            "new": vector(step.theta, decimals=4),
        }
        rule = Formula(RULES[racer.algorithm.optimizer], old=old, **numbers)
        made.append(descending.caption(before, step, [rule], [4] if step.stopped else [2, 3]))
    return made


def race_captions(racers: list[Racer], names: list[str], updates: Array) -> list[Caption]:
    made = [
        Caption(
            say("Start"),
            say("The racers set off together, each by the same rule: step against the gradient."),
            lines=[0],
        )
    ]
    costs = np.array([racer.costs for racer in racers]).T
    for frame in range(1, len(updates)):
        leader = int(costs[frame].argmin())
        sentence = say("{name} is lowest, at {cost}.", name=names[leader], cost=num(costs[frame, leader]))
        states = [
            Formula("@name@: @state@", name=name, state=" " + state(racer, frame))
            for name, racer in zip(names, racers, strict=True)
        ]
        ask = Ask(say("Who will be lowest after the next update?"), names, leader) if frame in (1, 10) else None
        made.append(Caption(say("Update {number}", number=updates[frame]), sentence, states, [2, 3], ask))
    return made


def state(racer: Racer, frame: int) -> str:
    """How a racer is doing, judged from its last two gradients."""
    step, before = racer.steps[frame], racer.steps[max(frame - 1, 0)]
    if step.stopped in ("converged", "diverged"):
        return say("converged") if step.stopped == "converged" else say("diverged")
    if step.gradient @ before.gradient < 0:
        return say("oscillating")
    # Crawling: an update changes the gradient by under 3%, so hundreds more are needed.
    slow = np.linalg.norm(step.gradient - before.gradient) < 0.03 * (step.n_iter - before.n_iter) * np.linalg.norm(
        step.gradient
    )
    slow &= step.n_iter > 1
    return say("crawling") if slow else say("descending")


def standings(racers: list[Racer], names: list[str]) -> Table:
    rows = [
        [
            [
                name,
                str(racer.steps[frame].n_iter),
                vector(racer.steps[frame].theta),
                num(racer.steps[frame].cost),
                state(racer, frame),
            ]
            for name, racer in zip(names, racers, strict=True)
        ]
        for frame in range(len(racers[0].steps))
    ]
    return Table(say("Standings"), ["", say("updates"), "θ", "J", ""], PerStep(rows))


def fitscope_minimum(algorithm: Any, function: Callable[..., Any], start: list[float]) -> Array:
    return algorithm.fit(function, start)


def twin(_data: None, settings: Settings, racers: list[Racer]) -> Twin:
    arguments = {
        "algorithm": racers[0].algorithm,
        "function": surface_of(settings).function,
        "start": racers[0].path[0].tolist(),
    }
    return Twin(
        "θ",
        fitscope_minimum,
        None,
        arguments,
        say("scikit-learn has no optimiser for a function of your own, so here is ours alone."),
    )


LESSON = Lesson(
    id="gradient-descent",
    title=later("Gradient descent"),
    question=later("How do you find the bottom when you can only feel the slope?"),
    data=None,
    settings=[
        Choice(
            "surface",
            later("Surface"),
            later("The cost to walk down."),
            "bowl",
            {
                "bowl": later("Bowl"),
                "valley": later("Narrow valley"),
                "saddle": later("Saddle"),
                "minima": later("Several minima"),
            },
        ),
        replace(
            LEARNING_RATE,
            default=0.03,
            stops=ladder(0.001, 1, (1, 2, 3, 5)),
            when=lambda settings: settings["race"] != "rates",
        ),
        Choice(
            "race",
            later("Race"),
            later("Several runs on one timeline."),
            "alone",
            {
                "alone": later("No race"),
                "rates": later("Seven learning rates"),
                "optimizers": later("Three optimisers"),
                "starts": later("Several starts"),
            },
        ),
        Choice(
            "optimizer",
            later("Optimiser"),
            later("Momentum and Adam remember earlier gradients."),
            "plain",
            OPTIMIZERS,
            when=lambda settings: settings["race"] != "optimizers",
        ),
        Number("parameters", later("Parameters"), later("One gives a curve, two a surface."), 2, (1, 2)),
        replace(MAX_ITER, default=100, stops=MAX_ITER.stops[:-2], folded=True),
        replace(TOL, default=1e-4),
        Number(
            "momentum",
            later("Momentum β"),
            later("The share of the last move that is kept."),
            0.9,
            (0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99),
            folded=True,
        ),
        Spots("start", later("Start"), later("Click the plot, or type θ₁,θ₂."), (), folded=True),
    ],
    presets=[
        Preset(
            "ladder",
            later("The ladder of rates"),
            later("Which learning rate wins?"),
            later("The smallest crawl, 0.1 converges, 0.3 oscillates and 1 diverges."),
            {"race": "rates", "parameters": 1, "max_iter": 50},
        ),
        Preset(
            "valley",
            later("A narrow valley"),
            later("What do momentum and Adam add?"),
            later("Plain descent zigzags between the walls and creeps along the floor. The others gather speed."),
            {"surface": "valley", "race": "optimizers", "learning_rate": 0.1, "momentum": 0.7},
        ),
        Preset(
            "starts",
            later("Several minima"),
            later("Does descent find the lowest point?"),
            later("Only the one below its start. Click to place starts of your own."),
            {"surface": "minima", "race": "starts", "learning_rate": 0.05},
        ),
        Preset(
            "saddle",
            later("Stuck on a saddle"),
            later("Is level ground always a minimum?"),
            later("On the ridge's exact line, descent stops at the saddle. Click just beside that line."),
            {"surface": "saddle", "learning_rate": 0.1, "start": ((-4.0, 0.0),)},
        ),
    ],
    record=record,
    film=film,
    source=[descent],
    twin=twin,
)
