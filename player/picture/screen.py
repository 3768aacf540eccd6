"""The player's first screen, laid out as web/player.css does on a laptop."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.path import Path
from PIL import Image

from ..film import Caption, Film, Panel
from ..palette import ACCENT, FAINT, INK, MUTED
from ..stills import at_step
from .lettering import Shape, beside, flowed, length, stacked, text, wrapped
from .panels import HEAD, SMALL, paint_panel
from .pen import Box, Pen, pieces
from .prose import WASH, fitted

STAGE = Box(18, 12, 1020, 403)
TIMELINE, GAP = 28, 18
SENTENCE, CODE, CODE_LINE = 15, 12, 18


@dataclass(frozen=True)
class Narration:
    """A caption as it is set. The title stands in the indent of the words."""

    title: Shape
    words: Shape

    @classmethod
    def of(cls, caption: Caption, room: float) -> "Narration":
        title = wrapped(caption.title, room, SENTENCE, "bold")
        sentence = [Shape(0, line.height) for line in title[:-1]]
        first, *others = caption.sentence.split("\n")
        sentence += wrapped(first, room, SENTENCE, indent=title[-1].width + 6)
        sentence += [line for other in others for line in wrapped(other, room, SENTENCE)]
        formulas = [fitted(formula, room, SENTENCE) for formula in caption.formulas]
        lines = flowed([formula.width for formula in formulas], room, 27)
        return cls(
            stacked(title),
            stacked([stacked(sentence), *(beside([formulas[i] for i in line], 27) for line in lines)], 6),
        )


class Screen:
    """Pictures of some of a film's steps, all of one size."""

    def __init__(self, film: Film, steps: Sequence[int], theme: str, ratio: float) -> None:
        self.film, self.theme, self.ratio = film, theme, ratio
        self.code_width = max((length(line, CODE, "mono") + 17 for line in film.pseudocode), default=0)
        room = STAGE.width - self.code_width - GAP * bool(film.pseudocode)
        self.narrations = {step: Narration.of(film.captions[step], room) for step in steps}
        self.about = stacked(wrapped(" ".join(film.about).strip(), STAGE.width, SMALL) if film.about else [])
        tallest = max(CODE_LINE * len(film.pseudocode), *(said.words.height for said in self.narrations.values()))
        self.bottom = STAGE.bottom + TIMELINE + tallest + 6 + self.about.height
        # A film of one step is a page to read rather than a stage to watch, so all of it is drawn.
        self.more = list(_below(shown(film.more, 0), self.bottom + GAP)) if len(film.captions) == 1 else []
        self.height = max([self.bottom, *(box.bottom for _, box in self.more)]) + STAGE.top

    def picture(self, step: int) -> Image.Image:
        pen = Pen(STAGE.right + STAGE.left, self.height, self.theme, self.ratio)
        for panel, box in self._places(step) + self.more:
            paint_panel(pen, panel, box, step)
        self._timeline(pen, step)
        top, said = STAGE.bottom + TIMELINE, self.narrations[step]
        pen.write(said.title, STAGE.left, top, ACCENT)
        with pen.within(Box(STAGE.left - 2, top, STAGE.width - self.code_width + 4, self.height)):
            pen.write(said.words, STAGE.left, top)
        self._pseudocode(pen, step, top)
        pen.write(self.about, STAGE.left, self.bottom, MUTED, down=1)
        return pen.image()

    def _places(self, step: int) -> list[tuple[Panel, Box]]:
        """Main panels stand side by side, and side panels one above another."""
        main, side = shown(self.film.main, step), shown(self.film.side, step)
        split = (STAGE.width - GAP) * self.film.split if self.film.side else STAGE.width
        return [
            *_tiled(main, STAGE._replace(width=split), self.film.columns or len(main)),
            *_tiled(side, STAGE.inset(left=split + GAP), 1),
        ]

    def _timeline(self, pen: Pen, step: int) -> None:
        if last := len(self.film.captions) - 1:
            start, end, y = STAGE.left + 6, STAGE.right - 72, STAGE.bottom + TIMELINE / 2
            now = start + (end - start) * step / last
            pen.stroke(pieces([start, y, end, y]), FAINT, 4, rounded=True)
            pen.stroke(pieces([start, y, now, y]), ACCENT, 4, rounded=True)
            pen.fill(Path.circle((now, y), 6), ACCENT)
            pen.write(text(f"{step} / {last}", 13), STAGE.right, y, MUTED, 1, 0.5)

    def _pseudocode(self, pen: Pen, step: int, top: float) -> None:
        for index, line in enumerate(self.film.pseudocode):
            lit = index in self.film.captions[step].lines
            strip = Box(STAGE.right - self.code_width, top + index * CODE_LINE, self.code_width, CODE_LINE)
            pen.block(strip, ACCENT, WASH * lit)
            pen.block(strip._replace(width=2), FAINT)
            pen.write(text(line, CODE, "mono", 1.5), strip.left + 9, strip.top, INK if lit else MUTED)


def shown(panels: Sequence[Panel], step: int) -> list[Panel]:
    return [panel for panel in panels if at_step(panel.shown, step)]


def _tiled(panels: Sequence[Panel], box: Box, columns: int) -> Iterator[tuple[Panel, Box]]:
    for index, panel in enumerate(panels):
        across, down = (box.width + 15) / columns, (box.height + 4.5) / math.ceil(len(panels) / columns)
        row, column = divmod(index, columns)
        yield panel, Box(box.left + column * across, box.top + row * down, across - 15, down - 4.5)


def _below(panels: Sequence[Panel], top: float) -> Iterator[tuple[Panel, Box]]:
    twelfth = (STAGE.width + GAP) / 12
    for line in flowed([panel.width for panel in panels], 12):
        left, height = STAGE.left, max(panels[index].height for index in line) + HEAD
        for index in line:
            yield panels[index], Box(left, top, panels[index].width * twelfth - GAP, height)
            left += panels[index].width * twelfth
        top += height + GAP
