"""Tests that the Schur and dual systems give the same `trainlm` steps as the dense J'J."""

import importlib

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nnclone as nn
from nnclone.training.run import base


@pytest.mark.parametrize("regularization", [0, 0.1])
@pytest.mark.parametrize(("system_name", "missing_count"), [("SchurSystem", 2), ("DualSystem", 52)])
def test_structured_step_matches_dense_step(
    monkeypatch, system_name, missing_count, regularization
):
    generator = np.random.default_rng(0)
    p, t = generator.normal(size=(12, 60)), generator.normal(size=(13, 60))
    p[0, :missing_count], t[1, -1], t[4] = np.nan, np.nan, 2.0  # row 4 is removed as constant
    net = nn.configure(nn.cascadeforwardnet([2, 1]), p, t)
    net.divideFcn, net.trainParam.epochs = "", 3
    net.performParam.regularization = regularization
    train_module = importlib.import_module("nnclone.training.train")
    monkeypatch.setattr(train_module, "estimate_compiled_work", lambda setup, algorithm: 0)
    with monkeypatch.context() as patch:
        patch.setattr(base, "prefers_dual", lambda setup: False)
        expected = nn.train(net, p, t)

    system_names, step = set(), base.Run.step

    def record_step(run, h, *arguments):
        system_names.add(type(h).__name__)
        return step(run, h, *arguments)

    monkeypatch.setattr(base.Run, "step", record_step)
    monkeypatch.setattr(base, "MIN_SEPARABLE_WEIGHT_COUNT", 1)
    actual = nn.train(net, p, t)
    assert system_names == {system_name}
    assert_allclose(actual.weights, expected.weights, atol=1e-7)
