"""Tests of the damped solvers against NumPy, for every padding, with and without LAPACK."""

import numpy as np
import pytest

from nnclone.engine.linalg.cholesky import (
    MIN_LAPACK_SIZE,
    count_effective_parameters,
    solve_shifted,
)

SIZES = [*range(1, 19), 61, MIN_LAPACK_SIZE - 1, MIN_LAPACK_SIZE]


def create_singular_matrix(size):
    jacobian = np.random.default_rng(size).normal(size=(size // 2 + 1, size))
    return jacobian.T @ jacobian / size


@pytest.mark.parametrize("size", SIZES)
def test_solve_shifted_matches_numpy(size):
    h, x = create_singular_matrix(size), np.cos(np.arange(size))
    expected = np.linalg.solve(h + 0.01 * np.eye(size), x)
    solve_shifted(h, 0.01, x)
    np.testing.assert_allclose(x, expected, atol=1e-9)
    np.testing.assert_array_equal(h, create_singular_matrix(size))


@pytest.mark.parametrize("size", SIZES)
def test_effective_parameter_count_matches_eigenvalues(size):
    h = create_singular_matrix(size)
    eigenvalues = np.linalg.eigvalsh(h)
    expected = (eigenvalues / (eigenvalues + 0.01)).sum()
    assert count_effective_parameters(h, 0.01) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("pivot", [-1.0, 0.0, np.nan])
@pytest.mark.parametrize(
    ("size", "index"), [*((6, index) for index in range(6)), (MIN_LAPACK_SIZE, 7)]
)
def test_indefinite_matrix_gives_nan(size, index, pivot):
    h, x = np.eye(size), np.ones(size)
    h[index, index] = pivot
    solve_shifted(h, 0.0, x)
    assert np.isnan(x).all()
    assert np.isnan(count_effective_parameters(h, 0.0))
