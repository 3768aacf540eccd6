"""A sweep: the final model for each value of one setting, with that setting on the timeline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from locales import say
from player import Axis, Caption, Film, Formula, Panel, Plot, Scores
from player.splicing import flipbook, frozen
from player.stills import at_step

from ..kit import Number, Tick, num, score_chart, steady_span
from .filming import about, film_of, part_of
from .take import Take, Upload, resolve

MOST_VALUES = 32


def swept(take: Take) -> Number | None:
    """The setting that the link asks to sweep."""
    setting = take.declared.get(take.query.get("sweep", [""])[-1])
    return setting if isinstance(setting, Number) else None


def values_of(take: Take, setting: Number) -> list[float]:
    """The slider's stops, or as many as fit, and the value that it has now."""
    stops = setting.stops[:MOST_VALUES] if len(setting.stops) > 1000 else setting.stops
    chosen = [stops[index] for index in np.unique(np.linspace(0, len(stops) - 1, MOST_VALUES).round().astype(int))]
    return sorted({*chosen, take.settings[setting.name]} - {None})


def sweep_film(take: Take, setting: Number, upload: Upload | None, tick: Tick) -> Film:
    values, label = values_of(take, setting), say(setting.label)
    names = [setting.word_for(value) for value in values]
    stills, captions, finals, name = [], [], [], ""
    for index, (value, word) in enumerate(zip(values, names, strict=True)):
        varied = resolve(take.lesson, {**take.query, setting.name: setting.texts(value)}, upload)
        film = film_of(varied, part_of(tick, index, len(values)))
        stills.append(frozen(final_panel(film), len(film.captions) - 1))
        finals.append(final_scores(film))
        name = film.scores.name if film.scores else name
        captions.append(Caption(f"{label} = {word}", film.captions[-1].sentence, score_formulas(name, *finals[-1])))

    train, test = np.array(finals).T
    scores = Scores(name, train, None if np.isnan(test).all() else test)
    side = [_chart(label, names, scores)] if not np.isnan(train).all() else []
    offer = say("Use this value")
    return Film(captions, flipbook(stills), side, scores=scores, pace=3, about=about(take), offer=offer)


def final_panel(film: Film) -> Panel:
    return next(panel for panel in film.main if at_step(panel.shown, len(film.captions) - 1))


def final_scores(film: Film) -> tuple[float, float]:
    if not film.scores:
        return np.nan, np.nan
    return film.scores.train[-1], np.nan if film.scores.test is None else film.scores.test[-1]


def score_formulas(name: str, train: float, test: float) -> list[Formula]:
    labels = say("{score}, training", score=name), say("{score}, test", score=name)
    known = [(label, score) for label, score in zip(labels, (train, test), strict=True) if not np.isnan(score)]
    return [Formula("@name@ = @score@", name=label, score=num(score)) for label, score in known]


def _chart(label: str, names: Sequence[str], scores: Scores) -> Plot:
    chart = score_chart((label, range(len(names))), scores, y_range=score_range(scores), ahead=0.6)
    ticks = list(enumerate(names))[:: -(-len(names) // 6)]
    return replace(chart, title=say("The final model's score"), x=Axis(label, chart.x.range, ticks=ticks))


def score_range(*scores: Scores) -> tuple[float, float]:
    """A diverged run's score would flatten all the others, so the range keeps near the best."""
    values = np.concatenate([part for each in scores for part in (each.train, each.test) if part is not None])
    values = values[np.isfinite(values)]
    typical = np.quantile(np.abs(values), 0.5, method="lower") if len(values) else 0
    return steady_span(np.clip(values, -1 if values.max(initial=0) > 0 else -np.inf, max(10 * typical, 1)))
