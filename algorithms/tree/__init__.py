"""Decision trees. Start with grow.py, which holds the main loop, then search.py and criteria.py."""

from .criteria import Entropy, Gini, Misclassification, SecondOrder, SquaredError
from .grow import Limits, grow
from .learners import DecisionTreeClassifier, DecisionTreeRegressor
from .models import TreeClassifier, TreeRegressor
from .nodes import Stop, Tree
from .pruning import without_weak_splits
from .rows import Columns
from .search import Search

__all__ = [
    "Columns",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "Entropy",
    "Gini",
    "Limits",
    "Misclassification",
    "Search",
    "SecondOrder",
    "SquaredError",
    "Stop",
    "Tree",
    "TreeClassifier",
    "TreeRegressor",
    "grow",
    "without_weak_splits",
]
