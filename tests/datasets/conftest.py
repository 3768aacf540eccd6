import pandas as pd
import pytest

from datasets import Table


@pytest.fixture(scope="session")
def table_of():
    """Make a Table as an upload would be: floats and categoricals, with no roles."""

    def make(columns=(), **named):
        frame = pd.DataFrame({**dict(columns), **named})
        types = dict.fromkeys(frame.select_dtypes("number"), float)
        types |= dict.fromkeys(frame.select_dtypes(["str", "object"]), "category")
        return Table(frame.astype(types), "test.csv")

    return make
