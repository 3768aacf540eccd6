"""/gradient-descent: the optimiser by itself, alone or in a race."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from algorithms import GradientDescent as GradientDescent
from algorithms import descent
from algorithms.base import Array
from algorithms.descent import DescentStep as DescentStep
from locales import later, say
from player import ACCENT as ACCENT
from player import INK as INK
from player import MUTED as MUTED
from player import Ask as Ask
from player import Axis as Axis
from player import Caption as Caption
from player import Film as Film
from player import Formula as Formula
from player import Grid as Grid
from player import Layer as Layer
from player import Line as Line
from player import Panel as Panel
from player import PerStep as PerStep
from player import Place as Place
from player import Plot as Plot
from player import Points as Points
from player import Scores as Scores
from player import Segments as Segments
from player import Table as Table

from .. import descending as descending
from ..descending import LEARNING_RATE, MAX_ITER, TOL
from ..kit import (
    Choice,
    Lesson,
    Number,
    Preset,
    Settings,
    Spots,
    Twin,
    ladder,
)
from ..kit import Tick as Tick
from ..kit import configure as configure
from ..kit import curve_chart as curve_chart
from ..kit import frames as frames
from ..kit import num as num
from ..kit import span as span
from ..kit import vector as vector
from ..landscape import Landscape as Landscape
from .pictures import arrow as arrow
from .pictures import film
from .pictures import profile as profile
from .recording import LADDER as LADDER
from .recording import Racer, record, surface_of
from .surfaces import SURFACES as SURFACES
from .surfaces import Surface as Surface
from .words import OPTIMIZERS
from .words import RULES as RULES
from .words import name_of as name_of
from .words import race_captions as race_captions
from .words import solo_captions as solo_captions
from .words import standings as standings
from .words import state as state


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
