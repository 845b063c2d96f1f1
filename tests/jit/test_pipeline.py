"""Tests of tuples passed by reference, vector expressions, and coexistence with user Numba code."""

import gc
from typing import NamedTuple

import numba
import numpy as np

from nnclone.jit.decorators import allocating_kernel, kernel, passed_by_reference


@passed_by_reference
class Matrices(NamedTuple):
    first: np.ndarray
    second: np.ndarray


@passed_by_reference
class ScaledMatrices(NamedTuple):
    gain: float
    matrices: Matrices


@kernel
def combine_corners(matrices):
    first, second = matrices
    return first[-1, -1] - second[-1, -1]


@kernel
def combine_in_both_orders(scaled):
    swapped = Matrices(scaled.matrices.second, scaled.matrices.first)
    return scaled.gain * combine_corners(scaled.matrices), combine_corners(swapped)


def test_kernels_read_nested_and_locally_created_tuples():
    matrices = Matrices(np.arange(6.0).reshape(2, 3), np.arange(4.0).reshape(4, 1))
    assert combine_in_both_orders(ScaledMatrices(10.0, matrices)) == (20, -2)


def test_called_kernel_supports_several_signatures():
    matrices = Matrices(np.full((1, 1), 5), np.full((1, 1), 0.5))
    assert combine_in_both_orders(ScaledMatrices(2.0, matrices)) == (9, -4.5)


@allocating_kernel
def evaluate_expressions(x, y, count):
    return -x + count * y / 2 - 0.5, np.minimum(x, y) * np.sign(y) + (x > 0)


def test_vector_expressions_match_numpy():
    for size in range(12):
        x, y = np.random.default_rng(size).normal(size=(2, size))
        np.testing.assert_array_equal(
            evaluate_expressions(x, y, 3), evaluate_expressions.python(x, y, 3)
        )


@allocating_kernel
def allocate_zeros(size):
    return np.zeros(min(size, 3))


def test_compilation_leaves_numba_and_garbage_collection_usable():
    assert len(allocate_zeros(5)) == 3
    assert gc.isenabled()
    # With the same options, Numba reuses the overloads that the kernel compiled.
    function = numba.njit(error_model="numpy", no_cfunc_wrapper=True)(allocate_zeros.python)
    assert function(2).tolist() == [0, 0]
