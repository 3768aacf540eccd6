"""/gradient-descent: the optimiser by itself, alone or in a race."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from algorithms import descent
from algorithms.base import Array
from locales import later, say

from ..descending import LEARNING_RATE, MAX_ITER, TOL
from ..kit import Choice, Lesson, Number, Preset, Settings, Spots, Twin, ladder
from .pictures import film
from .recording import Racer, record, surface_of
from .words import OPTIMIZERS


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
    poster=("valley", 0.4),
    reading=[
        later(
            "On a parabola of curvature c, each update multiplies the distance to the bottom by 1 − αc. So descent "
            "overshoots once α exceeds 1/c, and diverges beyond 2/c. The ladder's parabola has c = 6. In a valley the "
            "steep walls set that limit, which leaves the gentle floor to be crawled along."
        ),
        later(
            "Momentum adds up past gradients, so zigzags cancel and steady slopes build speed. Adam divides a running "
            "mean of the gradient by the root of a running mean of its square, so every parameter moves by about α "
            "however steep its slope."
        ),
    ],
    twin=twin,
)
