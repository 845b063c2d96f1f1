"""Tests that a recurrent network on one time step trains identically as a static problem."""

import importlib

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nnclone as nn
from nnclone.data.sequences import create_cell
from nnclone.network.simulation.plan import get_plan

train_module = importlib.import_module("nnclone.training.train")


@pytest.mark.parametrize("function_name", ["trainlm", "trainscg"])
@pytest.mark.parametrize("has_initial_states", [False, True])
@pytest.mark.parametrize("hidden_size", [3, 9])  # 9 selects the dual system
def test_single_step_matches_backpropagation_through_time(
    monkeypatch, function_name, has_initial_states, hidden_size
):
    generator = np.random.default_rng(0)
    p, t = generator.normal(size=(3, 20)), generator.normal(size=(2, 20))
    states = (generator.normal(size=(size, 20)) for size in (hidden_size, hidden_size, 2, 2))
    Ai = create_cell(states, (2, 2)) if has_initial_states else None
    net = nn.configure(nn.layrecnet([1, 2], hidden_size, function_name), p, t)
    net.divideFcn, net.trainParam.epochs = "", 3
    assert get_plan(net).recurrent
    arguments = (net, create_cell([p]), create_cell([t]), None, Ai)

    with monkeypatch.context() as patch:
        patch.setattr(train_module, "has_inactive_weights", lambda setup, algorithm: False)
        patch.setattr(train_module, "is_static_dense", lambda setup: False)
        patch.setattr(train_module, "estimate_compiled_work", lambda setup, algorithm: 0)
        expected = nn.train(*arguments)
    monkeypatch.delattr(train_module, "BackpropThroughTimeRun")
    actual = nn.train(*arguments)

    assert not np.allclose(actual.weights, net.weights)
    assert_allclose(actual.weights, expected.weights, atol=1e-6)


@pytest.mark.parametrize("function_name", ["trainlm", "trainscg", "traincgf", "traingdx"])
@pytest.mark.parametrize("regularization", [0, 0.1])
def test_removing_inactive_weights_changes_no_result(monkeypatch, function_name, regularization):
    p = np.random.default_rng(0).normal(size=(1, 40))
    t = np.sin(2 * p)
    net = nn.configure(nn.layrecnet([1, 2], 2, function_name), p, t)
    net.performParam.regularization = regularization
    net.trainParam.update(epochs=12, max_fail=20)  # beyond the static network's 7 weights

    nn.rng(1)
    actual = nn.train(net, p, t)
    monkeypatch.setattr(train_module, "has_inactive_weights", lambda setup, algorithm: False)
    nn.rng(1)
    expected = nn.train(net, p, t)

    assert np.array_equal(actual.LW[1, 1], net.LW[1, 1]) == (not regularization)
    assert_allclose(actual.weights, expected.weights, atol=1e-6)
    assert_allclose(actual.tr.vperf, expected.tr.vperf, rtol=1e-6)
    assert_allclose(nn.revert(actual).weights, net.weights)
    assert_allclose(actual(nn.con2seq(p))[0, -1], expected(nn.con2seq(p))[0, -1], atol=1e-5)
