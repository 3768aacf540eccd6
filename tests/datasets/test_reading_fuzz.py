"""Seeded properties: any bytes give a table or a refusal, and what pandas writes reads back exactly."""

import random
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from datasets.reading import SEPARATORS, read_table, records
from datasets.table import Message, TableError

CELLS = [
    *[
        "a",
        "B",
        "b",
        "1",
        "2",
        "0",
        "-3.5",
        "1,5",
        "1.234",
        "(4)",
        "$5",
        "6%",
        "1e999",
        "inf",
        "?",
        "NA",
        "None",
        "",
        "",
        " ",
        '"',
        '"x,y"',
        "#",
        "# c",
        "---",
        "Total",
        "2019",
        "2020",
        "é",
        "青",
        "１",
        "²",
    ],
    *["1/2/2024", "31.02.2023", "2024-01-31T25:00", "0000-00-00", "20240131", "9" * 20, "\0", "{x}", "date", "sep=;"],
]


def check(data, **options):
    try:
        table = read_table(data, "fuzz", **options)
    except TableError as error:
        cause = error.args[0]
    else:
        cause = table.notes[0]
        assert table.frame.size
        assert table.frame.columns.is_unique
        assert all(isinstance(name, str) and name for name in table.frame)
        assert set(table.frame.dtypes.astype(str)) <= {"float64", "category", "datetime64[us]"}
        assert not np.isinf(table.frame.select_dtypes(float).to_numpy()).any()
    assert isinstance(cause, Message)


def jumble(rng):
    separator, width = rng.choice([",", ";", "\t", " ", "  ", "|"]), rng.randint(1, 4)
    cells = rng.sample(CELLS, rng.randint(1, 8))
    rows = (rng.choices(cells, k=rng.choice([width] * 6 + [0, 1, 5])) for _ in range(rng.randint(1, 9)))
    options = {"separator": [*SEPARATORS], "header_row": [-1, 0, 1, 2, 5], "decimal": [".", ","]}
    chosen = {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.15}
    return "\n".join(map(separator.join, rows)).encode(), chosen


@given(st.binary(max_size=200))
def test_any_bytes(data):
    check(data)


def test_jumbled_tables():
    for seed in range(250):
        data, options = jumble(random.Random(seed))
        check(data, **options)


def test_damaged_workbooks():
    saved, rng = BytesIO(), random.Random(0)
    pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}).to_excel(saved)
    for _ in range(30):
        data = bytearray(saved.getvalue())
        data[rng.randrange(len(data))] = rng.randrange(256)
        check(bytes(data))


@given(
    st.lists(st.floats(-1e15, 1e15), min_size=2, max_size=20),
    st.sampled_from([(",", "."), (",", ","), (";", ","), ("\t", "."), (" ", ".")]),
)
def test_floats_read_back_to_the_last_digit(numbers, marks):
    frame = pd.DataFrame({"x": numbers, "half": 0.5})
    text = frame.to_csv(index=False, sep=marks[0], decimal=marks[1])
    assert read_table(text.encode(), "test").frame["x"].tolist() == numbers


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_rows_survive_every_boundary_between_blocks(separator, monkeypatch):
    monkeypatch.setattr(records, "BLOCK", 100)
    monkeypatch.setattr(records, "EDGE", 20)
    rng = np.random.default_rng(0)
    awkward = "two words" if separator == " " else 'two\n"lines",\n# here'
    frame = pd.DataFrame({"n": np.arange(900.0), "text": rng.choice(["a", "b", awkward], 900, p=[0.5, 0.45, 0.05])})
    text = "Title\n\n" + frame.to_csv(index=False, sep=separator).replace("\n500.0", "\n# remark\n\n500.0")
    table = read_table(text.replace("\n800.0", "\noops").encode(), "test")
    frame.loc[800, "n"] = np.nan
    pd.testing.assert_frame_equal(table.frame.astype({"text": "str"}), frame)
    line = text[: text.index("\n800.0")].count("\n") + 2
    assert f"“oops” on line {line}." in table.notes[-1]
