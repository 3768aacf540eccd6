"""The GIF against a plain matplotlib animation, then each export's time and size: python -m benchmarks.export"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from matplotlib.animation import PillowWriter
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from lessons.catalogue import LESSONS
from lessons.studio import exports
from lessons.studio.filming import film_of
from lessons.studio.take import resolve
from player import Points, Regions
from player.picture import gif, png
from player.picture.animation import chosen_steps
from player.standalone import standalone
from player.stills import at_step

from .measuring import seconds


def measured(build: Callable[[], bytes]) -> tuple[float, float]:
    """Seconds of CPU, and megabytes."""
    sizes: list[int] = []
    return seconds(lambda: sizes.append(len(build())), budget=0), sizes[0] / 1e6


def plain_animation(film: Any) -> bytes:
    """The same steps at the same size, as one would usually write it: a surface, the rows, a curve and a title."""
    layers = {type(layer): layer for layer in reversed(film.main[0].layers)}
    regions, points = layers[Regions], layers[Points]
    figure = Figure(figsize=(10.56, 6))
    left, right = figure.subplots(1, 2)
    writer, grid, start = PillowWriter(10), regions.grid, at_step(points, 0)
    surface = left.imshow([[0]], extent=(*grid.x, *grid.y), origin="lower", vmin=0, vmax=1, alpha=0.3)
    left.scatter(start.x, start.y, c=start.color)
    [curve] = right.plot(film.scores.train)
    with TemporaryDirectory() as folder:
        with writer.saving(figure, path := Path(folder, "plain.gif"), dpi=150):
            for step in chosen_steps(len(film.captions)):
                surface.set_data(at_step(regions, step).winner.reshape(grid.rows, grid.columns))
                curve.set_data(range(step + 1), film.scores.train[: step + 1])
                figure.suptitle(film.captions[step].sentence)
                writer.grab_frame()
        return path.read_bytes()


def main() -> None:
    with threadpool_limits(1):
        for rows in 300, 5000:
            film = film_of(resolve(LESSONS["logistic-regression"], {"n_samples": [str(rows)]}))
            (ours, our_size), (plain, plain_size) = (measured(partial(build, film)) for build in (gif, plain_animation))
            print(f"GIF, {rows:,} rows: {plain / ours:.1f}x matplotlib's speed, {our_size / plain_size:.1f}x its size")
        for id, lesson in LESSONS.items():
            film = film_of(take := resolve(lesson, {}))
            builds = {
                "HTML": partial(standalone, film, id),
                "GIF": partial(gif, film),
                "PNG": partial(png, film, -1),
                "steps": partial(exports.steps_csv, film),
                "script": partial(exports.script, take),
            }
            print(
                f"{id:<22}",
                *("{} {:.2f} s {:.2f} MB ".format(name, *measured(build)) for name, build in builds.items()),
            )


if __name__ == "__main__":
    main()
