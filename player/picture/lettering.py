"""Text as outlines, so that it needs no font of the system's and is never read as markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from threading import Lock
from typing import Self

import matplotlib
import numpy as np
from cachetools import LRUCache, cached
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path

from ..layers import Array

_SOURCE = files("font_source_sans_pro") / "files" / "SourceSansPro"
_BUNDLED = f"{matplotlib.get_data_path()}/fonts/ttf"
# A font is a file and the number of a face in it. A character comes from the first font that has it.
FACES = {
    "plain": (f"{_SOURCE}-Regular.ttf", 0),
    "bold": (f"{_SOURCE}-Semibold.ttf", 0),
    "mono": (f"{_BUNDLED}/DejaVuSansMono.ttf", 0),
    "math": (f"{_BUNDLED}/STIXGeneral.ttf", 0),
    "math italic": (f"{_BUNDLED}/STIXGeneralItalic.ttf", 0),
    "math bold": (f"{_BUNDLED}/STIXGeneralBol.ttf", 0),
}
FALLBACKS = [
    (f"{_BUNDLED}/DejaVuSans.ttf", 0),
    (str(files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc"), 2),
    *(FACES[face] for face in ("math", "math italic", "math bold")),
]
EM = 1000
# A line may break after a space, and between Chinese characters unless punctuation follows.
WORD = re.compile(r"[（“]?[\u2e80-\u9fff][，。、；：？！）”]*|[^\s\u2e80-\u9fff]+\s*|\s+")
_freetype = Lock()


@dataclass(frozen=True, eq=False)
class Shape:
    """Outlines that start at the origin and stand on y = 0, with y pointing down."""

    width: float = 0
    ascent: float = 0
    descent: float = 0
    vertices: Array = field(default_factory=lambda: np.empty((0, 2)))
    codes: Array = field(default_factory=lambda: np.empty(0, np.uint8))

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    @cached_property
    def path(self) -> Path:
        return Path(self.vertices, self.codes)

    def moved(self, right: float = 0, down: float = 0) -> Self:
        vertices = self.vertices + np.array([right, down])
        return type(self)(self.width + right, self.ascent - down, self.descent + down, vertices, self.codes)

    def scaled(self, across: float, up: float) -> Self:
        vertices = self.vertices * np.array([across, up])
        return type(self)(self.width * across, self.ascent * up, self.descent * up, vertices, self.codes)


def overlaid(shapes: Sequence[Shape]) -> Shape:
    if not shapes:
        return Shape()
    width, ascent, descent = map(max, zip(*((s.width, s.ascent, s.descent) for s in shapes), strict=True))
    vertices, codes = np.concatenate([s.vertices for s in shapes]), np.concatenate([s.codes for s in shapes])
    return Shape(width, ascent, descent, vertices, codes)


def beside(shapes: Sequence[Shape], gap: float = 0) -> Shape:
    starts = np.cumsum([0.0, *(shape.width + gap for shape in shapes)])
    whole = overlaid(shapes)
    np.add(whole.vertices[:, 0], starts[:-1].repeat([len(shape.codes) for shape in shapes]), out=whole.vertices[:, 0])
    return replace(whole, width=max(starts[-1] - gap, 0))


def stacked(shapes: Iterable[Shape], gap: float = 0) -> Shape:
    """One below another, hanging from y = 0."""
    placed, top = [], 0.0
    for shape in shapes:
        placed.append(shape.moved(down=top + shape.ascent))
        top += shape.height + gap
    return overlaid(placed)


def flowed(widths: Iterable[float], room: float, gap: float = 0) -> list[list[int]]:
    """Which items go on each line."""
    lines: list[list[int]] = []
    used = np.inf
    for index, width in enumerate(widths):
        if used + width > room:
            lines.append([])
            used = 0
        lines[-1].append(index)
        used += width + gap
    return lines


@cached(LRUCache(16 * 2**20, lambda shape: shape.vertices.nbytes + 500), lock=Lock())
def letters(words: str, size: float, face: str = "plain") -> Shape:
    """As high as its ink."""
    return beside([_glyph(character, face) for character in words]).scaled(size, size)


def text(words: str, size: float, face: str = "plain", leading: float = 1.4) -> Shape:
    """One line, `leading` times as high as its size."""
    return replace(letters(words, size, face), ascent=size * (leading / 2 + 0.31), descent=size * (leading / 2 - 0.31))


def length(words: str, size: float, face: str = "plain") -> float:
    return size * sum(_glyph(character, face).width for character in words)


def wrapped(words: str, room: float, size: float, face: str = "plain", indent: float = 0) -> list[Shape]:
    """The lines of a paragraph."""
    pieces = list(_pieces(words, room, size, face))
    widths = [indent, *(length(piece, size, face) for piece in pieces)]
    breaks = flowed(widths, room + length(" ", size, face))
    first, *rest = (text("".join(pieces[i - 1] for i in line if i).rstrip(), size, face) for line in breaks)
    return [first.moved(indent), *rest]


def _pieces(words: str, room: float, size: float, face: str) -> Iterator[str]:
    for word in WORD.findall(words):
        yield from word if length(word.rstrip(), size, face) > room + 0.01 else [word]


@lru_cache(maxsize=8192)
def _glyph(character: str, face: str) -> Shape:
    code = ord(" " if character in "\t\n\r\xa0" else character)
    with _freetype:
        fonts = (_font(*font) for font in [FACES[face], *FALLBACKS])
        font = next((font for font in fonts if font.get_char_index(code)), _font(*FACES["plain"]))
        advance = font.load_glyph(font.get_char_index(code), LoadFlags.NO_HINTING).horiAdvance / 64
        vertices, codes = font.get_path()
    vertices = vertices.reshape(-1, 2) * np.array([1, -1]) / EM
    heights = vertices[codes != Path.CLOSEPOLY, 1] if len(codes) else np.zeros(1)
    shape = Shape(advance / EM, -heights.min(), heights.max(), vertices, codes.astype(np.uint8))
    if face == "bold" and font is not _font(*FACES[face]):  # The fallbacks have one weight, so they strike twice.
        return replace(overlaid([shape, shape.moved(0.03)]), width=shape.width)
    return shape


@cache
def _font(file: str, index: int) -> FT2Font:
    font = FT2Font(file, face_index=index)
    font.set_size(EM, 72)
    return font
