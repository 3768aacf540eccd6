"""What a lesson is. Pages, links, sweeps, comparisons, exports, tests and benchmarks all derive from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from datasets import BUILTINS, Builtin, Needs
from player import Film

from .recording import Tick
from .settings import Setting, Settings
from .twin import Twin

Run = TypeVar("Run")


class Problem(Exception):
    """The run cannot be made. The argument is a sentence, from `say`, on what happened and what to try."""


@dataclass(frozen=True, eq=False)
class Preset:
    """A "Try this". `settings` may set the data's too: dataset, n_samples, noise, seed, features, test_size…"""

    id: str
    title: str
    question: str
    look_for: str
    settings: Settings


@dataclass(frozen=True, eq=False)
class DataUse:
    """What data a lesson takes. It offers its own `tables`, and every built-in set with the right kind of target.

    `defaults` replaces the usual n_samples, noise, seed, test_size, stratify or all_features.
    """

    needs: Needs | Callable[[Settings], Needs]
    dataset: str
    tables: Mapping[str, Builtin] = field(default_factory=dict)
    defaults: Settings = field(default_factory=dict)

    def needs_for(self, settings: Settings) -> Needs:
        return self.needs(settings) if callable(self.needs) else self.needs

    def offered(self, task: str) -> dict[str, Builtin]:
        fitting = {id: builtin for id, builtin in BUILTINS.items() if task in (builtin.kind, "either", "none")}
        return {**self.tables, **fitting}


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson(Generic[Run]):
    """`record` runs the algorithm and keeps numbers only; `film` turns them into pictures and words.

    Both get the Dataset (None if the lesson takes no data) and the settings. `more_settings` declares those that
    depend on the data or on other settings. `source` is the modules shown under "The code", and `reading` is
    paragraphs of background. `links` gives (label, lesson id, settings) for lessons to open on the same data.
    `predictor` gives the final model as a function from rows like those of `Dataset.X` to class codes or numbers.
    With it, the page offers predictions for download, and a comparison shows where the models disagree.
    """

    id: str
    title: str
    question: str
    data: DataUse | None
    settings: Sequence[Setting]
    presets: Sequence[Preset]
    record: Callable[[Any, Settings, Tick], Run]
    film: Callable[[Any, Settings, Run], Film]
    source: Sequence[Any]
    twin: Callable[[Any, Settings, Run], Twin] | None = None
    more_settings: Callable[[Any, Settings], Sequence[Setting]] | None = None
    poster: tuple[str, float] = ("", 1.0)  # The gallery's picture: a preset, and how far through its film.
    reading: Sequence[str] = ()
    links: Callable[[Any, Settings, Run], Sequence[tuple[str, str, Settings]]] | None = None
    predictor: Callable[[Any, Settings, Run], Callable[[Any], Any]] | None = None
    ends_in_predictions: bool = False  # Their download is then in view from the start.


def plain_predictor(_data: Any, _settings: Settings, run: Any) -> Callable[[Any], Any]:
    """For a run whose `model` takes the rows as they are."""
    return run.model.predict


def scaled_predictor(_data: Any, _settings: Settings, run: Any) -> Callable[[Any], Any]:
    """For a run whose `model` takes the rows from its `scaler`."""
    return lambda X: run.model.predict(run.scaler.transform(X))
