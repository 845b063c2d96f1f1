"""The fast paths of `nnclone.matlab` agree with the general implementations."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest

from nnclone import matlab
from nnclone.mscript.errors import MatlabError

NUMBERS = [0, -3, 2.5, -0.0, np.float64(7), np.int64(2), 1e308, math.inf, math.nan]


@pytest.mark.parametrize("name", ["plus", "minus", "mtimes", "mrdivide", "le", "ne", "mod", "max"])
def test_scalar_operands_give_the_general_result(name):
    function = getattr(matlab, name)
    for a, b in itertools.product(NUMBERS, repeat=2):
        actual, expected = function(a, b), function(np.array([a]), np.array([b]))
        assert type(actual) is type(expected)
        np.testing.assert_equal(actual, expected)


@pytest.mark.parametrize("shape", [(6,), (1, 6), (6, 1), (2, 3), (1, 2, 3)])
@pytest.mark.parametrize("dtype", [float, int, bool, np.uint8])
def test_linear_subscript_is_column_major(shape, dtype):
    x = np.arange(6).reshape(shape).astype(dtype)
    assert [matlab.subsref(x, k) for k in range(1, 7)] == x.ravel(order="F").tolist()
    for subscript in (0, -1, 7):
        with pytest.raises(MatlabError):
            matlab.subsref(x, subscript)


def test_subsasgn_modifies_its_argument_only_without_copy():
    x = np.zeros((2, 2))
    assert matlab.subsasgn(x, [1, 2], 5).tolist() == [[0, 5], [0, 0]]
    assert not x.any()
    assert matlab.subsasgn(x, [2], 5, copy=False).tolist() == [[0, 0], [5, 0]]
    assert matlab.subsasgn(x, [1, 3], 1, copy=False).tolist() == [[0, 0, 1], [5, 0, 0]]


def test_element_access_allocates_no_copy_of_the_array():
    x, counts = np.zeros((500, 500)), np.zeros((500, 500), int)
    record, cell = matlab.Struct(x=x, rate=0.5), matlab.Cell([x, 2.0])
    tracemalloc.start()
    try:
        x = matlab.assign(matlab.subsasgn(x, [3, 4], 1, copy=False), (0, 1), 2)
        results = [matlab.subsref(x, 3, 4), matlab.subsref(x, 501), matlab.subsref(counts, 9)]
        results += [matlab.get_field(record, "rate"), matlab.get_content(cell, 2)]
        row = matlab.subsref(counts, 2, ":")
        peak_size = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert results == [1, 2, 0, 0.5, 2]
    assert (row.shape, row.dtype) == ((500,), float)
    assert peak_size < x.nbytes / 10
