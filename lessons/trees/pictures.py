"""A tree's run as a film. On numbers the plane leads; with categories or gaps there is none, and the tree does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.base import Array, r_squared
from datasets import Dataset
from locales import say
from player import (
    ACCENT,
    FAINT,
    GOOD,
    TEST,
    TRAIN,
    Choose,
    Film,
    Layer,
    Link,
    Panel,
    PerStep,
    Plot,
    Points,
    Scores,
    Segments,
)

from ..kit import Plane, Settings, curve_chart, rounded, shorten, span, verdict_panel
from ..kit.labels import predicted_field
from ..kit.query import STAR
from .arithmetic import Arithmetic
from .diagram import Diagram, diagram_plot
from .naming import NamedTree
from .reading import Journey, follow, rules
from .recording import Run, unit_of
from .regions import Partition
from .searching import Searches
from .words import Narrator


@dataclass(frozen=True, eq=False)
class TreeFilm:
    """A lesson may add `layers` to the plane, with a `note`, and `yardsticks`: named scores to compare with."""

    data: Dataset
    settings: Settings
    run: Run
    layers: Sequence[Layer] = ()
    note: str | PerStep = ""
    yardsticks: Sequence[tuple[str, float]] = ()

    def film(self) -> Film:
        data, run, searches = self.data, self.run, self.searches
        narrator = Narrator(run, self.named, searches.sums, (self.score(run.grown_on), self.score(data.test)))
        phases = np.array([step.phase for step in run.steps])
        numeric = len(data.categories) < data.X.shape[1]
        diagram = self._diagram()
        side: list[Panel]
        if has_plane(data):
            main, split = [self._plane_plot(), diagram], 0.73
            in_full = searches.active
            features: list[int | None] = [None] if self.plane.is_slice else [*self.plane.axes]
            side = [searches.curve(feature, shown=PerStep(in_full)) for feature in features]
            more = [searches.table(), self.journey.note]
        else:
            main, split = [diagram], 0.52
            in_full = np.isin(phases, ["node", "leaf"]) | searches.active
            searching = np.isin(phases, ["candidates", "winner", "validate"])
            nodes = [step.node if full else 0 for step, full in zip(run.steps, in_full, strict=True)]
            rows = searches.rows(nodes, self.settings["row"], shown=PerStep(in_full & ~searching))
            side = [rows, searches.table(shown=PerStep(searching))]
            every_row = searches.rows([0] * len(nodes), self.settings["row"])
            more = [every_row, self.journey.note, *([searches.curve(None)] if numeric and run.contests else [])]

        on_path = self._on_path
        side += [self._score_chart(shown=PerStep(~in_full & ~on_path))]
        side += [self._path_chart(shown=PerStep(on_path))] if on_path.any() else []
        large = say("The tree, enlarged"), say("Click a node to fold or open it. Drag to zoom in.")
        judged = verdict_panel(data, run.predicted[run.growth.at[-1]])
        more += [replace(diagram, title=large[0], note=large[1], width=12, height=440), rules(self.named, run), judged]
        more += [self._score_chart()] if on_path.any() else []
        return Film(
            narrator.captions(),
            main,
            side,
            more,
            pseudocode=narrator.pseudocode(),
            scores=self._scores(),
            split=split,
            pace=1.5,
            about=self._about(),
        )

    @cached_property
    def plane(self) -> Plane:
        return Plane(self.data)

    @cached_property
    def named(self) -> NamedTree:
        model = self.run.model
        if self.data.classes:
            return NamedTree(self.run.tree, self.data, model.classes_, model.tie_class)
        return NamedTree(self.run.tree, self.data, shades=self.plane.target_range)

    @cached_property
    def searches(self) -> Searches:
        algorithm: Any = self.run.algorithm
        criterion = "entropy" if self.run.tree.multiway else algorithm.criterion
        sums = Arithmetic(self.named, criterion, self.run.training.search.gain_ratio, unit_of(self.settings))  # type: ignore[arg-type]
        return Searches(self.run, self.named, sums)

    @cached_property
    def journey(self) -> Journey:
        return follow(self.named, self.run, self.settings)

    @cached_property
    def current(self) -> list[int | None]:
        return [None if step.phase == "done" else step.node for step in self.run.steps]

    @cached_property
    def _on_path(self) -> Array:
        on_path = np.array([step.phase == "link" for step in self.run.steps])
        on_path[-1] = on_path.any()
        return on_path

    def score(self, rows: Array) -> Any:
        return step_scores(self.data, self.run, rows) if len(rows) else None

    def _scores(self) -> Scores:
        data, run = self.data, self.run
        assert data.y is not None
        if data.classes:
            return Scores(say("accuracy"), self.score(run.grown_on), self.score(data.test))
        train, test = (
            r_squared(data.y[rows], run.predicted[:, rows])[run.growth.at] if len(rows) else None
            for rows in (run.grown_on, data.test)
        )
        return Scores("R²", train, test)  # type: ignore[arg-type]

    def _about(self) -> list[str]:
        if not len(self.run.validation):
            return []
        if not self.run.pruned_by_test_rows:
            return [say("{count} of the training rows are set aside to prune by.", count=len(self.run.validation))]
        return [say("The test rows decide the pruning, so their score is not an independent one.")]

    def _diagram(self) -> Plot:
        layers: list[Layer] = []
        for era in self.run.growth.eras(self.run.tree.depth):
            diagram = Diagram(self.named, era, self.settings["fold"])
            current = [node if era.stages[stage, 0] else None for node, stage in zip(self.current, era.at, strict=True)]
            layers += [
                diagram.trail(self.journey.nodes),
                *diagram.layers(),
                diagram.outline(current),
                diagram.handles("fold"),
            ]
        classes = self.named.classes
        title = say("The tree")
        if classes is not None and len(classes) <= 4:
            title = say(
                "The tree (rows of {classes})", classes=" : ".join(shorten(self.data.classes[k], 12) for k in classes)
            )
        return diagram_plot(title, layers)

    def _plane_plot(self) -> Plot:
        data, run, plane, named = self.data, self.run, self.plane, self.named
        partition, at = Partition(named, plane), run.growth.at
        predicted = run.predicted[:, plane.rows]
        if plane.flat and not data.classes:
            model = [partition.rectangles(run.growth, fill=0), partition.lines(run.growth, color=FAINT, width=1)]
            above = [partition.staircase(run.growth, name=say("tree"))]
        else:
            model, above = [partition.rectangles(run.growth), partition.lines(run.growth)], []
        guess = PerStep(predicted, at) if data.classes else replace(rounded(predicted, plane.target, 4), at=at)

        leaves = named.preorder[0][run.tree.apply(plane.X)]
        points = plane.points(
            [predicted_field(data, guess)],
            opacity=self._fading(leaves) if plane.is_slice else 1,
            link=Link("node", leaves),
            choose=Choose("row", self.settings["row"], values=data.rows[plane.rows]),
            size=plane.size - 1,
        )
        marks = plane.mistakes(predicted, at=at) if data.classes else []
        if len(run.validation) and not run.pruned_by_test_rows:
            marks.append(plane.rings(np.isin(plane.rows, run.validation), say("validation"), ACCENT, opacity=0.35))
        layers = [*model, *marks, points, *partition.spotlight(self.current), *self.layers, *above]
        layers += [self.searches.best_cuts(partition), *self._followed()]
        plot = plane.plot(say("The regions") if not above else say("The fit"), layers)
        if isinstance(self.note, PerStep):
            return replace(plot, note=replace(self.note, values=[f"{note} {plot.note}" for note in self.note.values]))
        return plot

    def _fading(self, leaves: Array) -> PerStep:
        """A slice's rectangles do not hold their rows, so there the rows outside each step's node fade."""
        first, last = self.named.preorder
        nodes, at = np.unique([node or 0 for node in self.current], return_inverse=True)
        inside = (first[nodes, None] <= leaves) & (leaves <= last[nodes, None])
        return PerStep(np.where(inside, 1, 0.3), at, decimals=1)

    def _followed(self) -> list[Layer]:
        row, plane = self.journey.row, self.plane
        if row is None:
            return []
        y = self.run.model.predict([row]).astype(float) if plane.flat else row[plane.axes[1:]]
        return [Points(row[plane.axes[:1]], y, color=GOOD, shape=STAR, size=15, outlined=True)]

    def _curves(self, steps: Array | slice) -> dict[str, Any]:
        run = self.run
        scored = {say("training"): run.grown_on, say("test"): self.data.test, say("validation"): run.validation}
        if run.pruned_by_test_rows:
            del scored[say("test")]
        return {name: self.score(rows)[steps] for name, rows in scored.items() if len(rows)}

    def _chart(self, title: str, x: tuple[str, Array], steps: Array | slice, **options: Any) -> Plot:
        curves, name = self._curves(steps), say("accuracy") if self.data.classes else say("mean squared error")
        ends = x[1].min(), x[1].max()
        lines = [
            Segments(ends[0], y, ends[1], y, name=label, color=GOOD, dash=True, width=2) for label, y in self.yardsticks
        ]
        colors = [TRAIN, *[TEST] * bool(len(self.data.test)), ACCENT]
        y_range = span(*curves.values(), [y for _, y in self.yardsticks], 1 if self.data.classes else 0)
        return curve_chart(title, x, name, curves, colors=colors, layers=lines, y_range=y_range, **options)

    def _score_chart(self, **panel: Any) -> Plot:
        return self._chart(say("Score by step"), (say("step"), self.run.numbers), slice(None), **panel)

    def _path_chart(self, **panel: Any) -> Plot:
        """Against α, which runs over orders of magnitude. The uncut tree, at α = 0, stands at the left edge."""
        steps = self.run.steps
        links = np.flatnonzero(self._on_path)[:-1]
        alphas = np.array([0, *(step.link.alpha for step in steps if step.link)]) * unit_of(self.settings)
        real = alphas[alphas > 1e-9 * alphas.max()]
        alphas = np.maximum(alphas, real.min() / 2 if len(real) else 1e-9)
        count = np.clip(np.arange(len(steps)) - links[0] + 2, 1, len(alphas))
        # The last step goes back to the tree that is kept.
        sizes = np.array([np.inf, *(step.link.n_leaves for step in steps if step.link)])
        count[-1] = np.count_nonzero(sizes >= self.run.model.get_n_leaves())
        shown = np.concatenate([[links[0] - 1], links])
        return self._chart(say("The α path"), ("α", alphas), shown, log_x=True, count=PerStep(count), **panel)


def has_plane(data: Dataset) -> bool:
    return not (data.categories or np.isnan(data.X).any())


def step_scores(data: Dataset, run: Run, rows: Array) -> Array:
    """Accuracy, or mean squared error, at each step."""
    assert data.y is not None
    predicted, y = run.predicted[:, rows], data.y[rows]
    return (predicted == y if data.classes else np.square(predicted - y)).mean(axis=1)[run.growth.at]
