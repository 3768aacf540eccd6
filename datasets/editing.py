"""Changes to a table. Each gives a new Table and leaves the old one as it was."""

import csv
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from .reading import retype
from .table import Message, Roles, Table, TableError

ColumnType = Literal["number", "text", "date"]


def type_of(cells: pd.Series) -> ColumnType:
    if pd.api.types.is_datetime64_any_dtype(cells):
        return "date"
    return "number" if pd.api.types.is_numeric_dtype(cells) else "text"


def rename_columns(table: Table, names: Mapping[str, str]) -> Table:
    """`names` maps old names to new ones."""
    new = {old: " ".join(names[old].split()) if old in names else old for old in table.frame.columns}
    if not all(new.values()):
        raise TableError(Message("A column's name cannot be blank."))
    name, count = Counter(new.values()).most_common(1)[0]
    if count > 1:
        raise TableError(Message("Two columns cannot both be named “{name}”.", name=name))
    roles = table.roles and Roles(
        table.roles.target and new[table.roles.target],
        table.roles.kind,
        tuple(new[old] for old in table.roles.features),
    )
    return replace(table, frame=table.frame.rename(columns=new), roles=roles)


def pasted_names(table: Table, text: str) -> dict[str, str]:
    """Old names to new, from a list with a name on each line, or on one line as a header or in Python."""
    text = re.sub(r"(?s)^\[(.*)\]$", r"\1", text.strip())
    lines, quote = [line.strip() for line in text.splitlines()], "'" if text.lstrip().startswith("'") else '"'
    readings = []
    for separator in ",;\t，、":
        rows = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
        readings.append([name.strip() for row in rows for name in row if name.strip()])
    if max(map(len, readings)) <= 1:
        readings.append(text.split())
    fitting = [reading for reading in readings if len(reading) == table.frame.shape[1]]
    if not fitting:
        counts = {"names": max(map(len, readings)), "columns": table.frame.shape[1]}
        raise TableError(Message("Names given: {names}. Columns in the table: {columns}. They must match.", **counts))
    return dict(zip(table.frame.columns, fitting[0], strict=True))


def change_type(table: Table, name: str, kind: ColumnType) -> Table:
    cells, notes = retype(table.frame[name], kind)
    roles = table.roles
    if roles and roles.target == name:
        roles = replace(roles, kind="classes" if kind == "text" else "numbers")
    return replace(_with_column(table, name, cells), notes=(*table.notes, *notes), roles=roles)


def set_cell(table: Table, row: int, name: str, value: object) -> Table:
    """`row` counts from 0. None or blank text makes a gap."""
    cells: pd.Series = table.frame[name].copy()
    text = "" if value is None else str(value).strip()
    if type_of(cells) == "text":
        if text and text not in cells.cat.categories:
            cells = cells.cat.add_categories([text])
        cells = cells.mask(np.arange(len(cells)) == row, text or None)
        return _with_column(table, name, cells.cat.remove_unused_categories())
    cells.iloc[row] = retype(pd.Series([text], name=name), type_of(cells))[0].iloc[0] if text else np.nan
    return _with_column(table, name, cells)


def _with_column(table: Table, name: str, cells: pd.Series) -> Table:
    frame = table.frame.copy(deep=False)
    frame[name] = cells
    return replace(table, frame=frame)
