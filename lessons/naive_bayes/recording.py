"""The models after the priors and after each feature, with their scores."""

from dataclasses import dataclass

from algorithms.base import Array
from algorithms.naive_bayes import BayesModel, CategoricalNB, GaussianNB, NaiveBayes
from datasets import Dataset

from ..kit import Settings, Tick, configure
from ..kit.scores import scores_along

SHOWN_FEATURES = 24  # Any further features share one step.


@dataclass(frozen=True)
class Run:
    algorithm: NaiveBayes
    models: list[BayesModel]
    accuracy: tuple[Array, Array | None]
    predicted: Array  # The last model's class for every row.

    @property
    def model(self) -> BayesModel:
        return self.models[-1]


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    algorithm: NaiveBayes
    if 0 < len(data.categories) < len(data.features):
        algorithm = configure(NaiveBayes, settings, categorical_features=tuple(data.categories))
    else:
        algorithm = configure(CategoricalNB if data.categories else GaussianNB, settings)
    steps = enumerate(algorithm.steps(data.X_train, data.y_train))
    models = [step.model for index, step in steps if index <= SHOWN_FEATURES or step.stopped]
    predictions = []
    for index, model in enumerate(models):
        tick(index / len(models))
        predictions.append(model.predict(data.X))
    return Run(algorithm, models, scores_along(data, predictions), predictions[-1])
