import numpy as np
import pandas as pd
import pytest

from datasets import BUILTINS, Needs, TableError, make_dataset
from datasets.editing import change_type, pasted_names, rename_columns, set_cell


@pytest.fixture
def table(table_of):
    return table_of(a=[1, 2.5, 3], b=["u", "v", "7"], c=pd.date_range("2020", periods=3))


def test_columns_can_swap_names(table):
    swapped = rename_columns(table, {"a": " b ", "b": "a"})
    assert list(swapped.frame) == ["b", "a", "c"]
    assert swapped.key != table.key


@pytest.mark.parametrize(("name", "words"), [("b", "both be named “b”"), ("  ", "blank")])
def test_names_stay_distinct(table, name, words):
    with pytest.raises(TableError, match=words):
        rename_columns(table, {"a": name})


def test_a_builtin_keeps_its_roles_under_new_names():
    table = rename_columns(BUILTINS["moons"].load(), {"class": "moon", "x1": "across"})
    data = make_dataset(table, Needs("classes"))
    assert (data.target, data.features) == ("moon", ("across", "x2"))


@pytest.mark.parametrize(
    "text",
    [
        "x 1\ny\nz\n",
        "x 1,y,z",
        "x 1; y; z;",
        "x 1\ty\tz",
        "['x 1', 'y',\n  'z']",
        '"x 1","y","z"',
        "x 1，y，z",
        "x 1,\ny,\nz",
    ],
)
def test_pasted_names(table, text):
    assert pasted_names(table, text) == {"a": "x 1", "b": "y", "c": "z"}


def test_pasted_names_must_be_as_many_as_the_columns(table):
    assert list(pasted_names(table, "x y z").values()) == ["x", "y", "z"]
    assert pasted_names(table, "size, in cm\ny\nz")["a"] == "size, in cm"
    with pytest.raises(TableError, match="Names given: 2"):
        pasted_names(table, "x 1, y")


def test_changing_a_type_says_what_is_lost(table):
    assert change_type(table, "a", "text").frame["a"].tolist() == ["1", "2.5", "3"]
    numbers = change_type(table, "b", "number")
    np.testing.assert_array_equal(numbers.frame["b"], [np.nan, np.nan, 7])
    assert "2 in all" in numbers.notes[-1]


@pytest.mark.parametrize(
    ("name", "value", "cell"),
    [
        ("a", 0.1 + 0.2, 0.1 + 0.2),
        ("a", "-4", -4),
        ("b", " new ", "new"),
        ("b", "v", "v"),
        ("c", "2024-02-29", pd.Timestamp("2024-02-29")),
    ],
)
def test_a_cell_is_set_in_a_new_table(table, name, value, cell):
    before = table.frame.copy()
    edited = set_cell(table, 0, name, value)
    assert edited.frame[name].tolist() == [cell, *before[name][1:]]
    assert set_cell(table, 0, name, None).frame[name].isna().tolist() == [True, False, False]
    assert table.frame.equals(before)


def test_text_is_refused_in_a_column_of_numbers(table):
    with pytest.raises(TableError):
        set_cell(table, 0, "a", "many")
