"""Tests of the scikit-learn estimators."""

import pickle

import numpy as np
import pytest

import nnclone as nn

pytest.importorskip("sklearn", reason="the estimators need scikit-learn")

from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from nnclone.estimators import NetworkClassifier, NetworkRegressor
from nnclone.training.algorithm import BUILTIN_MODULES

X = np.random.default_rng(0).uniform(-1, 1, (120, 2))
Y = np.sin(2 * X[:, 0]) + X[:, 1] ** 2


@pytest.mark.parametrize("estimator_class", [NetworkRegressor, NetworkClassifier])
def test_estimator_passes_sklearn_checks(estimator_class):
    results = check_estimator(estimator_class(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 45


def test_regressor_without_hidden_layer_equals_least_squares():
    inputs, targets = load_diabetes(return_X_y=True)
    actual = NetworkRegressor((), valRatio=0, random_state=0).fit(inputs, targets).predict(inputs)
    expected = LinearRegression().fit(inputs, targets).predict(inputs)
    np.testing.assert_allclose(actual, expected, rtol=1e-4)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_regressor_is_independent_of_units(scale):
    model = NetworkRegressor(4, epochs=10, regularization=0.01, random_state=1)
    expected = model.fit(X, Y).predict(X)
    actual = model.fit(X * scale, Y * scale).predict(X * scale) / scale
    np.testing.assert_allclose(actual, expected, atol=1e-7)


def test_regressor_fits_constant_columns():
    inputs, targets = np.c_[X, np.ones(len(X))], np.c_[Y, np.full(len(X), 700.0)]
    model = NetworkRegressor(valRatio=0, epochs=100, random_state=0)
    actual = model.fit(inputs, targets).predict(inputs)
    np.testing.assert_allclose(actual, targets, atol=0.05)


@pytest.mark.parametrize("random_state", [None, 3, np.random.RandomState(3)])
def test_fit_leaves_global_streams_unchanged(random_state, capsys):
    nnclone_state, numpy_state = nn.rng().State, pickle.dumps(np.random.get_state())
    NetworkClassifier(random_state=random_state).fit(X, Y > 0)
    np.testing.assert_array_equal(nn.rng().State, nnclone_state)
    assert pickle.dumps(np.random.get_state()) == numpy_state
    assert capsys.readouterr() == ("", "")


def test_random_state_determines_weights():
    first, second, third = (
        NetworkRegressor(epochs=2, random_state=seed).fit(X, Y).net_.weights for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, second)
    assert not np.allclose(first, third)


@pytest.mark.parametrize("name", sorted(BUILTIN_MODULES.keys() - {"trainru", "trainbu"}))
def test_supervised_training_function_reduces_error(name):
    model = NetworkRegressor(4, trainFcn=name, epochs=20, valRatio=0, random_state=0)
    initial_score = model.set_params(epochs=0).fit(X, Y).score(X, Y)
    assert model.set_params(epochs=20).fit(X, Y).score(X, Y) > initial_score


def test_grid_search_over_pipeline_pickles():
    inputs, labels = load_wine(return_X_y=True, as_frame=True)
    labels = labels.map({0: "barolo", 1: "grignolino", 2: "barbera"})
    grid = {"networkclassifier__trainFcn": ["trainscg", "trainlm"]}
    pipeline = make_pipeline(StandardScaler(), NetworkClassifier(5, random_state=0))
    search = GridSearchCV(pipeline, grid, cv=3).fit(inputs, labels)
    assert search.best_score_ > 0.9
    restored = pickle.loads(pickle.dumps(search))
    np.testing.assert_array_equal(restored.predict_proba(inputs), search.predict_proba(inputs))


def test_threads_reproduce_serial_scores():
    from joblib import parallel_config

    model = NetworkRegressor(3, epochs=5, random_state=0)
    with parallel_config(backend="threading"):
        actual = cross_val_score(model, X, Y, n_jobs=2)
    np.testing.assert_array_equal(actual, cross_val_score(model, X, Y))


def test_validation_set_is_stratified():
    labels = np.repeat([0, 1, 2], [100, 19, 1])
    model = NetworkClassifier(valRatio=0.6, epochs=1, random_state=0).fit(X, labels)
    assert np.bincount(labels[model.net_.tr.valInd], minlength=3).tolist() == [60, 11, 0]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"trainParam": {"maxfail": 3}}, "Did you mean 'max_fail'"),
        ({"valRatio": 1}, "valRatio"),
        ({"hiddenSizes": 0}, "hiddenSizes"),
        ({"transferFcn": "tansg"}, "Did you mean 'tansig'"),
    ],
)
def test_fit_rejects_invalid_parameter(parameters, message):
    with pytest.raises(ValueError, match=message):
        NetworkRegressor(**parameters).fit(X, Y)
