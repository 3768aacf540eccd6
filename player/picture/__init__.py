"""A film drawn in Python as the browser would draw it. This loads matplotlib, so import it only when it is needed."""

from io import BytesIO

from PIL import Image

from ..film import Film, Plot, Scene
from ..stills import at_step
from .animation import gif
from .pen import Box, Pen
from .plot import paint_bare_plot
from .scene import paint_scene
from .screen import Screen, shown

__all__ = ["gif", "png", "thumbnail"]

THUMBNAIL = Box(0, 0, 480, 300)


def png(film: Film, step: int, theme: str = "light") -> bytes:
    """The first screen at a step, at twice the screen's resolution. As in a list, step -1 is the last."""
    step = range(len(film.captions))[step]
    return _saved(Screen(film, [step], theme, ratio=2).picture(step))


def thumbnail(film: Film, step: int, theme: str = "light") -> bytes:
    """A PNG of the first plot that shows at a step, with no words."""
    step = range(len(film.captions))[step]
    pen = Pen(THUMBNAIL.width, THUMBNAIL.height, theme, ratio=1)
    plot = next((panel for panel in shown([*film.main, *film.side], step) if isinstance(panel, Plot | Scene)), None)
    if isinstance(plot, Plot):
        paint_bare_plot(pen, at_step(plot, step), THUMBNAIL, step)
    elif plot:
        paint_scene(pen, at_step(plot, step), THUMBNAIL, step, bare=True)
    return _saved(pen.image())


def _saved(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()
