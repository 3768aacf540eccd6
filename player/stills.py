"""Changing a panel's time: holding one step still, or playing its steps in another order."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np

from .film import Formula
from .layers import Array, PerStep

Part = TypeVar("Part")


def mapped(part: Any, change: Callable[[PerStep], Any]) -> Any:
    """A panel, a layer or any part of one, with each PerStep in it changed. `since` and `until` stay as they are."""
    if isinstance(part, PerStep):
        return change(part)
    if isinstance(part, list | tuple):
        return (tuple if isinstance(part, tuple) else list)(mapped(item, change) for item in part)
    if is_dataclass(part) and not isinstance(part, type | Formula):
        return replace(part, **{field.name: mapped(getattr(part, field.name), change) for field in fields(part)})
    return part


def at_step(part: Part, step: int) -> Part:
    return mapped(part, lambda values: values[step])


def retimed(part: Part, order: Array) -> Part:
    """At step n it shows what it showed at step `order[n]`."""
    return mapped(part, lambda values: replace(values, at=order if values.at is None else np.asarray(values.at)[order]))
