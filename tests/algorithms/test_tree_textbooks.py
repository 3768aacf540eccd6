"""The worked examples of Li Hang, Zhou Zhihua and Quinlan."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from algorithms.tree import DecisionTreeClassifier, Stop
from datasets.tree_tables import TREE_TABLES


class Book:
    def __init__(self, name):
        frame = TREE_TABLES[name].load().frame
        self.names = list(frame.columns[:-1])
        self.levels = [list(frame[name].cat.categories) for name in self.names]
        self.X = np.column_stack([frame[name].cat.codes for name in self.names]).astype(float)
        self.y = frame.iloc[:, -1].to_numpy(str)

    def learner(self, algorithm, **settings):
        return DecisionTreeClassifier(algorithm=algorithm, categorical_features=range(len(self.names)), **settings)

    def training(self, algorithm):
        return next(self.learner(algorithm).steps(self.X, self.y)).training

    def nested(self, model, node=0):
        tree = model.tree_
        if tree.is_leaf[node]:
            return model.classes_[model.break_ties(tree.value[node]).argmax()]
        levels = self.levels[tree.feature[node]]
        branches = {levels[int(tree.branch[child])]: self.nested(model, child) for child in tree.children(node)}
        return {self.names[tree.feature[node]]: branches}


@pytest.mark.parametrize(
    ("name", "entropy", "gains", "split_info"),
    [
        ("loan", 0.970951, [0.083007, 0.323650, 0.419973, 0.362990], [1.584963, 0.918296, 0.970951, 1.565596]),
        ("play_tennis", 0.940286, [0.246750, 0.029223, 0.151836, 0.048127], [1.577406, 1.556657, 1, 0.985228]),
        (
            "watermelon",
            0.997503,
            [0.108125, 0.142675, 0.140781, 0.380592, 0.289159, 0.006046],
            [1.579863, 1.402081, 1.332820, 1.446648, 1.548565, 0.873981],
        ),
    ],
)
def test_the_roots_numbers(name, entropy, gains, split_info):
    training = Book(name).training("c4.5")
    assert training.tree.impurity[0] == approx(entropy, abs=1e-6)
    assert [found.gains.item() for found in training.candidates(0)] == approx(gains, abs=1e-6)
    assert [found.split_info.item() for found in training.candidates(0)] == approx(split_info, abs=1e-6)


def test_a_used_feature_is_no_candidate_below():
    found = Book("loan").training("id3").candidates(1)
    assert {each.feature: each.gains.item() for each in found} == approx(
        {0: 0.251629, 1: 0.918296, 3: 0.473851}, abs=1e-6
    )


def test_gini_of_each_value_against_the_rest():
    training = Book("loan").training("cart")
    after = np.concatenate([0.48 - found.gains for found in training.candidates(0)])
    assert after == approx([0.44, 0.48, 0.44, 0.32, 0.32, 4 / 15, 4 / 15, 0.32, 64 / 135, 4 / 11])
    assert training.tree.feature[0] == 2


WHOLE_TREES = {
    "loan": {"owns house": {"no": {"has job": {"no": "no", "yes": "yes"}}, "yes": "yes"}},
    "play_tennis": {"outlook": {
        "sunny": {"humidity": {"high": "no", "normal": "yes"}},
        "overcast": "yes",
        "rainy": {"windy": {"false": "yes", "true": "no"}},
    }},
    "watermelon": {"texture": {
        "clear": {"root": {
            "curly": "yes",
            "slightly curly": {"color": {"green": "yes", "dark": {"surface": {"hard": "yes", "soft": "no"}}}},
            "straight": "no",
        }},
        "slightly blurry": {"surface": {"hard": "no", "soft": "yes"}},
        "blurry": "no",
    }},
}  # fmt: skip


@pytest.mark.parametrize("name", WHOLE_TREES)
def test_whole_id3_trees(name):
    book = Book(name)
    assert book.nested(book.learner("id3").fit(book.X, book.y)) == WHOLE_TREES[name]


def test_an_empty_branch_gets_its_parents_majority():
    book = Book("watermelon")
    light_clear_slightly_curly = [[2, 1, 0, 0, 0, 0]]
    model = book.learner("id3").fit(book.X, book.y)
    assert model.predict_proba(light_clear_slightly_curly)[0] == approx([1 / 3, 2 / 3])


def test_id3_falls_for_a_row_id_and_gain_ratio_does_not():
    book = Book("loan_with_id")
    assert book.training("id3").tree.feature[0] == 0
    training = book.training("c4.5")
    ratios = [(found.gains / found.split_info).item() for found in training.candidates(0)]
    assert (ratios[0], ratios[3]) == approx((0.249, 0.433), abs=5e-4)
    assert training.tree.feature[0] == 3


def pruned(pruning):
    book, held = Book("watermelon_pruning"), np.isin(np.arange(1, 18), [4, 5, 8, 9, 11, 12, 13])
    validation = book.X[held], book.y[held]
    steps = list(
        book.learner("id3", pruning=pruning, tie_label="yes").steps(book.X[~held], book.y[~held], None, validation)
    )
    verdicts = [step.verdict for step in steps if step.phase in ("validate", "prune")]
    right = [(round(7 - 7 * each.as_leaf), round(7 - 7 * each.as_split), each.cut) for each in verdicts]
    return steps[-1].model.score(*validation), right, book.nested(steps[-1].model)


def test_zhous_unpruned_tree():
    assert pruned(None)[0] == approx(3 / 7)


def test_zhous_pre_pruning():
    accuracy, right, tree = pruned("pre")
    assert accuracy == approx(5 / 7)
    assert right == [(3, 5, False), (5, 4, True), (5, 5, True)]
    assert tree == {"umbilicus": {"hollow": "yes", "slightly hollow": "yes", "flat": "no"}}


def test_zhous_post_pruning():
    accuracy, right, tree = pruned("reduced_error")
    assert accuracy == approx(5 / 7)
    assert right == [(4, 3, True), (4, 4, False), (5, 4, True), (5, 5, False), (3, 5, False)]
    below = {"root": {"curly": "no", "slightly curly": {"color": {"green": "yes", "dark": "yes"}}}}
    assert tree == {"umbilicus": {"hollow": "yes", "slightly hollow": below, "flat": "no"}}


def test_gaps_scale_the_gain_and_share_out_the_row():
    """By hand: 4 of 5 rows are known and split perfectly, 3 to 1."""
    X, y = [[0], [0], [0], [1], [np.nan]], ["a", "a", "a", "b", "b"]
    step = list(DecisionTreeClassifier(algorithm="c4.5", categorical_features=[0]).steps(X, y))[-1]
    (found,) = step.training.candidates(0)
    assert found.gains == approx(0.8 * 0.811278, abs=1e-6)
    assert found.split_info == approx(1.370951, abs=1e-6)  # the entropy of 3/5, 1/5, 1/5
    assert step.model.tree_.weight == approx([5, 3.75, 1.25])
    assert step.model.tree_.stop.tolist() == [Stop.NONE, Stop.NO_FEATURES, Stop.PURE]
    assert step.training.rows(1)[1] == approx([1, 1, 1, 0.75])
    assert step.model.predict_proba([[0], [np.nan]]) == approx(np.array([[0.8, 0.2], [0.6, 0.4]]))


def test_li_hangs_first_stump_takes_the_lower_of_two_tied_thresholds():
    y = [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
    stump = DecisionTreeClassifier(criterion="error", max_depth=1).fit(np.arange(10)[:, None], y)
    assert stump.tree_.threshold[0] == 2.5
