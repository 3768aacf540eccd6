"""The film of the chosen method."""

from dataclasses import replace

from datasets import Dataset
from locales import say
from player import Film

from ..kit import Settings
from . import climbing, multiplying, updating
from .recording import Run

FILMS = {"climb": climbing.film, "product": multiplying.film, "bayes": updating.film}


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    made = FILMS[settings["method"]](data, run)
    used = say(
        "The distribution is fitted to the first {rows} rows of “{name}”.",
        rows=len(run.x),
        name=data.features[data.plotted[0]],
    )
    return replace(made, about=[used] * (len(run.x) < len(data.X) or len(data.features) > 1))
