import numpy as np
import pytest

from datasets import BUILTINS, Choices, Needs, fit_scaler, make_dataset
from lessons.learners import LEARNERS, as_scikit_learn

PAIRS = [(id, task) for id, learner in LEARNERS.items() for task in learner.algorithms]
RANDOM = ("random-forest", "perceptron")  # Their random draws are not scikit-learn's.


def scaled(name):
    data = make_dataset(BUILTINS[name].load(), Needs("either", features=0), Choices())
    return fit_scaler(data.X_train).transform(data.X), data


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("id", "task"), PAIRS)
@pytest.mark.parametrize("varied", [False, True])
def test_every_learner_has_its_like_in_scikit_learn(id, task, varied):
    X, data = scaled("blobs" if task == "classes" else "hills")
    learner = LEARNERS[id]
    algorithm = learner.make(task, {setting.name: setting.stops[3] for setting in learner.tunable if varied})
    ours, theirs = (each.fit(X[data.train], data.y_train) for each in (algorithm, as_scikit_learn(algorithm)))
    if id in RANDOM:
        assert ours.score(X, data.y) == pytest.approx(theirs.score(X, data.y), abs=0.06)
    else:
        np.testing.assert_allclose(ours.predict(X[data.train]), theirs.predict(X[data.train]), atol=1e-6)
    if task == "classes":
        scores = ours.class_scores(X)
        assert learner.logits != (0 <= scores.min() <= scores.max() <= 1 + 1e-9)


def test_the_svm_starts_at_a_gamma_that_suits_a_wide_table():
    X, data = scaled("breast_cancer")
    svm = LEARNERS["svm"]
    assert svm.tunable_for(data)[0].default == 0.03
    assert svm.make("classes", {}).fit(X[data.train], data.y_train).score(X[data.test], data.y_test) > 0.95
