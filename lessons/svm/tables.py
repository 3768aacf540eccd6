"""The tables of the worked example and of the outlier."""

from datasets import Builtin, Message

from ..separating import THREE_POINTS

_LEFT = [(1, 1), (1.5, 3), (2, 1.8), (0.5, 2.4), (2.4, 0.6), (1.2, 4), (2.2, 3.6), (0.4, 0.5), (2.5, 2.5), (1.6, 0.2)]
_RIGHT = [(6, 1), (6.5, 3), (7, 1.8), (5.6, 2.2), (7.4, 0.6), (6.2, 4), (7.2, 3.6), (5.8, 0.2), (7.6, 2.6), (5.7, 3.3)]

OUTLIER = Builtin.from_rows(
    Message("Two groups and an outlier"),
    ["x1", "x2", "class"],
    [*((*spot, "A") for spot in [*_LEFT, (5.2, 0.9)]), *((*spot, "B") for spot in _RIGHT)],
    features=("x1", "x2"),
)

TABLES = {"three_points": THREE_POINTS, "outlier": OUTLIER}
