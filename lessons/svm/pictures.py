"""The film."""

from dataclasses import replace

from datasets import Dataset
from locales import say
from player import Film, PerStep

from ..kit import Settings, confusion_table, score_chart
from ..kit.scores import film_scores
from .charts import bell_plot, hinge_plot, objective_chart, pair_plot, updates_axis
from .recording import Run
from .street import street_plot
from .words import captions, problem_note, support_table


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    scores, kernel = film_scores(data, *run.accuracy), run.model.kernel
    hinge = hinge_plot(data, run)
    # When no pair is left to move, the hinge loss takes its place.
    at_the_end = replace(hinge, note="", shown=PerStep([False] * len(run.steps) + [not run.voting]))
    return Film(
        captions(data, run),
        main=[street_plot(data, run)],
        side=[pair_plot(data, run), at_the_end, objective_chart(run)],
        more=[
            hinge,
            problem_note(data, run),
            *([bell_plot(kernel.gamma)] if kernel.name == "rbf" else []),
            support_table(data, run),
            score_chart(updates_axis(run), scores),
            confusion_table(data, run.final),
        ],
        pseudocode=[
            "α ← 0",
            say("repeat:"),
            say("  pick two conflicting rows i, j"),
            say("  move αⱼ to the top of D"),
            say("  clip αⱼ to [L, H]"),
            say("  move αᵢ to keep Σ α·y = 0"),
            say("until no conflict exceeds tol"),
        ],
        scores=scores,
        pace=max(1, len(run.steps) / 15),
        split=0.62,
        about=[say("w and distances are in scaled units.")] * (settings["scaling"] != "none"),
    )
