"""The target and the features that a person would pick at first sight."""

import re
from functools import reduce

import numpy as np

from .choices import Task
from .columns import Column, Flaw, profile, words
from .relevance import explained, groups, relevances, remainder
from .table import Table

# Whole names that announce a target, the surest first.
TARGET_NAMES = (
    re.compile(r"(.* )?(target|label|outcome)( (variable|value|class|name))?|标签|目标"),
    re.compile(r"survived|diagnosis|churn|attrition|exited|(is )?(spam|fraud)"),
    re.compile(r"class(es)?|species|variety|类别|分类"),
)
# Last words of amounts that people like to predict.
AMOUNTS = {"price", "sales", "revenue", "gross", "profit", "salary", "charges", "yield", "mpg", "价格", "房价"}
TRAITS = {"sex", "gender", "male", "female", "性别"}


def guess_target(table: Table, task: Task = "either") -> Column | None:
    """The column that the table is most likely about, among those that can serve the task."""
    columns = profile(table)
    if table.roles and table.roles.target and columns[table.roles.target].serves(task):
        return columns[table.roles.target]
    sound = [column for column in columns.values() if not column.flaw]
    fit = [column for column in sound if column.serves(task)]
    if not fit:
        return None
    likeliest = (
        _named(sound) or _called_y(sound) or _leading(sound, list(columns.values())) or _amount(sound) or sound[-1]
    )
    if likeliest in fit:
        return likeliest
    return _named(fit) or _amount(fit) or max(reversed(fit), key=lambda c: c.like_classes == (task != "numbers"))


def guess_label(table: Table) -> Column | None:
    """The column that an unsupervised learner should not see, if there plainly is one."""
    sound = [column for column in profile(table).values() if not column.flaw]
    if table.roles:
        label = profile(table).get(table.roles.target or "")
        return label if table.roles.kind == "classes" or len(sound) > 2 else None
    label = guess_target(table)
    if label is None or (len(sound) <= 2 and not label.levels):
        return None
    # Among grades or counts, one more column of them is no label.
    stands_out = label.like_classes and (label.levels or label.distinct == 2 or _mostly_continuous(sound))
    return label if stands_out or label is _named(sound) else None


def other_targets(target: Column, columns: list[Column]) -> list[Column]:
    """Beside Y1, Y2 is another answer, and no feature."""
    numbered = [column for column in columns if re.fullmatch(r"(y|target|label)[ _]?\d+", column.name.lower())]
    return (
        [column for column in numbered if column is not target]
        if target in numbered and len(numbered) <= len(columns) / 2
        else []
    )


def best_features(
    candidates: list[Column], count: int, rows: np.ndarray, matrix: np.ndarray | None, first: list[Column]
) -> list[Column]:
    """Extend `first` to `count` columns, continuous ones before others, judging by these rows alone.

    Each is the one that best explains what those before it left of the outcome `matrix`, so that two copies of one
    measurement are not both taken. With no outcome, the widest columns win: they are what a distance sees.
    """
    chosen = first[:count]
    rest = [column for column in candidates if column not in chosen]
    if len(chosen) == count or not rest:
        return chosen
    if matrix is None:
        rest.sort(key=lambda column: (_tier(column), -_spread(column.values[rows])))
        return chosen + sorted(rest[: count - len(chosen)], key=candidates.index)
    grouped = {column: groups(column, rows) for column in chosen + rest}
    alone = {column: explained(grouped[column], matrix) for column in rest}
    while rest and len(chosen) < count:
        left = reduce(lambda part, column: remainder(grouped[column], part), chosen, matrix)
        share = np.square(left).sum() / max(np.square(matrix).sum(), 1e-12)
        tier = min(map(_tier, rest))
        # When little is left to explain, the rest is mostly noise, and a column's own merit decides.
        scores = {c: share * explained(grouped[c], left) + 0.05 * alone[c] for c in rest if _tier(c) == tier}
        chosen.append(max(scores, key=lambda column: round(scores[column], 9)))
        rest.remove(chosen[-1])
    return chosen


def best_level(codes: np.ndarray, matrix: np.ndarray | None) -> int:
    """The level whose yes-or-no says most about the outcome; with no outcome, the commonest."""

    def merit(level: float) -> float:
        holds = (codes == level).astype(int)
        return holds.sum() if matrix is None else round(explained(holds, matrix), 9)

    return int(max(np.unique(codes[~np.isnan(codes)]), key=merit, default=0))


def _named(columns: list[Column]) -> Column | None:
    names = {" ".join(words(column.name)): column for column in columns}
    return next((names[name] for pattern in TARGET_NAMES for name in names if pattern.fullmatch(name)), None)


def _called_y(columns: list[Column]) -> Column | None:
    names = {column.name.lower(): column for column in columns[:-1]}
    if {"x", "y"} <= names.keys() or {"x1", "y1", "x2", "y2"} <= names.keys():  # coordinates
        return None
    return names.get("y") or names.get("y1")


def _leading(sound: list[Column], columns: list[Column]) -> Column | None:
    """The first column, in a table that puts its target in front."""
    first, last, between = sound[0], sound[-1], sound[1:-1]
    if len(between) < 2 or TRAITS & set(words(first.name)):
        return None
    if first.continuous:
        # Such a table runs backwards, and ends on each row's name.
        backwards = columns[-1].flaw is Flaw.TEXT and first is columns[0] and not last.levels and not last.continuous
        return first if backwards and last.distinct > 2 else None
    if not first.like_classes:
        return None
    if first.distinct == 2 and last.distinct > 2 and _is_yes_or_no(first):
        return first
    return first if _predictability(first, between) > max(0.5, _predictability(last, between)) else None


def _amount(columns: list[Column]) -> Column | None:
    if columns[-1].like_classes and columns[-1].distinct == 2:
        return None
    named = [column for column in columns if column.continuous and AMOUNTS & set(words(column.name)[-1:])]
    return named[0] if named else None


def _is_yes_or_no(column: Column) -> bool:
    if column.levels:
        return {level.lower() for level in column.levels} in ({"yes", "no"}, {"true", "false"}, {"是", "否"})
    return np.nanmin(column.values) in (0, -1) and np.nanmax(column.values) == 1


def _predictability(column: Column, others: list[Column]) -> float:
    return max(relevances(others[:50], column).values())


def _mostly_continuous(columns: list[Column]) -> bool:
    return sum(column.continuous for column in columns) > len(columns) / 2


def _tier(column: Column) -> int:
    return 0 if column.continuous else 2 if column.levels else 1


def _spread(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(known.std()) if len(known) else 0.0
