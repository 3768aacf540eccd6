"""Two to four runs on the same rows and split, on one timeline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from datasets import Dataset
from locales import say
from player import (
    DEPTH,
    MUTED,
    Axis,
    Caption,
    Field,
    Film,
    Heat,
    Key,
    Layer,
    Line,
    Panel,
    PerStep,
    Plot,
    Scene,
    Table,
)
from player.splicing import prolonged, without_gestures
from player.stills import at_step

from ..catalogue import LESSONS
from ..kit import (
    Lesson,
    Plane,
    Tick,
    num,
    shorten,
    span,
)
from .filming import film_of, part_of, predictor_of
from .sweep import final_scores, score_range
from .take import DATA_NAMES, Query, Take, Upload, resolve

SLOTS = "abcd"
OPENING: Query = {"dataset": ["moons"], "a": ["logistic-regression"], "b": ["decision-tree"]}
COLORS = (7, 2, 5, 4)  # Not the first classes' colours.


def run_name(slot: str) -> str:
    """A number, since classes are often letters."""
    return say("Run {number}", number=SLOTS.index(slot) + 1)


def slot_query(query: Query, slot: str) -> dict[str, Sequence[str]]:
    """A run's own settings are prefixed with its letter: a=svm&a.C=10. Those of the data are shared."""
    own = {
        name[2:]: texts for name, texts in query.items() if name.startswith(f"{slot}.") and name[2:] not in DATA_NAMES
    }
    return {name: texts for name, texts in query.items() if name in DATA_NAMES} | own


def pinned(take: Take, comparison: Query) -> Query:
    """The comparison with this run added, if it is on the same data and has room. Otherwise a new one of it twice."""
    data = take.spelt(DATA_NAMES)
    alike = all(comparison.get(name, texts) == texts for name, texts in data.items()) and "overview" not in comparison
    free = [slot for slot in SLOTS if slot not in comparison]
    joins = (
        alike
        and free
        and "a" in comparison
        and "dataset" in comparison
        and (take.lesson.predictor or comparison["a"] == [take.lesson.id])
    )
    changed = [name for name, setting in take.declared.items() if take.settings[name] != setting.default]
    own = take.spelt(set(changed) - set(DATA_NAMES))
    query = {**(comparison if joins else {}), **data}
    for slot in free[:1] if joins else "ab":
        query |= {slot: [take.lesson.id]} | {f"{slot}.{name}": texts for name, texts in own.items()}
    return query


def rivals(first: Take) -> list[Lesson[Any]]:
    """The lessons that can learn the same thing from the same rows."""
    if not (first.data and first.data.target and first.lesson.predictor):
        return [first.lesson]
    tasks = "classes" if first.data.classes else "numbers", "either"
    return [each for each in LESSONS.values() if each.predictor and resolve_needs(each, first).task in tasks]


def resolve_needs(lesson: Lesson[Any], first: Take) -> Any:
    assert lesson.data
    return lesson.data.needs_for(
        {**{setting.name: setting.default for setting in lesson.settings}, **_of_the_data(first)}
    )


def _of_the_data(take: Take) -> dict[str, Any]:
    return {name: value for name, value in take.settings.items() if name in DATA_NAMES}


def takes_of(query: Query, upload: Upload | None) -> dict[str, Take]:
    """A take for each slot in use. The first decides the data, the target and the features for all."""
    asked = {slot: query[slot][-1] for slot in SLOTS if slot in query}
    lead = LESSONS.get(asked.get("a", ""), LESSONS[OPENING["a"][0]])
    first = resolve(lead, slot_query(query, "a"), upload)
    allowed = {lesson.id: lesson for lesson in rivals(first)}
    lessons = {"a": lead, "b": lead} | {slot: allowed.get(id, lead) for slot, id in asked.items()}
    pinned: dict[str, Sequence[str]] = {}
    if (data := first.data) and lead.data:
        most_rows = min(resolve_needs(lesson, first).max_rows for lesson in lessons.values())
        lessons = {slot: _on_the_data_of(first, lesson, most_rows) for slot, lesson in lessons.items()}
        pinned = {"features": data.sources} | ({"target": [data.target]} if data.target else {})
    takes = {slot: resolve(lesson, slot_query(query, slot) | pinned, upload) for slot, lesson in lessons.items()}
    for slot, id in asked.items():
        if id != lessons[slot].id:
            takes[slot].notices.append(
                say("“{name}” cannot be compared on this data, so it is replaced.", name=shorten(id, 40))
            )
    return takes


def _on_the_data_of(first: Take, lesson: Lesson[Any], most_rows: int) -> Lesson[Any]:
    own, lead = lesson.data, first.lesson.data
    assert own
    assert lead
    task = first.needs.task if first.needs else "none"
    return replace(lesson, data=replace(lead, needs=lambda s: replace(own.needs_for(s), task=task, max_rows=most_rows)))


def titles(takes: dict[str, Take]) -> list[str]:
    """Each run's name and lesson, and the settings in which it differs from another run of that lesson."""
    made = []
    for slot, take in takes.items():
        twins = [other.settings for other in takes.values() if other.lesson.id == take.lesson.id]
        differing = [n for n, value in take.settings.items() if any(twin.get(n, value) != value for twin in twins)]
        details = [
            f"{say(take.declared[n].label)} {take.declared[n].word_for(take.settings[n])}" for n in differing[:2]
        ]
        made.append(
            f"{run_name(slot)} · "
            + (
                ", ".join(details)
                if details and len(twins) == len(takes)
                else ", ".join([say(take.lesson.title), *details])
            )
        )
    return made


