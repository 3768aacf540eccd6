"""The film that suits the target and the measure, with the panels that all of them get."""

from dataclasses import replace

from datasets import Dataset
from locales import say
from player import Film

from ..kit import Settings, confusion_table
from . import errors, losses, threshold, top_k
from .recording import Run


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    ranking = settings.get("measure") == "top-k"
    made = (errors if not data.classes else top_k if ranking else threshold).film(data, settings, run)
    more = list(made.more)
    if len(data.classes) > 2:
        more += [replace(confusion_table(data, run.predicted), title=say("Confusion matrix of the first guesses"))]
        more += [] if ranking else [top_k.chart(data, run, len(data.classes))]
    return replace(made, more=[*more, *losses.panels(data, settings, run)])
