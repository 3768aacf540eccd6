"""What lessons are built from.

The basics are exported here. `scores`, `labels`, `wording`, `refusals`, `query` and `tables` are imported by name.
"""

from .charts import (
    at_most,
    bar_chart,
    confusion_table,
    curve_chart,
    far_span,
    judged_rows,
    point_size,
    residual_plot,
    score_chart,
    shown_rows,
    span,
    steady_span,
    verdict_panel,
)
from .lesson import DataUse, Lesson, Preset, Problem, plain_predictor, scaled_predictor
from .numerals import factor, num, percent, rounded, subscript, superscript, vector, weighted_sum
from .plane import Plane
from .recording import Tick, frames, thin
from .settings import (
    SCALING,
    Choice,
    Entry,
    Number,
    Picks,
    Setting,
    Settings,
    Several,
    Spots,
    Switch,
    class_choice,
    configure,
    ladder,
)
from .twin import Twin, fitscope_predictions, fitscope_probabilities
from .wording import shorten

__all__ = [
    "SCALING", "Choice", "DataUse", "Entry", "Lesson", "Number", "Picks", "Plane", "Preset", "Problem", "Setting",
    "Settings", "Several", "Spots", "Switch", "Tick", "Twin", "at_most", "bar_chart", "class_choice", "configure",
    "confusion_table", "curve_chart", "factor", "far_span", "fitscope_predictions", "fitscope_probabilities", "frames",
    "judged_rows", "ladder", "num", "percent", "plain_predictor", "point_size", "residual_plot", "rounded",
    "scaled_predictor", "score_chart", "shorten", "shown_rows", "span", "steady_span", "subscript", "superscript",
    "thin", "vector", "verdict_panel", "weighted_sum",
]  # fmt: skip
