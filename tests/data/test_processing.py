"""Tests of scaling and processing functions against the manual's examples and closed forms."""

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

X = np.random.default_rng(0).normal(size=(3, 20)) * [[1], [10], [100]]


def test_mapminmax_matches_documented_example():
    y, ps = nn.mapminmax([1, 2, 4])
    assert_allclose(y, [-1, -1 / 3, 1])
    assert (ps.xmin, ps.xmax, ps.xrange, ps.yrange) == (1, 4, 3, 2)
    assert_allclose(nn.mapminmax("apply", [5, 2, 3], ps), [5 / 3, -1 / 3, 1 / 3])
    ps.ymin = 0
    assert_allclose(nn.mapminmax([1, 2, 4], ps, nargout=1), [0, 1 / 3, 1])


def test_scaling_preserves_constant_rows_and_nan():
    x = [[2, 2, 2], [0, nan, 4]]
    assert_array_equal(nn.mapminmax(x)[0], [[2, 2, 2], [-1, nan, 1]])
    assert_allclose(nn.mapstd(x)[0], [[2, 2, 2], [-(0.5**0.5), nan, 0.5**0.5]])
    with pytest.warns(UserWarning, match="3 constant rows"):
        assert_array_equal(nn.premnmx(X[:, :1])[0], X[:, :1])


def test_removeconstantrows_matches_documented_example():
    y, ps = nn.removeconstantrows([[1, 2, 4], [1, 1, 1], [3, 2, 2], [0, 0, 0]])
    assert (y.tolist(), list(ps.keep), list(ps.remove)) == ([[1, 2, 4], [3, 2, 2]], [0, 2], [1, 3])
    new_data = [[5, 2, 3], [1, 1, 1], [6, 7, 3], [0, 0, 0]]
    assert nn.removeconstantrows("apply", new_data, ps).tolist() == new_data[::2]
    assert nn.removeconstantrows("reverse", new_data[::2], ps).tolist() == new_data
    assert list(nn.removeconstantrows([[1, 1, 1, nan], [1, 1, 1, 2]])[1].remove) == [0]


def test_fixunknowns_matches_documented_example():
    x = [[1, 2, 3, 4], [4, nan, 6, 5], [nan, 2, 3, nan]]
    y, ps = nn.fixunknowns(x)
    assert y.tolist() == [[1, 2, 3, 4], [4, 5, 6, 5], [1, 0, 1, 1], [2.5, 2, 3, 2.5], [0, 1, 1, 0]]
    assert_array_equal(nn.fixunknowns("reverse", y, ps), x)


@pytest.mark.parametrize("name", ["mapminmax", "mapstd", "removeconstantrows", "processpca"])
def test_reverse_inverts_apply(name):
    process = getattr(nn, name)
    y, ps = process(X)
    assert_allclose(process("reverse", y, ps), X)
    assert_allclose(process("apply", X[:, 4], ps), y[:, 4])
    assert_allclose(nn.cell2mat(process(nn.con2seq(X))[0]), y)
    with pytest.raises(ValueError, match="20x3.*transpose"):
        process("apply", X.T, ps)


def test_legacy_scaling_matches_formulas():
    pn, low, high, tn, *limits = nn.premnmx(X, X[0])
    assert_allclose(pn, 2 * (X - X.min(1)[:, None]) / np.ptp(X, 1)[:, None] - 1)
    assert_array_equal(nn.minmax(X), np.hstack([low, high]))
    assert_allclose(nn.tramnmx(2 * X, low, high), 2 * (2 * X - low) / (high - low) - 1)
    p, t = nn.postmnmx(pn, low, high, tn, *limits)
    assert_allclose(np.vstack([p, t]), X[[0, 1, 2, 0]])
    pn, mean, std = nn.prestd(X)
    assert_allclose(nn.trastd(X, mean, std).std(1, ddof=1), 1)
    assert_allclose(nn.poststd(pn, mean, std), X)


def test_prepca_matches_documented_example():
    pn, mean, std = nn.prestd([[-1.5, -0.58, 0.21, -0.96, -0.79], [-2.2, -0.87, 0.31, -1.4, -1.2]])
    assert_allclose(np.hstack([mean, std]), [[-0.724, 0.62356], [-1.072, 0.91475]], 1e-5)
    components, transform = nn.prepca(pn, 0.02)
    assert_allclose(abs(transform), [[0.5**0.5] * 2])
    assert_allclose(nn.trapca(pn, transform), components)


def test_mapminmax_rejects_invalid_parameters():
    with pytest.raises(ValueError, match="expected ymin < ymax"):
        nn.mapminmax(X, 1, 0)
    with pytest.raises(ValueError, match="Did you mean 'ymax'"):
        nn.mapminmax(X, ymx=2)
    with pytest.raises(TypeError, match="settings from"):
        nn.mapminmax("apply", X, nn.mapstd(X)[1])
