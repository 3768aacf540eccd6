"""The film."""

from dataclasses import replace

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say
from player import (
    ACCENT,
    DEPTH,
    MUTED,
    Axis,
    Choose,
    Field,
    Film,
    Heat,
    Key,
    Labels,
    Layer,
    PerStep,
    Plot,
    Points,
    Prop,
    Scores,
    Table,
)

from ..ensembling import tile
from ..kit import (
    Plane,
    Settings,
    confusion_table,
    num,
    percent,
    shorten,
)
from .recording import Run
from .words import Stage, caption, pseudocode, rule_names, stages, voter_names

VOTER_COLORS = np.array([7, 9, 16, 15, 17])  # the classes' colours that the first few classes do not have


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    plane, steps = Plane(data), stages(run)
    picked = np.flatnonzero(np.isin(data.rows[plane.rows], settings["row"]))
    row = int(picked[0]) if len(picked) else most_contested(plane, run)
    row_name = say("row {number}", number=data.rows[plane.rows[row]])
    models = np.array([stage.model for stage in steps])
    train, test = np.vstack([(np.nan, np.nan), run.scores[models[1:]]]).T
    trusting = np.array([stage.phase == "trust" for stage in steps])
    return Film(
        [caption(data, run, stage, row, row_name) for stage in steps],
        main=[
            replace(main_plot(plane, run, steps, row, row_name), shown=PerStep(~trusting)),
            replace(trust_plot(plane, run), shown=PerStep(trusting)),
        ],
        side=[voter_tiles(plane, run), ballot(plane, run, steps, row)],
        more=[trust_tiles(plane, run), score_table(data, run, models), confusion_table(data, run.predicted)],
        pseudocode=pseudocode(),
        scores=Scores(say("accuracy"), train, test if len(data.test) else None),
        split=0.54,
        pace=0.5,
    )


def most_contested(plane: Plane, run: Run) -> int:
    """A row on which the voters disagree most: a test row, if one does as well as any."""
    return int((run.ballots.mean(axis=0).max(axis=1) - 1e-6 * plane.held_out).argmin())


def main_plot(plane: Plane, run: Run, steps: list[Stage], row: int, row_name: str) -> Plot:
    data, names, models = plane.data, voter_names(run), [stage.model for stage in steps]
    numbers = data.rows[plane.rows]
    hover = [Field(name, guesses, data.classes) for name, guesses in zip(names, run.guesses, strict=False)]
    layers = [
        run.surfaces.layer(models, since=1),
        plane.rings(run.validation, say("validation row"), MUTED, until=len(names) + 1),
        *plane.mistakes(run.guesses, at=models, since=1),
        plane.points(hover, choose=Choose("row", [int(numbers[row])], values=numbers)),
        Points(plane.x[row], plane.y[row], size=22, hollow=True, color=ACCENT),
        Labels(plane.x[row], plane.y[row], row_name, shift=(0, -20), color=ACCENT, bold=True),
    ]
    titles = [*names, *(rule_names()[rule] for rule in run.rules), say("The data")]
    return plane.plot(PerStep(titles, [len(titles) - 1, *models[1:]]), layers)


def trust_plot(plane: Plane, run: Run) -> Plot:
    names = voter_names(run)
    regions = plane.regions([np.square(run.trust / run.trust.max(axis=1, keepdims=True))], width=0)
    winner, lead = regions.winner[0], regions.lead[0]  # type: ignore[index]
    judges = plane.points(color=MUTED, size=plane.size * run.validation)
    layers = [replace(regions, winner=VOTER_COLORS[winner].astype(np.uint8), lead=lead), judges]
    keys = [Key(name, int(color), "area") for name, color in zip(names, VOTER_COLORS, strict=False)]
    return plane.plot(say("Most trusted"), layers, legend=keys)


def _tile_row(title: str, plane: Plane, run: Run, layers: list[Layer], since: Array, **panel: Prop) -> Plot:
    low, high = plane.grid.y
    names, height = voter_names(run), high - low
    seats = np.arange(len(names))
    labels = Labels(
        seats, low - 0.11 * height, [shorten(name, 66 // len(names)) for name in names], size=11, since=since
    )
    x_axis = Axis("", (-0.5, len(names) - 0.5), hidden=True)
    y_axis = Axis("", (low - 0.22 * height, high + 0.02 * height), hidden=True)
    return Plot(title, x_axis, y_axis, [*layers, labels], **panel)  # type: ignore[arg-type]


def voter_tiles(plane: Plane, run: Run) -> Plot:
    seats = np.arange(len(run.voters))
    layers = [layer for seat in seats.tolist() for layer in tile(plane, run.surfaces.layer(seat), seat, seat + 1)]
    return _tile_row(say("The voters"), plane, run, layers, seats + 1)


def trust_tiles(plane: Plane, run: Run) -> Plot:
    layers: list[Layer] = []
    for seat, weights in enumerate(run.trust.T):
        shades = np.tile(np.rint(255 * weights).astype(np.uint8), 2 if plane.flat else 1)
        layers += tile(plane, Heat(plane.grid, shades, color=DEPTH, fill=1), seat)
    title = say("Each voter's weight by place, from 0 (blank) to 1")
    return _tile_row(title, plane, run, layers, np.zeros(len(run.voters)), width=12, height=240)


def ballot(plane: Plane, run: Run, steps: list[Stage], row: int) -> Table:
    """One row's votes for the classes that get the most."""
    data, names, n_voters = plane.data, voter_names(run), len(run.voters)
    votes = run.ballots[:, row]
    leading = np.sort(np.argsort(-votes.sum(axis=0), kind="stable")[:3])
    cells = [[num(round(vote, 2), 2) for vote in ballot] for ballot in votes[:, leading]]

    def rows(stage: Stage) -> list[list[str]]:
        if stage.model < n_voters:
            return [[names[seat], "", *cells[seat]] for seat in range(stage.model + (stage.phase == "voter"))]
        weights = run.weights[stage.model - n_voters, row]
        total = [say("Total"), "1", *(num(round(share, 2), 2) for share in weights @ votes[:, leading])]
        return [*([names[seat], num(weights[seat], 2), *cells[seat]] for seat in range(n_voters)), total]

    return Table(
        say(
            "Ballot for row {number}, which is {name}. Click a point for its own.",
            number=data.rows[plane.rows[row]],
            name=shorten(data.classes[plane.target[row]], 14),
        ),
        [say("voter"), say("weight"), *(shorten(data.classes[code], 12) for code in run.model.classes_[leading])],
        PerStep([rows(stage) for stage in steps]),
        lit=n_voters,
    )


def score_table(data: Dataset, run: Run, models: Array) -> Table:
    names = [*voter_names(run), *(rule_names()[rule] for rule in run.rules)]
    judged = [*map(percent, run.record.accuracy), *["–"] * len(run.rules)]
    rows = [
        [name, percent(train), validation, percent(test) if len(data.test) else "–"]
        for name, validation, (train, test) in zip(names, judged, run.scores, strict=True)
    ]
    header = ["", say("training"), say("validation"), say("test")]
    note = say("The training rows include the validation rows.")
    return Table(say("Accuracy"), header, rows, lit=PerStep(models), note=note)
