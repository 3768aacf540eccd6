"""Points drawn on a plot, and how they travel in a link: "1." and then deflated JSON in URL-safe base64."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd

from datasets import Roles, Table
from locales import later

from .settings import Setting

MAX_DRAWN = 1000
MAX_TEXT = 100_000  # Bytes of JSON: twice what MAX_DRAWN points of full precision need.


@dataclass(frozen=True)
class Drawing:
    """`names` are those of the x axis, the y axis and the class column; `limits` are the two axes' ranges."""

    names: tuple[str, str, str] = ("x1", "x2", "class")
    classes: tuple[str, ...] = ("A", "B", "C")
    limits: tuple[tuple[float, float], ...] = ((-6, 6), (-4, 4))
    points: tuple[tuple[float, float, int], ...] = ()

    @classmethod
    def checked(cls, names: Sequence[str], classes: Sequence[str], limits: object, points: object) -> Self:
        """Raises ValueError or TypeError unless the parts, which come from a browser, make a drawing."""
        ranges, rows = np.array(limits, dtype=float).reshape(2, 2), np.array(points, dtype=float).reshape(-1, 3)
        across, up, label = map(str, names)
        sound = (
            len({across, up, label}) == 3
            and 1 <= len(set(map(str, classes))) == len(classes) <= 20
            and len(rows) <= MAX_DRAWN
            and (np.abs(rows) < 1e100).all()
            and (np.abs(ranges) < 1e100).all()
            and (np.diff(ranges) > 1e-100).all()
            and np.isin(rows[:, 2], range(len(classes))).all()
        )
        if not sound:
            raise ValueError("not a drawing")
        # Four digits of an axis's length are finer than any pointer, and keep the link short.
        dx, dy = (3 - np.floor(np.log10(np.diff(ranges).ravel()))).astype(int).tolist()
        spots = tuple((round(x, dx), round(y, dy), int(code)) for x, y, code in rows.tolist())
        return cls((across, up, label), tuple(map(str, classes)), tuple(map(tuple, ranges.tolist())), spots)

    @lru_cache(maxsize=64)  # noqa: B019 (drawings are small, and the same table keeps its runs in the cache)
    def table(self, task: str) -> Table:
        across, up, label = self.names
        x, y, codes = np.reshape(self.points, (-1, 3)).T
        frame = pd.DataFrame({across: x, up: y})
        if task == "numbers" or (task == "either" and len(self.classes) == 1):
            return Table(frame, later("Drawn points"), roles=Roles(up, "numbers", (across,)))
        if task == "none":
            return Table(frame, later("Drawn points"), roles=Roles(None, "none", (across, up)))
        frame[label] = pd.Categorical([self.classes[int(code)] for code in codes])
        return Table(frame, later("Drawn points"), roles=Roles(label, "classes", (across, up)))


@dataclass(frozen=True, eq=False)
class DrawingSetting(Setting):
    def parse(self, texts: Sequence[str]) -> Drawing:
        version, packed = texts[-1].split(".")
        if version != "1":
            raise ValueError(version)
        try:
            return Drawing.checked(*json.loads(zlib.decompressobj().decompress(_unpadded(packed), MAX_TEXT)))
        except (zlib.error, TypeError, OverflowError, RecursionError) as error:
            raise ValueError("not a drawing") from error

    def texts(self, value: Drawing) -> list[str]:
        packed = zlib.compress(json.dumps(astuple(value), separators=(",", ":")).encode(), 9)
        return ["1." + base64.urlsafe_b64encode(packed).decode().rstrip("=")]


def _unpadded(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")
