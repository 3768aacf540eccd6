"""The paths, from the side or from above."""

from dataclasses import replace

import numpy as np

from locales import say
from player import (
    ACCENT,
    INK,
    MUTED,
    Axis,
    Film,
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
)

from ..kit import (
    Settings,
    curve_chart,
    span,
)
from ..landscape import Landscape
from .recording import Racer, surface_of
from .surfaces import Surface
from .words import name_of, race_captions, solo_captions, standings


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
