"""Machine-learning algorithms that show their work: `steps` yields each teaching step, `fit` the last model."""

from .adaboost import AdaBoostClassifier
from .backward_selection import SequentialBackwardSelection
from .bagging import BaggingClassifier, BaggingRegressor, RandomForestClassifier, RandomForestRegressor
from .base import ConvergenceWarning
from .baseline import DummyClassifier, DummyRegressor
from .descent import GradientDescent
from .gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor
from .grid_search import GridSearchCV, validation_curve
from .kmeans import KMeans, MiniBatchKMeans
from .l1_path import L1Path, LassoPath
from .likelihood import BayesianCoin, BayesianMean, Beta, Coin, Gaussian, MaximumLikelihood
from .linear_regression import LinearRegression
from .logistic_regression import LogisticRegression
from .naive_bayes import CategoricalNB, GaussianNB, NaiveBayes
from .neighbors import KNeighborsClassifier
from .newton import NewtonLogisticRegression
from .pca import PCA
from .perceptron import Perceptron
from .splitters import (
    KFold,
    RepeatedKFold,
    RepeatedStratifiedKFold,
    ShuffleSplit,
    StratifiedKFold,
    StratifiedShuffleSplit,
)
from .svm import SVC
from .tree import DecisionTreeClassifier, DecisionTreeRegressor
from .validation import cross_val_score, cross_validate, cross_validation_steps, learning_curve
from .voting import VotingClassifier

__all__ = [
    "PCA",
    "SVC",
    "AdaBoostClassifier",
    "BaggingClassifier",
    "BaggingRegressor",
    "BayesianCoin",
    "BayesianMean",
    "Beta",
    "CategoricalNB",
    "Coin",
    "ConvergenceWarning",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "DummyClassifier",
    "DummyRegressor",
    "Gaussian",
    "GaussianNB",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "GradientDescent",
    "GridSearchCV",
    "KFold",
    "KMeans",
    "KNeighborsClassifier",
    "L1Path",
    "LassoPath",
    "LinearRegression",
    "LogisticRegression",
    "MaximumLikelihood",
    "MiniBatchKMeans",
    "NaiveBayes",
    "NewtonLogisticRegression",
    "Perceptron",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "RepeatedKFold",
    "RepeatedStratifiedKFold",
    "SequentialBackwardSelection",
    "ShuffleSplit",
    "StratifiedKFold",
    "StratifiedShuffleSplit",
    "VotingClassifier",
    "cross_val_score",
    "cross_validate",
    "cross_validation_steps",
    "learning_curve",
    "validation_curve",
]
