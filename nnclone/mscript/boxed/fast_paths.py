"""Fast paths for the most frequent calls of builtins on a `Matrix`.

Each takes the boxed arguments, of which the first is a `Matrix`. It returns a float or a `Matrix`,
or None to select the full builtin.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..semantics.values import Value
from .array import Matrix, Scalar
from .boxes import INDEX_CACHE

Arguments = tuple[Any, ...]
_add_elements = np.add.reduce


def _reshape(arguments: Arguments) -> Matrix | None:
    try:
        x, row_count, column_count = arguments
        shape = (
            INDEX_CACHE[row_count._value if type(row_count) is Scalar else row_count] + 1,
            INDEX_CACHE[column_count._value if type(column_count) is Scalar else column_count] + 1,
        )
        result = Matrix()
        result._value = x._value.reshape(shape, order="F")
    except LookupError, TypeError, ValueError:
        return None
    return result


def _get_size(arguments: Arguments) -> float | None:
    if len(arguments) == 2 and type(dimension := arguments[1]) in (int, float):  # noqa: SIM102
        if dimension in (1, 2):
            return float(arguments[0]._value.shape[INDEX_CACHE[dimension]])
    return None


def _count_elements(arguments: Arguments) -> float | None:
    return float(arguments[0]._value.size) if len(arguments) == 1 else None


def _get_length(arguments: Arguments) -> float | None:
    return float(max(arguments[0]._value.shape)) if len(arguments) == 1 else None


def _sum_vector(arguments: Arguments) -> float | None:
    x = arguments[0]._value
    return float(_add_elements(x, None)) if len(arguments) == 1 and 1 in x.shape else None


def _average_vector(arguments: Arguments) -> float | None:
    total = _sum_vector(arguments)
    return None if total is None else total / arguments[0]._value.size


MATRIX_FAST_PATHS: dict[str, Callable[[Arguments], Value]] = {
    "reshape": _reshape,
    "size": _get_size,
    "numel": _count_elements,
    "length": _get_length,
    "sum": _sum_vector,
    "mean": _average_vector,
}
