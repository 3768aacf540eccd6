"""Two tiny worked examples, which stand in when the table has no gaps or no categories."""

from datasets import Builtin, Message

GAPS = Builtin.from_rows(
    Message("Three rows with gaps"), "ABCD", [(1, 2, 3, 4), (5, 6, None, 8), (10, 11, 12, None)], "none"
)
SHIRTS = Builtin.from_rows(
    Message("Three shirts"),
    ["colour", "size", "price"],
    [("green", "M", 10.1), ("red", "L", 13.5), ("blue", "XL", 15.3)],
    "none",
)
SHIRT_SIZES = "M", "L", "XL"
