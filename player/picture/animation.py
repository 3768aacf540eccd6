"""A film as an animated GIF."""

from io import BytesIO

import numpy as np
from PIL import Image

from ..film import Film
from ..palette import SEQUENTIAL, THEMES
from .screen import Screen

MOST_FRAMES = 60
COLORS = 255  # The last of a GIF's 256 stands for a pixel that has not changed.
SHORTEST, FIRST, LAST = 100, 800, 2500  # Milliseconds that a frame shows.


def gif(film: Film, theme: str = "light") -> bytes:
    steps = chosen_steps(len(film.captions))
    screen = Screen(film, steps, theme, ratio=1)
    samples = {
        step: screen.picture(step) for step in {steps[0], steps[len(steps) // 3], steps[len(steps) * 2 // 3], steps[-1]}
    }
    palette = _palette(list(samples.values()), theme)
    pictures = (samples.get(step) or screen.picture(step) for step in steps)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=_durations(film, steps), loop=0, optimize=True)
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


def _palette(samples: list[Image.Image], theme: str) -> Image.Image:
    """One for all frames, so that nothing flickers. It has the classes' own colours, however rare they are."""
    seen = np.concatenate([np.asarray(sample)[::2, ::2] for sample in samples])
    found = Image.fromarray(seen).quantize(COLORS - SEQUENTIAL, Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette([*np.ravel(THEMES[theme][:SEQUENTIAL]).tolist(), *found[: 3 * (COLORS - SEQUENTIAL)]])
    return palette
