import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from datasets import BUILTINS, read_table, to_csv

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "'=1"]


def assert_uploads_again(frame):
    again = read_table(to_csv(frame), "download.csv").frame
    pd.testing.assert_frame_equal(again.astype(object), frame.astype(object), check_exact=True)


def test_formulas_stay_text_and_numbers_stay_numbers(table_of):
    frame = table_of({"=name": [*FORMULAS, " =1", "\t1", "a;=1"], "n": -1, "x": -0.5}).frame
    header, *rows = csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig")))
    assert header == ["'=name", "n", "x"]
    assert [row[0] for row in rows] == ["'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "''=1", "' =1", "'\t1", "a;=1"]
    assert to_csv(frame).endswith(b'"a;=1",-1,-0.5\n')


def test_awkward_text_uploads_again(table_of):
    text = [*FORMULAS, 'say "hi", then', "西瓜", "<b>", "it's", None]
    dates = pd.date_range("2020-01-31", periods=len(text))
    assert_uploads_again(table_of({"=name": text, "a, b": [np.nan, *range(9)], "day": dates}).frame)


@pytest.mark.parametrize("name", ["moons", "line", "iris"])
def test_builtins_upload_again(name):
    assert_uploads_again(BUILTINS[name].load().frame)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_numbers_keep_every_digit(values):
    assert_uploads_again(pd.DataFrame({"x": values, "y": 0.5}))
