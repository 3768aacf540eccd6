"""A Dataset as a table again, to be shown or downloaded."""

import numpy as np
import pandas as pd

from .dataset import Dataset
from .scaling import Scaler


def filled_frame(data: Dataset, rows: np.ndarray) -> pd.DataFrame:
    """These rows of the dataset with their gaps filled, and categories still by name."""
    filled = data.transform.fill_around(data.raw, data.train)[rows]
    columns = {
        source.name: np.take(source.levels, values.astype(int)) if source.levels else values
        for source, values in zip(data.prepare.sources, filled.T, strict=True)
    }
    return pd.DataFrame(columns, index=data.rows[rows])


def prepared_frame(data: Dataset, scaler: Scaler, rows: slice = slice(None)) -> pd.DataFrame:
    """Each row's number in the table, its part of the split if there is one, its features and its target."""
    frame = pd.DataFrame(scaler.transform(data.X[rows]), columns=list(data.features))
    if data.y is not None:
        target = np.take(data.classes, data.y[rows]) if data.classes else data.y[rows]
        frame.insert(frame.shape[1], data.target, target, allow_duplicates=True)
    if len(data.test):
        held_out = np.isin(np.arange(len(data.X))[rows], data.test)
        frame.insert(0, "split", np.where(held_out, "test", "train"), allow_duplicates=True)
    frame.insert(0, "row", data.rows[rows], allow_duplicates=True)
    return frame
