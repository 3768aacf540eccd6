from typing import get_args

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from datasets import Choices, Needs, Recipe, TableError, fit_scaler, make_dataset
from datasets.choices import GapStrategy

nan = np.nan
EVERYTHING = Needs("none", features=0)


@pytest.fixture
def shirts(table_of):
    return table_of(colour=["green", "red", "blue"], size=["M", "L", "XL"], price=[10.1, 13.5, 15.3], label=list("aba"))


@pytest.mark.parametrize(
    ("gaps", "fills"),
    [("mean", [7.5, 6]), ("zero", [0, 0]), ("constant", [-1, -1]), ("neighbour", [3, 8]), ("most_frequent", [3, 4])],
)
def test_the_worked_example_of_gaps(table_of, gaps, fills):
    table = table_of(A=[1, 5, 10], B=[2, 6, 11], C=[3, nan, 12], D=[4, 8, nan])
    data = make_dataset(table, EVERYTHING, Choices(recipe=Recipe(gaps, constant=-1)))
    assert [data.X[1, 2], data.X[2, 3]] == fills
    assert "C (1), D (1)" in data.notes[-1]


def test_dropping_counts_only_gaps_in_the_features_used(table_of):
    table = table_of(A=[1, 5, 10], C=[3, nan, 12], D=[4, 8, nan])
    data = make_dataset(table, Needs("none"), Choices(features=("A", "C"), recipe=Recipe("drop")))
    assert data.rows.tolist() == [1, 3]


@pytest.mark.parametrize("gaps", ["mean", "median", "most_frequent"])
def test_fills_are_scikit_learns_in_every_fold(table_of, gaps):
    rng = np.random.default_rng(0)
    X = np.where(rng.random((80, 3)) < 0.2, nan, rng.integers(0, 15, (80, 3)))
    table = table_of(a=X[:, 0], b=X[:, 1], c=X[:, 2], y=rng.random(80))
    data = make_dataset(table, Needs("numbers", 0), Choices(recipe=Recipe(gaps)))
    np.testing.assert_allclose(data.X, SimpleImputer(strategy=gaps).fit(X[data.train]).transform(X))
    np.testing.assert_allclose(
        data.prepare(data.raw[:20], data.y[:20])(data.raw), SimpleImputer(strategy=gaps).fit(X[:20]).transform(X)
    )


def test_a_learner_that_takes_gaps_keeps_them_unless_told(table_of):
    table, needs = (
        table_of(a=[1, nan, 4, np.inf, 9], b=["u", "u", None, "u", "v"], c=[1.5, 2, 3, 5, 9]),
        Needs("none", 0, True, True),
    )
    np.testing.assert_array_equal(make_dataset(table, needs).X[:, :2].T, [[1, nan, 4, nan, 9], [0, 0, nan, 0, 1]])
    filled = make_dataset(table, needs, Choices(recipe=Recipe("zero")))
    np.testing.assert_array_equal(filled.X[:, :2].T, [[1, 0, 4, 0, 9], [0, 0, 0, 0, 1]])


def test_ordered_categories_become_integers_and_others_one_hot(shirts):
    data = make_dataset(shirts, Needs("classes", 0), Choices(recipe=Recipe(orders=(("size", ("M", "L", "XL")),))))
    assert data.features == ("colour = blue", "colour = green", "colour = red", "size", "price")
    assert data.X.tolist() == [[0, 1, 0, 0, 10.1], [0, 0, 1, 1, 13.5], [1, 0, 0, 2, 15.3]]


def test_new_rows_are_matched_by_name(shirts, table_of):
    data = make_dataset(shirts, Needs("classes", 0), Choices(features=("colour", "price")))
    assert data.encode(table_of(price=[nan, 2], colour=["red", "green"])).tolist() == [[0, 0, 1, 13.5], [0, 1, 0, 2]]
    with pytest.raises(TableError, match="no column named “price”"):
        data.encode(table_of(colour=["red"]))
    with pytest.raises(TableError, match="should hold numbers"):
        data.encode(table_of(colour=["red"], price=["dear"]))


def test_a_level_that_training_never_saw_lights_no_column(shirts, table_of):
    data = make_dataset(shirts, Needs("classes", 0), Choices(features=("colour",)))
    assert data.encode(table_of(colour=["pink", None])).tolist() == [[0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("gaps", get_args(GapStrategy))
@pytest.mark.parametrize("all_features", [False, True])
def test_nothing_leaks_from_the_test_rows(table_of, gaps, all_features):
    """Whatever the test rows hold, the training rows come out the same: features, fills, encoding and scale."""
    rng = np.random.default_rng(1)
    y = rng.normal(size=200)
    columns = {
        name: np.where(rng.random(200) < 0.1, nan, weight * y + rng.normal(size=200))
        for name, weight in zip("abc", (0.4, 0.3, 0), strict=True)
    }
    columns["colour"] = rng.choice(np.array(["red", "green", "blue", None]), 200)
    choices = Choices(all_features=all_features, test_rows=tuple(range(1, 201, 2)), recipe=Recipe(gaps))
    before = make_dataset(table_of(columns, y=y), Needs("numbers"), choices)

    y[::2] = columns["c"][::2] = 1000 + np.arange(100)  # c now predicts y, in the test rows
    columns["a"][::2] = columns["b"][::2] = -1000
    columns["colour"][::2] = "amber"
    after = make_dataset(table_of(columns, y=y), Needs("numbers"), choices)

    assert after.features == before.features
    np.testing.assert_array_equal(after.X_train, before.X_train)
    np.testing.assert_array_equal(after.transform.fills[:2], before.transform.fills[:2])
    assert after.X_test.min() == -1000


@pytest.mark.parametrize(("kind", "oracle"), [("standard", StandardScaler), ("minmax", MinMaxScaler)])
@given(seed=st.integers(0, 999), rows=st.integers(1, 30))
def test_scalers_are_scikit_learns(kind, oracle, seed, rows):
    rng = np.random.default_rng(seed)
    X, new = rng.normal([0, 1e6, 0.1], [1, 1e3, 0], (rows, 3)), rng.normal(size=(4, 3))
    X[1::4, 0] = nan
    scaler = fit_scaler(X, kind)
    np.testing.assert_allclose(scaler.transform(new), oracle().fit(X).transform(new))
    np.testing.assert_allclose(scaler.inverse(scaler.transform(new)), new, atol=1e-8)


def test_no_scaling_changes_nothing():
    X = np.array([[1.0, 5], [2, 9]])
    np.testing.assert_array_equal(fit_scaler(X, "none").transform(X), X)


def test_one_hot_columns_cannot_swell_without_bound(table_of):
    table = table_of(
        {f"c{i}": pd.Categorical.from_codes(np.arange(50_000) % 30, list(map(str, range(30)))) for i in range(17)}
    )
    with pytest.raises(TableError, match="50,000 rows of 510 encoded columns"):
        make_dataset(table, Needs("none", features=0), Choices(all_rows=True))
