"""One step of a film, held still."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from .film import Formula
from .layers import PerStep

Part = TypeVar("Part")


def at_step(part: Part, step: int) -> Part:
    """A panel, layer or any part of one, with each PerStep in it replaced by its value at `step`.

    `since` and `until` stay as they are, so they still count the film's steps.
    """
    return cast(Part, _held(part, step))


def _held(part: Any, step: int) -> Any:
    if isinstance(part, PerStep):
        return part[step]
    if isinstance(part, list | tuple):
        items = [_held(item, step) for item in part]
        return tuple(items) if isinstance(part, tuple) else items
    if is_dataclass(part) and not isinstance(part, type | Formula):
        return replace(part, **{field.name: _held(getattr(part, field.name), step) for field in fields(part)})
    return part
