"""Tests of ``defaultderiv('de_dwb', ...)`` against central differences of `sim`."""

import numpy as np
import pytest
from networks import compute_central_differences, create_random_problem

import nnclone as nn


def flatten_signal(x):
    return np.concatenate([k.ravel("F") for k in x.flat]) if x.dtype == object else x.ravel("F")


def compute_expected_jacobian(net, p):
    return compute_central_differences(lambda w: -flatten_signal(nn.setwb(net, w)(p)), net.weights)


def create_sequence(row_count):
    return np.fromiter((nn.rand(row_count, 3) * 5 for _ in range(6)), object)[None]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("function", [nn.defaultderiv, nn.num5deriv])
def test_jacobian_is_weighted_and_skips_nan_targets(function, seed):
    net, p, t = create_random_problem(seed, 11)
    t[0, 2], error_weights = np.nan, np.arange(11.0)[None]
    factors = (np.sqrt(error_weights) * ~np.isnan(t)).ravel("F")
    expected = compute_expected_jacobian(net, p) * factors
    np.testing.assert_allclose(function("de_dwb", net, p, t, EW=error_weights), expected, atol=1e-7)


@pytest.mark.parametrize("function", [nn.defaultderiv, nn.num5deriv])
@pytest.mark.parametrize("constructor", [nn.layrecnet, nn.timedelaynet])
def test_dynamic_jacobian_matches_finite_differences(constructor, function):
    p, t = create_sequence(2), create_sequence(2)
    net = nn.configure(constructor([1, 2], 3), p, t)
    expected = compute_expected_jacobian(net, p)
    np.testing.assert_allclose(function("de_dwb", net, p, t), expected, atol=1e-6)


def test_static_jacobian_gives_static_gradient():
    p, t = create_sequence(2), create_sequence(1)
    net = nn.configure(nn.layrecnet([1, 2], 3), p, t)
    errors = flatten_signal(t) - flatten_signal(net(p))
    actual = 2 * nn.staticderiv("de_dwb", net, p, t) @ errors / len(errors)
    np.testing.assert_allclose(actual, nn.staticderiv("dperf_dwb", net, p, t), rtol=1e-9)
