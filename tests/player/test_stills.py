import numpy as np

from player import Axis, Field, Formula, Link, Note, PerStep, Plot, Points
from player.stills import at_step


def test_every_per_step_becomes_its_value_however_deep_it_lies():
    points = Points(
        PerStep(np.array([[1.0, 2], [3, 4]]), at=[0, 0, 1]),
        [5, 6],
        since=np.array([0, 2]),
        hover=[Field("weight", PerStep([7, 8, 9]))],
        link=Link("rows", PerStep([0, 1, 2])),
    )
    plot = Plot(PerStep("abc"), Axis("x", PerStep([(0, 1), (0, 2), (0, 3)])), Axis("y", (0, 1)), [points])
    still = at_step(plot, 2)
    [held] = still.layers
    assert (still.title, still.x.range, still.y.range) == ("c", (0, 3), (0, 1))
    assert (held.x.tolist(), held.y, held.since.tolist()) == ([3, 4], [5, 6], [0, 2])
    assert (held.hover[0].values, held.link.first) == (9, 2)


def test_formulas_are_kept():
    formula = Formula("x = @x@", x=1)
    assert at_step(Note("", ["words", formula]), 0).words == ["words", formula]
