"""Fast paths for numbers and single elements, which convert and copy no whole array."""

import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from ..semantics.registry import load_implementation
from .conversion import NUMBER_TYPES

_SCALAR_OPERATORS: dict[str, Callable[..., Any]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "uminus": operator.neg,
    **dict.fromkeys(("times", "mtimes"), operator.mul),
    **dict.fromkeys(("rdivide", "mrdivide"), operator.truediv),
    **{name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")},
}


@cache
def _find_scalar_function(name: str) -> Callable[..., Any] | None:
    return _SCALAR_OPERATORS.get(name) or getattr(load_implementation(name), "scalar", None)


def try_call(name: str, arguments: Sequence[Any]) -> float | bool | None:
    """Return the result of the builtin `name` for real scalar `arguments`.

    Return None if the general implementation must be called.
    """
    if not (0 < len(arguments) <= 2 and NUMBER_TYPES.issuperset(map(type, arguments))):
        return None
    if (function := _find_scalar_function(name)) is None:
        return None
    try:
        result = function(*map(float, arguments))
    except ArithmeticError, TypeError, ValueError:
        return None
    return result if type(result) in (float, bool) else None


def get_array_shape(x: np.ndarray) -> tuple[int, ...]:
    """Return the shape of `x` with at least two dimensions; a 1-D array is a row."""
    return x.shape if x.ndim > 1 else (1, x.size)


def to_index(subscript: Any, size: int) -> int | None:
    """Return the zero-based index for `subscript`, or None unless it is an integer in 1..`size`."""
    is_valid = type(subscript) in NUMBER_TYPES and 1 <= subscript <= size and subscript % 1 == 0
    return int(subscript) - 1 if is_valid else None


def find_element(x: Any, subscripts: Sequence[Any]) -> tuple[Any, ...] | None:
    """Return the NumPy index of the element of `x` that the one-based `subscripts` select.

    Return None unless `x` is an array and `subscripts` are scalars within its bounds.
    """
    if type(x) is not np.ndarray or not x.ndim:
        return None
    if len(subscripts) == 1:
        if (index := to_index(subscripts[0], x.size)) is None:
            return None
        if x.ndim > 2:
            return np.unravel_index(index, x.shape, order="F")
        return (index,) if x.ndim == 1 else divmod(index, len(x))[::-1]
    shape = get_array_shape(x)
    if len(subscripts) != len(shape):
        return None
    indices = tuple(map(to_index, subscripts, shape, strict=True))
    return None if None in indices else indices[-x.ndim :]
