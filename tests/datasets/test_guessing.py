import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from datasets import Needs, make_dataset, usable_features

N = 200
rng = np.random.default_rng(0)
A, B, C, D = rng.normal(size=(4, N))
FLAG = (A > 0).astype(int)
COIN = rng.integers(0, 2, N)
GRADE = np.clip(np.round(B + 5), 3, 8)
PORT = rng.choice(["C", "Q", "S"], N)
NAMES = [f"person {i}" for i in range(N)]


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"a": A, "b": B, "c": C}, "c"),
        ({"a": A, "b": B, "c": C, "empty": np.nan, "same": 1}, "c"),
        ({"id": np.arange(N), "diagnosis": np.where(FLAG, "M", "B"), "b": B, "c": C}, "diagnosis"),
        ({"PassengerId": np.arange(N), "Lived": COIN, "Pclass": GRADE, "Name": NAMES, "Age": B, "Port": PORT}, "Lived"),
        ({"survived": COIN, "age": A, "class": PORT, "alone": FLAG}, "survived"),
        ({"sex": COIN, "a": A, "b": B, "c": C}, "c"),
        ({"smoker": COIN, "a": A, "b": B, "ill": FLAG}, "ill"),
        ({"kind": PORT, "a": A, "b": B, "rings": C}, "rings"),
        ({"kind": np.where(FLAG, "p", "e"), "smell": np.where(FLAG, "bad", PORT), "b": B, "home": PORT}, "kind"),
        ({"use": A, "b": B, "c": C, "origin": GRADE, "name": NAMES}, "use"),
        ({"a": A, "b": B, "c": C, "d": D, "comment": NAMES}, "d"),
        ({"X1": A, "X2": B, "Y1": C, "Y2": D}, "Y1"),
        ({"x": A, "y": B, "colour": PORT}, "colour"),
        ({"y": A, "x": B}, "y"),
        ({"carat": A, "price": B, "x": C, "y": D, "z": A + B}, "price"),
        ({"age": A, "EstimatedSalary": B, "Purchased": COIN}, "Purchased"),
    ],
)
def test_the_target(table_of, columns, target):
    assert make_dataset(table_of(columns), Needs("either")).target == target


def test_a_class_in_front_of_a_file_without_names(table_of):
    X, y = load_wine(return_X_y=True)
    table = table_of({f"column {i + 1}": cells for i, cells in enumerate([y + 1, *X.T])})
    assert make_dataset(table, Needs("either")).classes == ("1", "2", "3")
    assert "column 1" not in make_dataset(table, Needs("none", features=0)).sources


def test_a_grade_serves_as_a_class_or_a_number(table_of):
    table = table_of(a=A, b=B, quality=GRADE)
    assert make_dataset(table, Needs("classes")).classes[:3] == ("3", "4", "5")
    np.testing.assert_array_equal(make_dataset(table, Needs("numbers")).y, GRADE)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Person", np.arange(101, N + 101), "id"),
        ("CustomerID", rng.permutation(N) * 7, "id"),
        ("编号", rng.permutation(N), "id"),
        ("column 1", rng.integers(10**5, 10**7, N), "id"),
        ("name", NAMES, "free text"),
        ("same", 3.5, "one value"),
        ("cabin", np.where(C > 0.5, B, np.nan), "mostly missing"),
        ("day", pd.date_range("2020", periods=N), "dates"),
    ],
)
def test_columns_left_out_are_named(table_of, name, cells, reason):
    data = make_dataset(table_of({name: cells}, a=A, b=B, y=C), Needs("numbers", features=0))
    assert data.sources == ("a", "b")
    assert reason in data.notes[0]
    assert name in data.notes[0]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", np.arange(1820, 1820 + N)),
        ("x", np.arange(N)),
        ("price index", rng.permutation(N)),
        ("acid", rng.permutation(N)),
        ("store id", GRADE),
    ],
)
def test_columns_that_only_resemble_ids_stay(table_of, name, cells):
    assert name in usable_features(table_of({name: cells}, a=A, y=C))


def test_the_default_features_complement_each_other(table_of):
    table = table_of(noise=C, radius=A, perimeter=6.28 * A + 0.01 * D, bend=B, y=2 * A + B**2)
    first, second = make_dataset(table, Needs("numbers")).features
    assert first in ("radius", "perimeter")
    assert second == "bend"


def test_continuous_features_come_before_categories(table_of):
    table = table_of(sign=np.where(FLAG, "+", "-"), b=B, c=C, label=FLAG)
    assert set(make_dataset(table, Needs("classes")).features) == {"b", "c"}
    assert make_dataset(table, Needs("classes", categories=True)).features == ("sign", "b", "c")


def test_a_second_target_is_no_feature(table_of):
    data = make_dataset(table_of(X1=A, X2=B, Y1=A + C, Y2=A + C + 1), Needs("numbers", features=0))
    assert data.sources == ("X1", "X2")
    assert data.notes == ("Left out as other targets: Y2.",)


def test_a_table_without_a_label_loses_no_column(table_of):
    table = table_of(id=np.arange(N), genre=np.where(COIN, "F", "M"), age=14 * A, income=26 * B, score=25 * C)
    assert make_dataset(table, Needs("none")).features == ("income", "score")
    assert make_dataset(table, Needs("none", features=0)).sources == ("genre", "age", "income", "score")
