"""The numbers behind a first look at a table."""

import numpy as np
import pandas as pd

from .columns import Column, Flaw, profile
from .table import Table

STATISTICS = ("mean", "std", "min", "q1", "median", "q3", "max", "outliers")


def number_columns(table: Table) -> list[Column]:
    """The columns of numbers that can be summed up and drawn."""
    flaws = (None, Flaw.CONSTANT, Flaw.SPARSE)
    return [column for column in profile(table).values() if not column.levels and column.flaw in flaws]


def statistics(columns: list[Column]) -> pd.DataFrame:
    """A row of STATISTICS for each column. The standard deviation divides by n − 1, as spreadsheets do."""
    rows = []
    for column in columns:
        known = pd.Series(column.values).dropna()
        rows.append([known.mean(), known.std(), *np.quantile(known, [0, 0.25, 0.5, 0.75, 1]), len(outliers(column))])
    return pd.DataFrame(rows, index=[column.name for column in columns], columns=list(STATISTICS))


def fences(column: Column) -> tuple[float, float]:
    """Tukey's rule: a value more than 1.5 interquartile ranges outside the quartiles is an outlier."""
    low, high = np.nanquantile(column.values, [0.25, 0.75])
    return low - 1.5 * (high - low), high + 1.5 * (high - low)


def outliers(column: Column) -> np.ndarray:
    """The rows of the outliers, from 0, the farthest out first."""
    low, high = fences(column)
    excess = np.maximum(low - column.values, column.values - high)
    rows = np.flatnonzero(excess > 0)
    return rows[np.argsort(-excess[rows], kind="stable")]


def bin_edges(values: np.ndarray, most: int = 40) -> np.ndarray:
    """A histogram's edges. Whole numbers get bars of whole width, or some bars would take more values than others."""
    known = values[~np.isnan(values)]
    low, high = known.min(), known.max()
    count = int(np.clip(np.sqrt(len(known)), 5, most))
    if (known % 1 == 0).all() and max(-low, high) < 2**50:
        width = 1 if high - low < most else np.ceil((high - low + 1) / count)
        return low - 0.5 + width * np.arange((high - low) // width + 2)
    margin = 0 if high - low > 1e-12 * abs(high) else abs(high) / 10
    return np.linspace(low - margin, high + margin, count + 1)


def correlations(columns: list[Column]) -> np.ndarray:
    """Pearson's r of each pair over the rows that have both; NaN where one of them does not vary."""
    values = np.column_stack([column.values for column in columns])
    values = values - np.nanmean(values, axis=0)
    values /= np.maximum(np.nanmax(np.abs(values), axis=0), np.finfo(float).tiny)
    if np.isnan(values).any():
        return pd.DataFrame(values).corr().to_numpy()
    with np.errstate(invalid="ignore", divide="ignore"):  # many times faster, where there are no gaps
        return np.atleast_2d(np.corrcoef(values, rowvar=False))
