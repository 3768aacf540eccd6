"""A setting is declared once, and that drives its widget, its place in a link, and its sweep."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, TypeVar

from datasets import Dataset
from locales import later, say

from .numerals import num

Settings = Mapping[str, Any]
Configured = TypeVar("Configured")


@dataclass(frozen=True, eq=False)
class Setting(ABC):
    """`name` is the query parameter. `label` and `help` (one short line) are marked with `later`.

    A `folded` setting sits under "More settings", and one whose `when` is false is not shown. A `view` setting
    changes only the film: `record` does not get it, and changing it refits nothing.
    """

    name: str
    label: str
    help: str
    default: Any
    _: KW_ONLY
    folded: bool = False
    view: bool = False
    when: Callable[[Settings], object] | None = None

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> Any:
        """The value of a link's parameter, which may be repeated. Raises ValueError if it is not allowed."""

    def texts(self, value: Any) -> list[str]:
        return [str(value)]

    def word_for(self, value: Any) -> str:
        """The value as a user reads it."""
        return ", ".join(self.texts(value))


@dataclass(frozen=True, eq=False)
class Number(Setting):
    """A slider over `stops`, which ascend. A link may give any number between the ends, whole if all stops are.

    `names` shows a stop as a word, such as {0: later("no limit")}.
    """

    stops: Sequence[float]
    names: Mapping[float, str] | None = None

    def parse(self, texts: Sequence[str]) -> float:
        low, high = self.stops[0], self.stops[-1]
        number, whole = float(texts[-1]), all(isinstance(stop, int) for stop in self.stops[:100])
        if not low <= number <= high or (whole and not number.is_integer()):
            raise ValueError(number)
        return int(number) if whole else number

    def texts(self, value: float) -> list[str]:
        return [repr(float(value)).removesuffix(".0")]

    def word_for(self, value: float) -> str:
        return say(self.names[value]) if self.names and value in self.names else num(value, 6)


@dataclass(frozen=True, eq=False)
class Entry(Setting):
    """A typed number, for values that no slider can foresee."""

    def parse(self, texts: Sequence[str]) -> float:
        return _finite(texts[-1])


@dataclass(frozen=True, eq=False)
class Switch(Setting):
    def parse(self, texts: Sequence[str]) -> bool:
        return bool(["false", "true", "0", "1"].index(texts[-1].lower()) % 2)

    def texts(self, value: bool) -> list[str]:
        return ["true" if value else "false"]


@dataclass(frozen=True, eq=False)
class Choice(Setting):
    """One of `options`, which maps stable ids to labels. With `verbatim`, the labels are names from the data."""

    options: Mapping[str, str]
    verbatim: bool = False

    def parse(self, texts: Sequence[str]) -> Any:
        if texts[-1] not in self.options:
            raise ValueError(texts[-1])
        return texts[-1]

    def word_for(self, value: Any) -> str:
        labels = [self.options[id] for id in self.texts(value) if id]
        return ", ".join(labels if self.verbatim else map(say, labels))


@dataclass(frozen=True, eq=False)
class Several(Choice):
    """A tuple of up to `most` of the options."""

    most: int | None = None

    def parse(self, texts: Sequence[str]) -> tuple[str, ...]:
        chosen = tuple(dict.fromkeys(text for text in texts if text))
        if not set(chosen) <= set(self.options) or len(chosen) > (self.most or len(self.options)):
            raise ValueError(texts)
        return chosen

    def texts(self, value: Sequence[str]) -> list[str]:
        return list(value) or [""]


@dataclass(frozen=True, eq=False)
class Picks(Setting):
    """A tuple of whole numbers, clicked (see `player.Choose`) or typed as "3,8". Check them against the data."""

    def parse(self, texts: Sequence[str]) -> tuple[int, ...]:
        picks = tuple(int(text) for text in texts[-1].split(",") if text.strip())
        if len(picks) > 1000 or any(not 0 <= pick < 2**31 for pick in picks):
            raise ValueError(picks)
        return picks

    def texts(self, value: Sequence[int]) -> list[str]:
        return [",".join(map(str, value))]


@dataclass(frozen=True, eq=False)
class Spots(Setting):
    """A tuple of (x, y) positions, clicked (see `player.Place`), dragged, or typed as "1.5,2;3,0"."""

    def parse(self, texts: Sequence[str]) -> tuple[tuple[float, float], ...]:
        pairs = [text.split(",") for text in texts[-1].split(";") if text.strip()]
        if len(pairs) > 20:
            raise ValueError(pairs)
        return tuple((_finite(x), _finite(y)) for x, y in pairs)

    def texts(self, value: Sequence[Sequence[float]]) -> list[str]:
        return [";".join(f"{x:.15g},{y:.15g}" for x, y in value)]


def class_choice(data: Dataset, name: str, label: str, help: str, default: int = 0, **options: Any) -> Choice:
    """One of the data's classes. Its value is the class's code, as text."""
    classes = {str(code): title for code, title in enumerate(data.classes)}
    return Choice(name, label, help, str(default), classes, verbatim=True, **options)


def _finite(text: str) -> float:
    if not abs(number := float(text)) < 1e100:
        raise ValueError(text)
    return number


def ladder(low: float, high: float, rungs: Sequence[float] = (1, 3)) -> tuple[float, ...]:
    """Stops that grow by factors: 0.001, 0.003, 0.01, 0.03 and so on."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return tuple(stop for power in powers for rung in rungs if low <= (stop := float(f"{rung}e{power}")) <= high)


def configure(algorithm: Callable[..., Configured], settings: Settings, **overrides: Any) -> Configured:
    """The algorithm, with each setting that bears the name of one of its hyperparameters, and the seed."""
    named = {"random_state": settings.get("seed", 0), **settings}
    accepted = [field.name for field in fields(algorithm) if field.init]  # type: ignore[arg-type]
    return algorithm(**{name: named[name] for name in accepted if name in named} | overrides)


SCALING = Choice(
    "scaling",
    later("Scaling"),
    later("Puts the features on one scale, learnt from the training rows."),
    "standard",
    {"standard": later("Standardised"), "minmax": later("From 0 to 1"), "none": later("None")},
    folded=True,
)
