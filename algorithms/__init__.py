"""Machine-learning algorithms that show their work: `steps` yields each teaching step, `fit` the last model."""

from .adaboost import AdaBoostClassifier
from .backward_selection import SequentialBackwardSelection
from .bagging import BaggingClassifier, BaggingRegressor, RandomForestClassifier, RandomForestRegressor
from .descent import GradientDescent
from .gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor
from .kmeans import KMeans, MiniBatchKMeans
from .likelihood import BayesianUpdate, MaximumLikelihood
from .linear_regression import LinearRegression
from .logistic_regression import LogisticRegression
from .naive_bayes import CategoricalNB, GaussianNB, NaiveBayes
from .neighbors import KNeighborsClassifier
from .pca import PCA
from .perceptron import Perceptron
from .svm import SVC
from .tree import DecisionTreeClassifier, DecisionTreeRegressor
from .voting import VotingClassifier

__all__ = [
    "PCA",
    "SVC",
    "AdaBoostClassifier",
    "BaggingClassifier",
    "BaggingRegressor",
    "BayesianUpdate",
    "CategoricalNB",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GaussianNB",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "GradientDescent",
    "KMeans",
    "KNeighborsClassifier",
    "LinearRegression",
    "LogisticRegression",
    "MaximumLikelihood",
    "MiniBatchKMeans",
    "NaiveBayes",
    "Perceptron",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "SequentialBackwardSelection",
    "VotingClassifier",
]
