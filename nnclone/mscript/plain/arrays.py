"""MATLAB's array operations that have no short, exact equivalent in NumPy."""

import math
import operator
from collections.abc import Sequence
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ..errors import MatlabError
from ..semantics import assignment, indexing, operators, values
from ..semantics.concatenation import concatenate
from .conversion import (
    NUMBER_TYPES,
    Cell,
    from_script_value,
    is_script_struct,
    simplify,
    to_script_value,
)
from .fast_paths import find_element, get_array_shape, to_index, try_call
from .functions import create_function
from .structs import StructArray

_INDEX_TYPES = frozenset({int, np.int64})
_buffer_views: WeakValueDictionary[int, np.ndarray] = WeakValueDictionary()  # by id


def colon(first: Any, second: Any, third: Any = None) -> np.ndarray:
    """Return MATLAB's ``first:last`` or ``first:step:last`` as a bit-identical 1-D array."""
    limits = [to_script_value(x) for x in (first, second, third) if x is not None]
    return np.array(values.as_array(operators.colon(*limits))[0])


def floor_limit(last: Any) -> int:
    """Return the last element of MATLAB's ``1:last``: the floor, with a tolerance for rounding.

    For an array, it reads the first element, and returns 0 if there is none.
    """
    if np.size(last) == 0:
        return 0
    limit = float(np.ravel(last)[0].real)
    if limit < 0:
        return math.floor(limit)
    if not math.isfinite(limit):
        raise ValueError(f"Got the range limit {limit}; expected a finite number.")
    return int(operators.count_range_elements(0.0, 1.0, limit)) - 1


def to_slice(first: Any, second: Any, third: Any = None) -> slice:
    """Return the slice for the subscript ``first:last`` or ``first:step:last``.

    The limits are one-based. As in MATLAB, fractional elements are rounded.
    """
    indices = np.floor(colon(first, second, third) + 0.5).astype(int) - 1
    if not len(indices):
        return slice(0, 0)
    steps = np.unique(np.diff(indices)).tolist() or [1]
    if indices.min() < 0 or len(steps) > 1 or not steps[0]:
        raise IndexError(f"Got the subscripts {indices + 1}; expected 1 or more, evenly spaced.")
    stop = int(indices[-1]) + (1 if steps[0] > 0 else -1)
    return slice(int(indices[0]), None if stop < 0 else stop, steps[0])


def _get_required_size(index: Any, size: int) -> int:
    if type(index) in _INDEX_TYPES:
        return max(size, int(index) + 1)
    if isinstance(index, slice):
        is_open = index.stop is None or index.stop < 0
        start = (index.start or 0) + size * ((index.start or 0) < 0)
        selected = range(0) if is_open else range(start, index.stop, index.step or 1)
        is_reversed = (index.step or 1) < 0
        return max(size, start + 1 if is_reversed else selected[-1] + 1 if selected else 0)
    indices = np.asarray(index)
    indices = np.flatnonzero(indices) if indices.dtype == bool else indices
    return max(size, int(indices.max(initial=-1)) + 1)


