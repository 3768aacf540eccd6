"""The target of a lesson: the chosen or guessed column as class codes or numbers, or why it will not do."""

import re
from dataclasses import dataclass

import numpy as np

from .choices import Task
from .columns import MAX_CLASSES, Column, Flaw, profile
from .guessing import guess_target
from .preparing import label
from .table import Message, Table, TableError


@dataclass(frozen=True, eq=False)
class Target:
    column: Column
    y: np.ndarray  # for every row of the table; meaningless where the column has a gap
    classes: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()


def find_target(table: Table, task: Task, name: str | None) -> Target:
    column = _guessed(table, task) if name is None else column_named(table, name)
    if not column.serves(task):
        raise TableError(_refusal(table, column, task))
    notes = []
    if name is None and (natural := guess_target(table)) and natural is not column:
        template = (
            Message("This lesson predicts a number, which “{unfit}” is not, so its target is “{name}”.")
            if task == "numbers"
            else Message("This lesson predicts a class, which “{unfit}” is not, so its target is “{name}”.")
        )
        notes.append(Message(template, unfit=natural.name, name=column.name))
    if missing := len(column.values) - column.present:
        notes.append(Message("Rows left out for having no “{name}”: {rows:,}.", name=column.name, rows=missing))
    if task == "either":
        meant = table.roles and table.roles.target == column.name and table.roles.kind
        task = meant or ("classes" if column.like_classes else "numbers")
    if task == "numbers":
        return Target(column, column.values, (), tuple(notes))
    return Target(column, *_class_codes(column), tuple(notes))


def column_named(table: Table, name: str) -> Column:
    if name not in profile(table):
        raise TableError(Message("The table has no column named “{name}”.", name=name))
    return profile(table)[name]


def natural_order(text: str) -> tuple[float, list[str | float], str]:
    """A sort key that puts -1 before 2 before 10, and "week 2" before "Week 10"."""
    number = float(text) if re.fullmatch(r"[-+]?\d+(\.\d+)?", text) else np.inf
    parts = re.split(r"(\d+)", text.casefold())
    return number, [float(part) if place % 2 else part for place, part in enumerate(parts)], text


def _class_codes(column: Column) -> tuple[np.ndarray, tuple[str, ...]]:
    if not column.levels:
        values = np.unique(column.values)[: column.distinct]
        return np.searchsorted(values, column.values), tuple(map(label, values))
    classes = tuple(sorted(column.levels, key=natural_order))
    recode = np.array([classes.index(level) for level in column.levels])
    return recode[np.nan_to_num(column.values).astype(int)], classes


def _guessed(table: Table, task: Task) -> Column:
    """Failing a column that serves, the one whose refusal will explain the most."""
    columns = list(profile(table).values())
    if not columns:
        raise TableError(Message("The table has no columns."))
    last = next((column for column in reversed(columns) if column.present), columns[-1])
    if table.roles and table.roles.target:
        last = profile(table)[table.roles.target]
    lone_class = last.distinct == 1 and task == "classes"
    guess = guess_target(table, task) or (last if lone_class else guess_target(table)) or last
    if guess.flaw is Flaw.ID and guess.serves(task):
        raise TableError(Message("No column can be the target: “{name}” only names the rows.", name=guess.name))
    return guess


def _refusal(table: Table, column: Column, task: Task) -> Message:
    """Two sentences: why the column will not do, and what will."""
    if other := guess_target(table, task):
        offer = Message("Try “{name}” as the target.", name=other.name)
    elif task == "classes" and guess_target(table, "numbers"):
        offer = Message("No column holds classes: try a lesson that predicts a number, such as linear regression.")
    elif task == "numbers" and guess_target(table, "classes"):
        offer = Message("No column holds numbers: try a lesson that predicts a class, such as the decision tree.")
    else:
        offer = Message("No other column can be the target either.")
    return Message("{reason} {offer}", reason=_reason(column, task), offer=offer)


def _reason(column: Column, task: Task) -> Message:
    name = column.name
    if column.flaw is Flaw.DATE:
        return Message("“{name}” holds dates, which cannot be a target.", name=name)
    if column.distinct == 0:
        return Message("“{name}” is empty.", name=name)
    if column.distinct == 1:
        return Message("“{name}” has a single value, so there is nothing to tell apart or predict.", name=name)
    if column.flaw is Flaw.EXTREME:
        return Message("“{name}” has values too large or too small to square: rescale it first.", name=name)
    if task == "numbers":
        return Message("“{name}” holds text, and this lesson predicts a number.", name=name)
    if column.distinct > MAX_CLASSES:
        return Message("“{name}” has over {most} different values, too many for classes.", name=name, most=MAX_CLASSES)
    return Message("“{name}” holds numbers that hardly repeat, and this lesson predicts a class.", name=name)
