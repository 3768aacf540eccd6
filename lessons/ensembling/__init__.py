"""What the lessons on ensembles share."""

from locales import later

from .pictures import Surfaces, leaf_boxes, leaves_on, member_strip, tile, tile_x
from .timeline import Moment, Timeline, fit_or_explain, rounds_of, shown_when

BAGGING_AND_BOOSTING = later(
    "Bagging fits its members independently, each to its own sample, and averages them: that cuts variance, so it "
    "suits deep trees. Boosting fits its members in sequence, each to what the others got wrong: that cuts bias, so "
    "it suits shallow ones."
)

__all__ = [
    "BAGGING_AND_BOOSTING", "Moment", "Surfaces", "Timeline", "fit_or_explain", "leaf_boxes",
    "leaves_on", "member_strip", "rounds_of", "shown_when", "tile", "tile_x",
]  # fmt: skip