def _grow_array(x: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Return `x` padded with zeros, in a buffer that has capacity for later growth."""
    buffer = x.base if _buffer_views.pop(id(x), None) is x else None
    if buffer is None or any(map(operator.gt, shape, buffer.shape, strict=True)):
        sizes = zip(x.shape, shape, strict=True)
        buffer = np.zeros([new if new == old else max(new, 2 * old) for old, new in sizes], x.dtype)
        buffer[tuple(map(slice, x.shape))] = x
    view = buffer[tuple(map(slice, shape))]
    _buffer_views[id(view)] = view
    return view


def _accepts_in_place(x: Any, value: Any) -> bool:
    """Return whether `x` is an array of doubles and `value` is a real scalar."""
    return type(x) is np.ndarray and x.dtype is values.DOUBLE and type(value) in NUMBER_TYPES


def assign(x: Any, index: Any, value: Any) -> Any:
    """Do ``x[index] = value`` and return `x`, which grows first if it is too small.

    New elements are 0, or empty arrays in a list. Write a slice as ``np.s_[i, :]``.
    """
    if isinstance(x, list):
        x += [values.EMPTY] * (index + 1 - len(x))
        x[index] = value
        return x
    keys = index if isinstance(index, tuple) else (index,)
    if _accepts_in_place(x, value) and _INDEX_TYPES.issuperset(map(type, keys)):
        try:
            x[index] = value
        except IndexError:
            if len(keys) == x.ndim <= 2 and min(keys) >= 0:
                x = _grow_array(x, tuple(map(_get_required_size, keys, x.shape, strict=True)))
                x[index] = value
                return x
        else:
            return x
    if len(keys) > x.ndim:
        x = x.reshape(x.shape + (int(any(x.shape)),) * (len(keys) - x.ndim))
    shape = list(map(_get_required_size, keys, x.shape, strict=True))
    if not any(x.shape):  # the colons of ``[]`` take their sizes from the value
        axes = [axis for axis, key in enumerate(keys) if isinstance(key, slice) or np.ndim(key)]
        sizes = np.atleast_2d(value).shape if len(axes) > 1 else [np.size(value)]
        for axis, size in zip(axes, sizes, strict=False):
            if isinstance(keys[axis], slice) and keys[axis] == slice(None):
                shape[axis] = size
    fixed = [  # a negative index counts from the present end
        key + size if isinstance(key, int) and key < 0 else _resolve_slice_start(key, size, new)
        for key, size, new in zip(keys, x.shape, shape, strict=True)
    ]
    x = x.astype(np.result_type(x, value), copy=False)
    x = x if tuple(shape) == x.shape else _grow_array(x, tuple(shape))
    x[tuple(fixed)] = value
    return x[:, :, 0] if x.shape[2:] == (1,) else x


def _resolve_slice_start(key: Any, size: int, new_size: int) -> Any:
    is_relative = isinstance(key, slice) and (key.start or 0) < 0
    return slice(key.start + size, key.stop, key.step) if is_relative and new_size > size else key


def _stack_arrays(arrays: Sequence[Any], axis: int) -> np.ndarray:
    stacked = np.array(values.as_array(concatenate(list(map(to_script_value, arrays)), axis)))
    return stacked.astype(int) if all(np.asarray(x).dtype == int for x in arrays) else stacked


def vstack(arrays: Sequence[Any]) -> np.ndarray:
    """Return ``[a; b]`` as a 2-D array. Unlike `numpy.vstack`, it skips empty arrays."""
    return _stack_arrays(arrays, 0)


def hstack(arrays: Sequence[Any]) -> np.ndarray:
    """Return ``[a, b]`` as a 2-D array. Unlike `numpy.hstack`, it skips empty arrays."""
    return _stack_arrays(arrays, 1)


def _find_extremum(x: Any, axis: int | None, reduce: np.ufunc) -> Any:
    return np.argmax(x == reduce.reduce(x, axis, keepdims=True), axis)


def argmax(x: Any, axis: int | None = None) -> Any:
    """Return the zero-based index of the maximum of `x`, ignoring NaN, or 0 if all are NaN."""
    return _find_extremum(x, axis, np.fmax)


def argmin(x: Any, axis: int | None = None) -> Any:
    """Return the zero-based index of the minimum of `x`, ignoring NaN, or 0 if all are NaN."""
    return _find_extremum(x, axis, np.fmin)


def round_half_away(x: Any) -> Any:
    """Round `x` with halves away from zero as in MATLAB; NumPy rounds halves to even."""
    from ..semantics.registry import get_builtin

    return np.reshape(get_builtin("round")(to_script_value(x)), np.shape(x))[()]


def round_to_int(x: float) -> int:
    """Return the int nearest to `x`, with halves away from zero; `round` takes the even one."""
    rounded = try_call("round", (x,))
    return int(round_half_away(x) if rounded is None else rounded)


def is_true(x: Any) -> bool:
    """Return whether `x` is true as a MATLAB condition: nonempty, with no zero element."""
    return values.is_true(to_script_value(x))


def matches_case(subject: Any, case: Any) -> bool:
    """Return whether MATLAB's ``switch subject`` takes the branch `case`."""
    from ..runtime import matches

    return matches(to_script_value(subject), to_script_value(case))


def get_extent(x: Any, position: int, count: int) -> int:
    """Return the value of ``end`` for `x`, in zero-based subscript `position` of `count`."""
    shape = get_array_shape(x) if type(x) is np.ndarray else values.get_shape(to_script_value(x))
    return indexing.get_extents(shape, count)[position]


def _find_item(items: list[Any], subscripts: Sequence[Any]) -> int | None:
    return to_index(subscripts[0], len(items)) if len(subscripts) == 1 else None


def subsref(x: Any, *subscripts: Any) -> Any:
    """Return MATLAB's ``x(subscripts)``; `subscripts` are one-based, and ``":"`` selects all."""
    if (index := find_element(x, subscripts)) and x.dtype.kind in "biuf":
        return from_script_value(to_script_value(x[index]))
    if type(x) is StructArray and (item_index := _find_item(x, subscripts)) is not None:
        return simplify(x[item_index])
    keys = list(map(to_script_value, subscripts))
    if type(x) is np.ndarray and x.dtype == np.int64 and x.size > 1:  # convert only the selection
        return simplify(indexing.select(values.normalize_value(x), keys))
    value = to_script_value(x)
    if isinstance(value, values.MatlabObject):
        return from_script_value(indexing.index_object(value, keys))
    return from_script_value(indexing.select(value, keys))


def list_columns(x: Any) -> list[Any]:
    """Return the columns of `x`, as MATLAB's ``for column = x`` iterates over them."""
    column_count = get_extent(x, 1, 2) if get_extent(x, 0, 2) else 0
    return [subsref(x, ":", k + 1) for k in range(column_count)]


def list_contents(cell: Any, *subscripts: Any) -> list[Any]:
    """Return the values of MATLAB's ``cell{subscripts}``; `subscripts` are one-based."""
    keys = list(map(to_script_value, subscripts))
    return list(map(from_script_value, indexing.get_contents(to_script_value(cell), keys)))


def list_field(x: Any, name: str) -> list[Any]:
    """Return the values of MATLAB's ``x.name``, one for each element of a struct array."""
    if name in getattr(x, "method_names", ()):
        return [partial(create_function(name), x)]
    return list(map(from_script_value, indexing.get_field_values(to_script_value(x), name)))


def _get_only(items: list[Any]) -> Any:
    if len(items) != 1:
        raise MatlabError(f"Got a comma-separated list of {len(items)} values; expected one.")
    return items[0]


def get_content(cell: Any, *subscripts: Any) -> Any:
    """Return the single value of MATLAB's ``cell{subscripts}``; see `list_contents`."""
    if type(cell) is Cell and (item_index := _find_item(cell, subscripts)) is not None:
        return simplify(cell[item_index])
    if (index := find_element(cell, subscripts)) and cell.dtype == object:
        return from_script_value(to_script_value(cell[index]))
    return _get_only(list_contents(cell, *subscripts))


def get_field(x: Any, name: str) -> Any:
    """Return the single value of MATLAB's ``x.name``; see `list_field`."""
    if is_script_struct(x) and name in vars(x):
        return simplify(vars(x)[name])
    return _get_only(list_field(x, name))


def _assign(x: Any, path: Sequence[Any], value: values.Value) -> Any:
    steps = [
        (".", step)
        if isinstance(step, str)
        else ("()" if isinstance(step, list) else "{}", tuple(map(to_script_value, step)))
        for step in path
    ]
    root = assignment.UNSET if x is None else to_script_value(x)
    return from_script_value(assignment.assign_path(root, steps, value))


def subsasgn(x: Any, *path_and_value: Any, copy: bool = True) -> Any:
    """Return `x` after one of MATLAB's assignments, which may enlarge it.

    In the path, a list is ``(...)``, a tuple is ``{...}`` and a str is a field. Subscripts count
    from 1: ``subsasgn(s, [2], "w", [1, ":"], 0)`` is ``s(2).w(1, :) = 0``. An `x` of None does
    not exist yet, and takes the class of the value. With ``copy=False``, `x` may be modified.
    """
    match path_and_value:
        case [list(subscripts), value] if not copy and _accepts_in_place(x, value):
            if x.size > 1 and (index := find_element(x, subscripts)):
                x[index] = value
                return x[0] if x.ndim == 2 and len(x) == 1 else x
    return _assign(x, path_and_value[:-1], to_script_value(path_and_value[-1]))


def delete_items(x: Any, *path: Any) -> Any:
    """Return `x` after MATLAB's ``x(subscripts) = []``, with a path as for `subsasgn`."""
    return _assign(x, path, assignment.DELETION_SENTINEL)
