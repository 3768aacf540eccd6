"""Machine-learning algorithms that show their work: `steps` yields each teaching step, `fit` the last model."""

from .descent import GradientDescent
from .kmeans import KMeans, MiniBatchKMeans
from .linear_regression import LinearRegression
from .logistic_regression import LogisticRegression

__all__ = ["GradientDescent", "KMeans", "LinearRegression", "LogisticRegression", "MiniBatchKMeans"]
