"""From a take to its run and its film. What cannot be run gets a film too: the data, and a sentence."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from locales import language, say
from player import (
    TRAIN,
    Axis,
    Caption,
    Film,
    Note,
    Panel,
    Plot,
    Points,
    Sketch,
)
from player.encoding import encode

from ..kit import (
    Plane,
    Problem,
    Tick,
)
from ..kit.drawing import MAX_DRAWN, Drawing
from .cache import remembered
from .take import DATA_NAMES, Take


def unwatched(_done: float) -> None:
    """The tick of work that nobody follows."""


def part_of(tick: Tick, index: int, parts: int) -> Tick:
    """The tick of one of several equal parts of the work."""
    tick(index / parts)
    return lambda done: tick((index + done) / parts)


def run_of(take: Take, tick: Tick = unwatched) -> Any:
    """Raises Problem if there can be no run."""
    if take.problem:
        raise Problem(take.problem)
    settings = {name: value for name, value in take.settings.items() if not take.declared[name].view}
    return remembered(take.table, key_of(take, views=False), lambda: take.lesson.record(take.data, settings, tick))


def film_of(take: Take, tick: Tick = unwatched) -> Film:
    try:
        film = take.lesson.film(take.named_data, take.settings, run_of(take, tick))
    except Problem as problem:
        film = _problem_film(take, str(problem))
    if drawing := take.settings.get("drawing"):
        main, side, more = (
            [_with_brushes(each, drawing, take) for each in place] for place in (film.main, film.side, film.more)
        )
        film = replace(film, main=main, side=side, more=more)
    return replace(film, about=[*about(take), *film.about])


def encoded_film(take: Take, tick: Tick = unwatched) -> bytes:
    return encoded(take, key_of(take), lambda: film_of(take, tick))


def encoded(take: Take, key: Hashable, make: Callable[[], Film]) -> bytes:
    return remembered(take.table, (language.get(), key), lambda: encode(make()))


def predictor_of(take: Take) -> Callable[[Any], Any] | None:
    try:
        return take.lesson.predictor and take.lesson.predictor(take.data, take.settings, run_of(take))
    except Problem:
        return None


def key_of(take: Take, views: bool = True) -> Hashable:
    own = [(name, value) for name, value in take.settings.items() if name not in DATA_NAMES or name == "seed"]
    chosen = tuple(item for item in own if views or not take.declared[item[0]].view)
    return take.lesson.id, views, take.needs, take.choices, chosen


def about(take: Take) -> list[str]:
    data = take.named_data
    if not data:
        return []
    features = ", ".join(data.features[:12]) + ", …" * (len(data.features) > 12)
    return [
        say("Target: {name}.", name=data.target) if data.target else "",
        say("Features: {names}.", names=features),
        say("Rows: {train} for training, {test} held out.", train=len(data.train), test=len(data.test))
        if len(data.test)
        else say("Rows: {rows}.", rows=len(data.train)),
        *map(say, (*(take.table.notes if take.table else ()), *data.notes)),
    ]


def _problem_film(take: Take, sentence: str) -> Film:
    main: Panel
    if drawing := take.settings.get("drawing"):
        x, y, codes = np.reshape(drawing.points, (-1, 3)).T
        codes = codes.astype(int)
        axes = [Axis(name, ends) for name, ends in zip(drawing.names, drawing.limits, strict=False)]
        points = Points(x, y, color=codes if _has_classes(take, drawing) else TRAIN, shape=codes)
        main = Plot(say("Drawn points"), *axes, [points], sketch=Sketch(x, y, codes, (), MAX_DRAWN))  # type: ignore[call-arg, arg-type]
        if not take.data:
            sentence = say(
                "Click or spray on the plot to add points. The lesson starts once there are enough, of two classes if "
                "it needs them."
            )
    elif data := take.named_data:
        plane = Plane(data)
        main = plane.plot(say("The data"), [plane.points()])
    else:
        main = Note(say("Nothing to show yet"), [sentence])
    return Film([Caption(say("No run"), sentence)], [main])


def _has_classes(take: Take, drawing: Drawing) -> bool:
    return bool(take.table is not None and drawing.names[2] in take.table.frame)


def _with_brushes(panel: Panel, drawing: Drawing, take: Take) -> Panel:
    """A drawing is edited as it is stored, and offers all its classes, even those with no point yet."""
    if not (isinstance(panel, Plot) and panel.sketch):
        return panel
    x, y, codes = np.reshape(drawing.points, (-1, 3)).T
    classes = drawing.classes if _has_classes(take, drawing) else ()
    return replace(panel, sketch=Sketch(x, y, codes.astype(int), classes, MAX_DRAWN))
