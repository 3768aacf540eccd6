"""A film as an animated GIF."""

from io import BytesIO

import numpy as np
from PIL import Image

from ..film import Film
from ..palette import SEQUENTIAL, THEMES
from .screen import Screen

MOST_FRAMES = 72
COLORS = 255  # The last of a GIF's 256 stands for a pixel that has not changed.
SHORTEST, FIRST, LAST = 100, 800, 2500  # Milliseconds that a frame shows.


def gif(film: Film, theme: str = "light") -> bytes:
    """Loops through at most MOST_FRAMES steps, from the first to the last."""
    steps = chosen_steps(len(film.captions))
    screen = Screen(film, steps, theme, ratio=1.5)
    samples = {
        step: screen.picture(step) for step in {steps[len(steps) * part // 7] for part in (0, 2, 4, 6)} | {steps[-1]}
    }
    palette = _Palette(list(samples.values()), theme)
    frames = (palette.reduce(samples.get(step) or screen.picture(step)) for step in steps)
    file = BytesIO()
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=_durations(film, steps), loop=0)
    return file.getvalue()


def chosen_steps(count: int) -> list[int]:
    """Every step of a short film. Of a long one, the first few and then ever fewer, as most happens early."""
    frames = np.arange(min(count, MOST_FRAMES))
    skipped = (count - len(frames)) * (frames / max(frames[-1], 1)) ** 3
    return list(map(int, frames + np.rint(skipped)))


def _durations(film: Film, steps: list[int]) -> list[int]:
    """The player's pace, but no faster than a slide show can follow, with a rest at each end."""
    pace = film.pace or max(0.8, len(steps) / 10)
    durations = [max(SHORTEST, 10 * round(100 / pace))] * len(steps)
    durations[0], durations[-1] = max(durations[0], FIRST), max(durations[-1], LAST)
    return durations


class _Palette:
    """One for all frames, so that nothing flickers. It has the classes' own colours, however rare they are.

    Pillow matches colours only roughly, and would turn white paper grey, so each is matched here when first met.
    """

    def __init__(self, samples: list[Image.Image], theme: str) -> None:
        own = np.array(THEMES[theme][:SEQUENTIAL], np.uint8)
        pixels = np.concatenate([np.asarray(sample)[::3, ::3].reshape(-1, 3) for sample in samples])
        seen, counts = np.unique(pixels.view("V3"), return_counts=True)
        # Weighed by the root of their area, wide gradients and the thin edges of letters both get their share.
        weighed = seen.repeat(np.sqrt(counts).astype(int)).view(np.uint8).reshape(1, -1, 3)
        found = Image.fromarray(weighed).quantize(COLORS - len(own)).getpalette() or []
        self.colors = np.unique(np.vstack([own, np.reshape(found, (-1, 3))]), axis=0)
        self._nearest = np.full(2**24, COLORS, np.uint8)

    def reduce(self, picture: Image.Image) -> Image.Image:
        codes = np.frombuffer(picture.tobytes("raw", "RGBX"), "<u4") & np.uint32(2**24 - 1)
        indices = self._nearest.take(codes)
        unmatched = np.flatnonzero(indices == COLORS)
        new = np.unique(codes[unmatched])
        for some in np.array_split(new, len(new) // 4096 + 1):
            rgb = (some[:, None] >> [0, 8, 16] & 255).astype(float)
            self._nearest[some] = ((self.colors**2).sum(axis=1) - 2 * rgb @ self.colors.T).argmin(axis=1)
        indices[unmatched] = self._nearest[codes[unmatched]]
        frame = Image.frombytes("P", picture.size, indices.tobytes())
        frame.putpalette(self.colors.ravel().tolist())
        return frame
