"""The Film type, its encoding, and (in web/) the browser code that plays it. Nothing here knows machine learning."""

from .film import Ask, Axis, Caption, Film, Formula, Key, Note, Panel, Place, Plot, Scene, Scores, Sketch, Table, Words
from .layers import (
    Choose,
    Field,
    Grid,
    Heat,
    Labels,
    Layer,
    Line,
    Link,
    PerStep,
    Points,
    Prop,
    Rects,
    Regions,
    Segments,
    Sheet,
)
from .palette import ACCENT, BAD, DEPTH, DIVERGING, FAINT, GOOD, INK, MUTED, PAPER, SEQUENTIAL, TEST, TRAIN, ramp

__all__ = [
    "ACCENT", "BAD", "DEPTH", "DIVERGING", "FAINT", "GOOD", "INK", "MUTED", "PAPER", "SEQUENTIAL", "TEST", "TRAIN",
    "Ask", "Axis", "Caption", "Choose", "Field", "Film", "Formula", "Grid", "Heat", "Key", "Labels", "Layer", "Line",
    "Link", "Note", "Panel", "PerStep", "Place", "Plot", "Points", "Prop", "Rects", "Regions", "Scene", "Scores",
    "Segments", "Sheet", "Sketch", "Table", "Words", "ramp",
]  # fmt: skip
