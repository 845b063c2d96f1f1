"""Conversion of user input to float arrays, with descriptive errors."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Cell = NDArray[np.object_]  # MATLAB's cell array; for a sequence, signals x time steps
DOUBLE = np.dtype(np.float64)

# How a script converts an object of each class to numbers.
CONVERSION_HINTS = {
    "table": "Convert it with table2array, and transpose it so that samples are columns.",
    "categorical": "Convert the labels with ind2vec(double(labels(:))').",
}


def format_shape(array: Any) -> str:
    """Return the shape of `array` in MATLAB's notation, such as ``3x20``."""
    return "x".join(map(str, np.shape(np.atleast_2d(array))))


def describe_type(value: object) -> str:
    """Return the type of `value` for an error message, such as ``a 3x20 array``."""
    if isinstance(value, np.ndarray):
        return f"a {format_shape(value)} array"
    if isinstance(value, int | float):
        return "a number"
    # A script's objects have MATLAB's class name.
    return f"a {getattr(value, 'class_name', type(value).__name__)}"


def to_float_array(value: Any, name: str) -> Array:
    """Convert `value` to a float array, which may share its memory. `name` appears in errors."""
    if type(value) is np.ndarray and value.dtype is DOUBLE:
        return value
    if isinstance(value, (set, frozenset)):
        raise TypeError(f"{name} is a set, which has no order. Write a list: [...], not {{...}}.")
    if hasattr(value, "toarray"):
        value = value.toarray()
    elif isinstance(value, np.ndarray) and hasattr(value, "mask"):
        return np.where(value.mask, np.nan, to_float_array(value.data, name))  # missing values
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths; expected a matrix.") from None
    if array.dtype.kind in "fiub":
        return array.astype(np.float64, copy=False)
    if array.dtype.kind == "c":
        raise TypeError(f"{name} is complex; expected real numbers. Pass its real part or abs.")
    if hasattr(value, "isna"):  # pandas' nullable types contain pd.NA
        array = np.where(value.isna(), np.nan, array)
    non_numeric = [
        item for item in array.ravel().tolist() if not isinstance(item, int | float | np.number)
    ]
    if non_numeric:
        item = non_numeric[0]
        description = (
            f"text ({item!r:.40})" if isinstance(item, str | bytes) else describe_type(item)
        )
        hint = CONVERSION_HINTS.get(
            getattr(item, "class_name", ""), "Remove headers and labels, or encode them as numbers."
        )
        raise TypeError(f"{name} holds {description}; expected numbers. {hint}")
    return array.astype(np.float64)


def to_matrix(value: Any, name: str) -> Array:
    """Convert `value` to a 2-D float array; a scalar or a 1-D array becomes one row."""
    array = to_float_array(value, name)
    if array.ndim > 2:
        raise ValueError(
            f"{name} is {format_shape(array)}; expected a matrix, one sample a column."
        )
    return array if array.ndim == 2 else array.reshape(1, -1)


def has_true(mask: NDArray[np.bool_]) -> bool:
    """Return whether `mask` has a true element.

    This byte search has a fraction of the fixed overhead of ``mask.any()``.
    """
    return 1 in mask.tobytes("A")


def is_finite(array: Array) -> bool:
    """Return whether `array` has no NaN or Inf, by a byte search as in `has_true`."""
    if array.ndim == 1 and len(array) < 24 and math.isfinite(sum(array.tolist())):
        return True  # a short sum costs less than a call of a ufunc
    return 0 not in np.isfinite(array).tobytes("A")


def is_cell(value: Any) -> bool:
    """Return whether `value` is a cell array: a NumPy object array whose elements are arrays."""
    return (
        isinstance(value, np.ndarray)
        and value.dtype.kind == "O"
        and (value.size == 0 or isinstance(value.item(0), (np.ndarray, list)))
    )
