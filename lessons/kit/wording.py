"""Names, lists and questions, as many lessons put them."""

from collections.abc import Iterable
from itertools import islice

from locales import say
from player import Ask


def shorten(name: str, most: int = 22) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def few(items: Iterable[str], most: int, joint: str = ", ") -> str:
    """The first items, and an ellipsis for any more."""
    first = list(islice(items, most + 1))
    return joint.join(first[:most] + ["…"] * (len(first) > most))


def drawn_note(shown: int, rows: int) -> str:
    """Empty if all are drawn."""
    return say("{shown} of {rows} rows are drawn.", shown=shown, rows=rows) if shown < rows else ""


def yes_or_no(question: str, yes: object) -> Ask:
    return Ask(question, [say("Yes"), say("No")], int(not yes))
