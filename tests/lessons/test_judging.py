"""/pca, /metrics and /feature-selection: the books' numbers on screen, the presets' claims, and the twins."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from datasets import Table
from lessons import feature_selection, metrics, pca
from lessons.studio.filming import film_of, run_of
from lessons.studio.take import Upload, resolve
from player import Scene


def opened(module, frame=None, **query):
    upload = None if frame is None else Upload(Table(frame, "table.csv"), b"")
    take = resolve(module.LESSON, {name: [str(value)] for name, value in query.items()}, upload)
    assert not take.notices
    return take


def values(caption):
    return {formula.values.get("name"): formula.values.get("value") for formula in caption.formulas}


def said(take):
    return " ".join(f"{c.sentence} {[formula.values for formula in c.formulas]}" for c in film_of(take).captions)


def test_smiths_numbers_are_on_screen():
    text = said(opened(pca, preset="book"))
    for printed in "(1.81, 1.91)", "0.6154", "1.284", "0.04908", "(0.6779, 0.7352)", "(0.828)", "96.3%":
        assert printed in text


@pytest.mark.parametrize("preset", ["", "flatten", "digits"])
def test_the_turning_axis_rises_to_the_top_eigenvalue(preset):
    run = run_of(opened(pca, preset=preset))
    assert (np.diff(run.trial_variances) > 0).all()
    assert run.trial_variances[-1] == pytest.approx(run.whole.explained_variance_[0])


def test_three_dimensions_end_flat():
    film = film_of(opened(pca, preset="flatten"))
    assert [[isinstance(panel, Scene) for panel in film.main if panel.shown[step]] for step in (-2, -1)] == [
        [True],
        [False],
    ]


def test_unscaled_proline_takes_everything():
    take = opened(pca, preset="unscaled")
    model = run_of(take).whole
    assert model.explained_variance_ratio_[0] == pytest.approx(0.998, abs=5e-4)
    assert model.components_[0, take.data.features.index("proline")] > 0.999


def test_pca_can_drop_the_direction_that_matters():
    with_one, with_both = run_of(opened(pca, preset="wrong-way")).by_k[2]
    assert with_one < 0.65
    assert with_both > 0.95


def test_pca_on_a_thousand_columns_and_no_target():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 1000))).add_prefix("gene ")
    assert "from 1000 columns to 2" in said(opened(pca, frame, use_target="false"))


def test_a_table_of_two_numeric_columns_gives_both_to_pca():
    frame = pd.DataFrame(pca.tables.SMITH, columns=["x", "y"])
    assert run_of(opened(pca, frame, standardize="false")).whole.explained_variance_[0] == pytest.approx(1.28402771)


def test_95_percent_can_be_useless():
    caption = film_of(opened(metrics, preset="useless")).captions[-1]
    assert values(caption) == {"accuracy": "0.95", "precision": "undefined", "recall": "0", "F1": "0"}


def test_a_low_threshold_misses_no_tumour():
    take = opened(metrics, preset="screening")
    shown = values(film_of(take).captions[-1])
    assert take.data.classes[int(take.settings["positive"])] == "malignant"
    assert shown["recall"] == "1"
    assert float(shown["precision"]) < 0.9


def test_a_line_guesses_at_xor():
    assert float(film_of(opened(metrics, preset="guessing")).side[0].title.split()[-1]) == pytest.approx(0.5, abs=0.06)


def test_a_second_guess_rescues_most_mistakes():
    first, second = film_of(opened(metrics, preset="top-k")).scores.test[:2]
    assert 1 - second < (1 - first) / 2


def test_outliers_sway_mse_more():
    mae, root_mse = (line.y for line in film_of(opened(metrics, preset="outliers")).side[0].layers)
    assert (root_mse / mae)[:-12].max() < 1.3 < 1.6 < root_mse[-1] / mae[-1]


def test_wine_l1():
    take = opened(feature_selection, preset="wine-l1")
    scores = [formula.values.get("score") for formula in film_of(take).captions[-1].formulas]
    assert scores[-2:] == ["0.9839", "0.9815"]
    assert np.mean(run_of(take).ways["l1"].weights[-1] == 0) > 0.5


def test_wine_backward():
    caption = film_of(opened(feature_selection, preset="wine-backward")).captions[-1]
    assert "alcohol, malic_acid, alcalinity_of_ash, hue, proline. The same 31 rows" in caption.sentence
    assert values(caption) == {"selection score": "1", "test, with these": "0.963", "test, with all": "0.9444"}


def test_wine_forest():
    caption = film_of(opened(feature_selection, preset="wine-forest")).captions[-1]
    assert caption.title.endswith("10,000")
    assert "color_intensity, proline, flavanoids" in caption.sentence


def test_only_l1_misses_xor():
    ways = run_of(opened(feature_selection, preset="xor")).ways
    assert {id: set(way.ranking[:2]) == {0, 1} for id, way in ways.items()} == {
        "l1": False,
        "backward": True,
        "forest": True,
    }


def test_a_fit_cut_short_is_marked():
    for max_iter, marked in (1, True), (200, False):
        take = opened(feature_selection, method="l1", C=100000, max_iter=max_iter)
        assert ("not converged" in [layer.name for layer in film_of(take).main[0].layers]) == marked
        assert ("has not converged" in said(take)) == marked


@pytest.mark.parametrize("method", ["all", "backward"])
def test_the_limit_of_30_features_is_said(method):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 31))).add_prefix("x")
    frame["class"] = pd.Categorical(["a", "b"] * 20)
    assert "at most 30 features, and here there are 31" in said(opened(feature_selection, frame, method=method))


CASES = [
    (pca, {"dataset": "wine", "n_components": 5}, 1e-9),
    (pca, {"dataset": "diabetes", "standardize": "false"}, 1e-9),
    (metrics, {"threshold": 0.3, "learner": "svm"}, 1e-12),
    (metrics, {"threshold": 0.4, "learner": "knn"}, 1e-12),
    (metrics, {"preset": "top-k"}, 1e-12),
    (metrics, {"dataset": "diabetes"}, 1e-9),
    (feature_selection, {"preset": "wine-l1"}, 1e-4),
    (feature_selection, {"preset": "wine-backward", "learner": "naive-bayes"}, 1e-12),
    (feature_selection, {"dataset": "diabetes", "method": "l1"}, 1e-3),
    (feature_selection, {"method": "forest", "n_estimators": 300}, 0.04),
]


@pytest.mark.parametrize(("module", "query", "tolerance"), CASES)
def test_the_twin_agrees_and_the_predictor_earns_the_last_score(module, query, tolerance):
    take = opened(module, **query)
    data, made = take.data, (take.data, take.settings, run_of(take))
    twin = module.LESSON.twin(*made)
    assert_allclose(twin.ours(**twin.arguments), twin.theirs(**twin.arguments), atol=tolerance)

    predicted = module.LESSON.predictor(*made)(data.X_test)
    errors = predicted - data.y_test
    score = np.mean(errors == 0) if data.classes else 1 - np.mean(errors**2) / data.y_test.var()
    assert film_of(take).scores.test[0 if query.get("preset") == "top-k" else -1] == pytest.approx(score)


def test_every_class_has_its_path_drawn():
    film = film_of(opened(feature_selection, method="l1", path_class=1))
    titles = [panel.title for panel in (*film.main, *film.more) if "against the rest" in panel.title]
    assert titles == [f"Weights for “class_{code}” against the rest" for code in (1, 0, 2)]