def comparison_film(takes: dict[str, Take], tick: Tick) -> Film:
    films = [film_of(take, part_of(tick, index, len(takes))) for index, take in enumerate(takes.values())]
    names, runs = titles(takes), list(map(run_name, takes))
    steps = max(len(film.captions) for film in films)
    held = np.minimum(np.arange(steps)[:, None], [len(film.captions) - 1 for film in films])
    main = [panel for film, name in zip(films, names, strict=True) for panel in _main_panels(film, name, steps)]

    captions = []
    for step, places in enumerate(held):
        own = [film.captions[place] for film, place in zip(films, places, strict=True)]
        sentence = "\n".join(
            f"{run} · {caption.title}: {caption.sentence}" for run, caption in zip(runs, own, strict=True)
        )
        captions.append(Caption(say("Step {number}", number=step), "\n" + sentence))

    first = next(iter(takes.values()))
    predictors = [predictor_of(take) for take in takes.values()]
    quarrel = (
        [_disagreement(first.named_data, list(takes.values()), predictors)]
        if first.named_data and all(predictors)
        else []
    )
    return Film(
        captions,
        main,
        [*_score_charts(films, runs, held)[:1], *quarrel],
        [_final_scores(films, names), *_score_charts(films, runs, held)[1:]],
        split=0.66,
        columns=2,
        about=films[0].about,
    )


def _main_panels(film: Film, name: str, steps: int) -> list[Panel]:
    """Of a lesson's main panels, the first that it shows at each step."""
    count, panels = len(film.captions), []
    taken = np.zeros(count, dtype=bool)
    for panel in film.main:
        shown = np.array([at_step(panel.shown, step) for step in range(count)], dtype=bool) & ~taken
        taken |= shown
        if shown.any():
            panel = replace(without_gestures(panel), title=name, shown=PerStep(shown))
            if isinstance(panel, Plot | Scene):  # The panels are small, and the legend is beside them.
                panel = replace(panel, legend=(), layers=[replace(layer, name="") for layer in panel.layers])
            panels.append(prolonged(panel, count, steps))
    return panels


def _score_charts(films: Sequence[Film], runs: Sequence[str], held: np.ndarray) -> list[Plot]:
    """One chart for each kind of score."""
    scored = [(index, film.scores) for index, film in enumerate(films) if film.scores]
    along, charts = np.arange(len(held)), []
    for name in dict.fromkeys(scores.name for _index, scores in scored):
        alike = [(index, scores) for index, scores in scored if scores.name == name]
        lines = [
            Line(along, values[held[:, index]], color=COLORS[index], dash=is_test, count=PerStep(along + 1), ahead=0.25)
            for index, scores in alike
            for is_test, values in ((False, scores.train), (True, scores.test))
            if values is not None
        ]
        legend = [Key(runs[index], COLORS[index], "line") for index, _scores in alike]
        legend += [Key(say("test"), MUTED, "dash")] * any(line.dash for line in lines)
        axes = Axis(say("step"), span(along, pad=0.02), whole=True), Axis(name, score_range(*(s for _i, s in alike)))
        charts.append(Plot(say("Score by step"), *axes, lines, legend=legend, gridlines=True))
    return charts


def _final_scores(films: Sequence[Film], names: Sequence[str]) -> Table:
    rows = [
        [name, str(len(film.captions) - 1), film.scores.name if film.scores else "–", *map(num, final_scores(film))]
        for name, film in zip(names, films, strict=True)
    ]
    return Table(
        say("At the last step"), ["", say("steps"), say("score"), say("training"), say("test")], rows, width=12
    )


def _disagreement(data: Dataset, takes: Sequence[Take], predictors: Sequence[Any]) -> Plot:
    plane = Plane(data)
    of_rows = np.array(
        [predict(take.data.X[plane.rows]) for take, predict in zip(takes, predictors, strict=True) if take.data]
    )
    hover = [
        Field(run_name(slot), guesses, data.classes or None) for slot, guesses in zip(SLOTS, of_rows, strict=False)
    ]
    layers: list[Layer] = []
    # Where learners encode the columns differently, only the rows can be set side by side.
    if (
        all(take.data and take.data.features == takes[0].data.features for take in takes if takes[0].data)
        and not data.categories
    ):
        of_cells = np.array([predict(plane.cells) for predict in predictors], dtype=float)
        if plane.flat and not data.classes:
            curves = np.clip(of_cells, *span(plane.grid.y, pad=20))
            layers += [Line(plane.grid.xs, curve, color=color) for curve, color in zip(curves, COLORS, strict=False)]
        else:
            gaps = np.ptp(of_cells, axis=0)
            shades = 255 * (gaps > 0 if data.classes else np.minimum(gaps / np.ptp(plane.target_range) * 2, 1))
            layers.append(Heat(plane.grid, np.tile(shades.astype(np.uint8), 1 + plane.flat), color=DEPTH, fill=0.7))
    layers.append(plane.points(hover, size=plane.size * 0.6))
    if data.classes:
        disputed = np.ptp(of_rows, axis=0) > 0
        layers.append(replace(plane.rings(disputed), size=disputed * plane.size * 1.3))
        note = say("Shaded: the final models disagree. So they do on {rows} ringed rows.", rows=disputed.sum())
    else:
        note = say("The final models differ by up to {gap} on these rows.", gap=num(np.ptp(of_rows, axis=0).max()))
    return replace(plane.plot(say("Disagreement"), layers, sketch=None), note=note)
