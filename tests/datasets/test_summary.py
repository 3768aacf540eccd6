import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from datasets.summary import bin_edges, correlations, fences, number_columns, outliers, statistics


def test_statistics_and_outliers_by_hand(table_of):
    columns = number_columns(table_of(a=[2, 4, np.nan, 6, 8, 30], kind=list("uuvvuu")))
    assert statistics(columns).loc["a"].tolist() == pytest.approx([10, 130**0.5, 2, 4, 6, 8, 30, 1])
    assert fences(columns[0]) == (-2, 14)
    assert outliers(columns[0]).tolist() == [5]


@pytest.mark.parametrize("gaps", [False, True])
def test_correlations_are_those_of_pandas(table_of, gaps):
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    table = table_of(a=a, b=np.where(gaps & (b > 1), np.nan, a + b), same=1, c=-a)
    np.testing.assert_allclose(correlations(number_columns(table)), table.frame.corr())


@given(
    st.lists(st.integers(-500, 500), min_size=1) | st.lists(st.floats(-1e100, 1e100, allow_subnormal=False), min_size=1)
)
def test_a_histogram_holds_every_value(values):
    values = np.array(values, float)
    assert np.histogram(values, bin_edges(values))[0].sum() == len(values)


def test_grades_get_a_bar_each():
    assert bin_edges(np.array([3.0, 5, 4, np.nan])).tolist() == [2.5, 3.5, 4.5, 5.5]
