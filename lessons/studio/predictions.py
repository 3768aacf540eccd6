"""A final model's predictions, beside the rows that they are for."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from algorithms.base import Array
from datasets import Dataset, Table

from ..kit import judged_rows

Predictor = Callable[[Array], Array]
AT_ONCE = 5000  # Some models hold a value for every pair of a new row and a training row.


def for_test_rows(table: Table, data: Dataset, predict: Predictor, heading: str) -> pd.DataFrame:
    rows = np.sort(judged_rows(data))
    return _beside(table.frame.iloc[data.rows[rows] - 1], data.X[rows], data, predict, heading)


def for_new_rows(table: Table, data: Dataset, predict: Predictor, heading: str) -> pd.DataFrame:
    """Raises TableError if the table lacks a feature."""
    return _beside(table.frame, data.encode(table), data, predict, heading)


def _beside(frame: pd.DataFrame, X: Array, data: Dataset, predict: Predictor, heading: str) -> pd.DataFrame:
    predicted = np.concatenate([predict(X[start : start + AT_ONCE]) for start in range(0, len(X), AT_ONCE)])
    column = pd.Categorical.from_codes(predicted.astype(int), pd.Index(data.classes)) if data.classes else predicted
    while heading in frame:
        heading += "′"
    return frame.assign(**{heading: column})
