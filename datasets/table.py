"""A table of data, and the sentences said about one."""

from dataclasses import dataclass, field
from typing import Self
from uuid import uuid4

import pandas as pd


class Message(str):
    """An English sentence that keeps its template and values, so that the app can say it in another language."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        message = super().__new__(cls, template.format(**values) if values else template)
        message.template, message.values = template, values
        return message


class TableError(ValueError):
    """A table cannot be read or used. The one argument is a `Message` that names the cause."""


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns: numbers as floats, dates as datetimes, text as categoricals, with NaN in the gaps."""

    frame: pd.DataFrame
    name: str
    notes: tuple[Message, ...] = ()
    # Names these contents in caches. A table made from another by `replace` gets a key of its own.
    key: str = field(init=False, default_factory=lambda: uuid4().hex)
