"""A sheet of pixels to draw on, measured as a web page is: in CSS pixels, from the top left."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import ArrayLike
from PIL import Image

from ..layers import Array
from ..palette import INK, PAPER, SHAPES, THEMES
from .lettering import Shape

OUTLINES = [Path.unit_circle(), *(Path([*shape, shape[0]], closed=True) for shape in SHAPES[1:])]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def path(self) -> Path:
        corners = [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]
        return Path([*corners, corners[0]], closed=True)

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(
            self.left + left, self.top + top, max(self.width - left - right, 1), max(self.height - top - bottom, 1)
        )


def pieces(ends: ArrayLike) -> Path:
    """Separate straight lines, from (lines, 2, 2) positions."""
    vertices = np.reshape(ends, (-1, 2))
    return Path(vertices, np.tile([Path.MOVETO, Path.LINETO], len(vertices) // 2))


class Pen:
    """Colours are the palette's numbers. Each pen has a renderer of its own, so threads share nothing."""

    def __init__(self, width: float, height: float, theme: str, ratio: float) -> None:
        self.ratio = ratio
        self.rgb = np.array(THEMES[theme], np.uint8)
        self._colors = (self.rgb / 255).tolist()
        # At 72 dots an inch, matplotlib's points are pixels.
        self._renderer: Any = RendererAgg(round(width * ratio), round(height * ratio), 72)
        self._to_device = Affine2D().scale(ratio, -ratio).translate(0, self._renderer.height)
        self._clip: Bbox | None = None
        np.asarray(self._renderer.buffer_rgba()).view(np.uint32)[:] = np.append(self.rgb[PAPER], np.uint8(255)).view(
            np.uint32
        )

    def image(self) -> Image.Image:
        return Image.fromarray(np.asarray(self._renderer.buffer_rgba())).convert("RGB")

    @contextmanager
    def within(self, box: Box) -> Iterator[None]:
        outer, inner = self._clip, Bbox(self._to_device.transform([(box.left, box.bottom), (box.right, box.top)]))
        self._clip = inner if outer is None else Bbox.intersection(outer, inner) or Bbox([(-2, -2), (-1, -1)])
        yield
        self._clip = outer

    def _style(self, color: int, alpha: float, width: float) -> GraphicsContextBase:
        style = GraphicsContextBase()
        style.set_foreground(self._rgba(color, alpha), isRGBA=True)
        style.set_linewidth(width * self.ratio)
        style.set_clip_rectangle(self._clip)
        style.set_joinstyle("round")
        style.set_snap(False)
        return style

    def _rgba(self, color: int, alpha: float) -> tuple[float, float, float, float]:
        red, green, blue = self._colors[int(color)]
        return red, green, blue, min(float(alpha), 1)

    def fill(self, path: Path, color: int, alpha: float = 1) -> None:
        if alpha:
            self._renderer.draw_path(self._style(color, alpha, 0), path, self._to_device, self._rgba(color, alpha))

    def stroke(
        self, path: Path, color: int, width: float, alpha: float = 1, dash: float = 0, rounded: bool = False
    ) -> None:
        style = self._style(color, alpha, width)
        style.set_capstyle("round" if rounded else "butt")
        style.set_joinstyle("round" if rounded else "miter")
        if dash:
            style.set_dashes(0, [dash * self.ratio] * 2)
        if width and alpha:
            self._renderer.draw_path(style, path, self._to_device)

    def snapped(self, positions: ArrayLike) -> Array:
        return np.rint(np.multiply(positions, self.ratio)) / self.ratio

    def block(self, box: Box, color: int, alpha: float = 1) -> None:
        """A rectangle with sharp edges."""
        self.fill(Path(self.snapped(box.path.vertices), closed=True), color, alpha)

    def write(
        self, shape: Shape, x: float, y: float, color: int = INK, across: float = 0, down: float = 0,
        *, alpha: float = 1, turn: float = 0, halo: bool = False,
    ) -> None:  # fmt: skip
        """Puts at (x, y) the point that lies the shares `across` and `down` of the way over the shape."""
        if not len(shape.codes):
            return
        place = Affine2D().translate(-across * shape.width, shape.ascent - down * shape.height)
        # A baseline on a whole pixel keeps small text sharp.
        y += 0 if turn else float(self.snapped(baseline := y + shape.ascent - down * shape.height)) - baseline
        place = Affine2D(self._to_device.get_matrix() @ place.rotate_deg(turn).translate(x, y).get_matrix())
        if halo:
            self._renderer.draw_path(self._style(PAPER, alpha, 3), shape.path, place)
        self._renderer.draw_path(self._style(color, alpha, 0), shape.path, place, self._rgba(color, alpha))

    def stamp(
        self,
        spots: ArrayLike,
        color: int,
        shape: int,
        size: float,
        hollow: bool,
        outlined: bool = False,
        alpha: float = 1,
    ) -> None:
        """The same marker at each of (spots, 2) positions."""
        width = 2 if outlined else min(1.5, size / 4) if hollow else min(0.7, size / 12)
        style = self._style(color if hollow else INK if outlined else PAPER, alpha, width)
        outline, radius = OUTLINES[int(shape) % len(OUTLINES)], size * self.ratio / 2
        face = None if hollow else self._rgba(color, alpha)
        self._renderer.draw_markers(
            style, outline, Affine2D().scale(radius, -radius), Path(spots), self._to_device, face
        )

    def facets(self, paths: Sequence[Path], faces: Array, edges: Array, widths: Array) -> None:
        """Many paths in order, each with its own RGBA colours from 0 to 1."""
        style = self._style(INK, 1, 0)
        style.set_capstyle("round")
        self._renderer.draw_path_collection(
            style, self._to_device, paths, np.empty((0, 3, 3)), np.zeros((1, 2)), IdentityTransform(),
            faces, edges, widths * self.ratio, [(0, None)], [True], [None], "screen", hatchcolors=np.empty((0, 4)),
        )  # fmt: skip

    def stretch(self, rgba: Array, box: Box, smooth: bool = True) -> None:
        """Spreads an image over a box. A negative width or height mirrors it."""
        corners = np.array([(box.left, box.top), (box.right, box.bottom)]) * self.ratio
        low, high = np.zeros(2), np.array([self._renderer.width, self._renderer.height])
        (left, top), (right, bottom) = np.rint(np.clip(np.sort(corners, axis=0), low, high)).astype(int).tolist()
        if right <= left or bottom <= top:
            return
        rgba = rgba[:: 1 if box.height > 0 else -1, :: 1 if box.width > 0 else -1]
        size = np.array(rgba.shape[1::-1])
        seen = (np.array([(left, top), (right, bottom)]) - corners.min(axis=0)) / np.ptp(corners, axis=0) * size
        how = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
        # Each band alone, or Pillow would multiply by a faint alpha and lose the colour's precision.
        image = Image.frombytes("CMYK", tuple(size), rgba.tobytes())
        image = image.resize((right - left, bottom - top), how, tuple(np.clip(seen, 0, size).ravel()))
        self._renderer.draw_image(self._style(INK, 1, 0), left, self._renderer.height - bottom, np.asarray(image)[::-1])
