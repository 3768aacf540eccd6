"""Built-in data, reading a user's table, and preparing it for a learner."""

from .builtin import BUILTINS, Builtin
from .choices import Choices, Needs, Recipe
from .columns import usable_features, usable_targets
from .dataset import Dataset
from .making import make_dataset
from .reading import read_table
from .scaling import Scaler, fit_scaler
from .table import Message, Roles, Table, TableError
from .writing import to_csv

__all__ = [
    "BUILTINS",
    "Builtin",
    "Choices",
    "Dataset",
    "Message",
    "Needs",
    "Recipe",
    "Roles",
    "Scaler",
    "Table",
    "TableError",
    "fit_scaler",
    "make_dataset",
    "read_table",
    "to_csv",
    "usable_features",
    "usable_targets",
]
