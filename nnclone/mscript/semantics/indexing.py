"""Subscripted reads: ``x(i, j)``, ``c{i}`` and ``s.name``.

A subscript is a value, ``':'``, or a `range` of one-based positions.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import MatlabError
from .values import (
    OBJECTS,
    AnyArray,
    MatlabObject,
    Value,
    as_array,
    describe_value,
    drop_zero_imaginary,
    format_size,
    get_class,
    get_elements,
    is_cell,
    is_string,
    normalize_value,
    to_numeric,
    validate_shape,
)

ALL = slice(None)


class Subscript:
    """A validated subscript: `key` is its NumPy index, `max_index` its 1-based maximum."""

    __slots__ = ("key", "count", "max_index", "shape")
    key: Any
    shape: tuple[int, ...]

    def __init__(self, value: Value, extent: int) -> None:
        kind = type(value)
        if kind is float and value >= 1 and value.is_integer():
            self.max_index = int(value)
            self.key, self.count, self.shape = (
                slice(self.max_index - 1, self.max_index),
                1,
                (1, 1),
            )
        elif kind is str and value == ":":
            self.key, self.count, self.max_index, self.shape = ALL, extent, extent, (extent, 1)
        elif kind is range and value and value.step > 0 and value.start > 0:
            self.key = slice(value.start - 1, value[-1], value.step)
            self.count, self.max_index, self.shape = len(value), value[-1], (1, len(value))
        else:
            self._from_array(as_array(materialize_subscript(value)))

    def _from_array(self, array: AnyArray) -> None:
        if array.dtype.kind == "b":
            self.key = np.flatnonzero(array.ravel(order="F"))
            self.shape = array.shape if array.size == 1 == self.key.size else (self.key.size, 1)
            if array.shape == (0, 0) or (array.size == 1 and not self.key.size):
                self.shape = (0, 0)
            elif array.shape == (1, array.size):
                self.shape = (1, self.key.size)
        else:
            positions = to_numeric(array, "An index").ravel(order="F")
            self.key = positions.real.astype(np.intp)
            is_invalid = (self.key != positions) | (self.key < 1)
            if is_invalid.any():
                raise MatlabError(
                    "Array indices must be positive integers or logical values; "
                    f"this one is {positions[is_invalid][0]:.15g}.",
                    "MATLAB:badsubscript",
                )
            self.key -= 1
            self.shape = array.shape
        self.count = self.key.size
        self.max_index = int(self.key.max()) + 1 if self.count else 0

    def get_indices(self) -> AnyArray:
        if type(self.key) is slice:
            return np.arange(*self.key.indices(self.max_index))
        return self.key


def materialize_subscript(subscript: Value) -> Value:
    if type(subscript) is range:
        validate_shape([len(subscript)])
        return normalize_value(
            np.arange(subscript.start, subscript.stop, subscript.step, dtype=float)
        )
    return subscript


def get_extents(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """Return the extents of `shape` for `count` subscripts.

    The last extent spans the remaining dimensions.
    """
    if count >= len(shape):
        return shape + (1,) * (count - len(shape))
    return (*shape[: count - 1], math.prod(shape[count - 1 :]))


def create_block_key(subscripts: Sequence[Subscript]) -> tuple[Any, ...]:
    """Return the NumPy index of the Cartesian product of `subscripts`."""
    keys = tuple([s.key for s in subscripts])
    if sum([type(key) is not slice for key in keys]) < 2:
        return keys
    validate_shape([s.count for s in subscripts])
    return np.ix_(*(s.get_indices() for s in subscripts))


def create_linear_key(shape: tuple[int, ...], subscript: Subscript) -> tuple[Any, ...]:
    """Return the NumPy index of the column-major `subscript` in an array of `shape`."""
    if len(shape) == 2 and 1 in shape:
        return (0, subscript.key) if shape[0] == 1 else (subscript.key, 0)
    return np.unravel_index(subscript.get_indices(), shape, order="F")


def create_range_error(x: AnyArray, max_index: int, position: int | None = None) -> MatlabError:
    limit_name = "the number of array elements" if position is None else "array bounds"
    position_text = "" if position is None else f" in position {position}"
    detail = f"{max_index} was asked of a {format_size(x)} array"
    message = f"Index{position_text} exceeds {limit_name}: {detail}."
    return MatlabError(message, "MATLAB:badsubscript")


def create_slice_key(x: AnyArray, subscripts: Sequence[Value]) -> tuple[slice, ...] | None:
    """Return slices of `x` if `subscripts` are in-bounds scalars, colons or ranges, else None."""
    shape = x.shape
    if len(subscripts) != len(shape):
        if len(shape) != 2 or len(subscripts) != 1 or 1 not in shape or type(subscripts[0]) is str:
            return None
        subscripts = (1.0, subscripts[0]) if shape[0] == 1 else (subscripts[0], 1.0)
    keys = []
    for k, extent in zip(subscripts, shape, strict=False):
        if type(k) is float and 0 < k <= extent and k.is_integer():
            keys.append(slice(int(k) - 1, int(k)))
        elif type(k) is str and k == ":":
            keys.append(ALL)
        elif type(k) is range and 0 < k.start < k.stop <= extent + 1:
            keys.append(slice(k.start - 1, k.stop - 1))
        else:
            return None
    return tuple(keys)


def _select_array(x: AnyArray, keys: Sequence[Value]) -> AnyArray:
    # A view would share the array, whose next assignment would then copy it.
    if block := create_slice_key(x, keys):
        return x[block].copy("K")
    if len(keys) == 1:
        subscript = Subscript(keys[0], x.size)
        if subscript.key is ALL:
            return x.reshape((x.size, 1), order="F")
        if subscript.max_index > x.size:
            raise create_range_error(x, subscript.max_index)
        shape = subscript.shape
        if x.size != 1 and _is_vector(x.shape) and _is_vector(shape):
            shape = tuple(1 if n == 1 else subscript.count for n in x.shape)
        if not subscript.count:
            return np.empty(shape, x.dtype)
        return x[create_linear_key(x.shape, subscript)].copy().reshape(shape, order="F")
    sizes = get_extents(x.shape, len(keys))
    subscripts = list(map(Subscript, keys, sizes, strict=False))
    for position, subscript in enumerate(subscripts):
        if subscript.max_index > sizes[position]:
            raise create_range_error(x, subscript.max_index, position + 1)
    return x.reshape(sizes, order="F")[create_block_key(subscripts)].copy(order="K")


def _is_vector(shape: tuple[int, ...]) -> bool:
    return shape.count(1) >= len(shape) - 1


def select(x: Value, subscripts: Sequence[Value]) -> Value:
    """Return ``x(subscripts)`` of an array."""
    if not subscripts:
        return normalize_value(x)
    return normalize_value(drop_zero_imaginary(_select_array(as_array(x), subscripts)))


def index_object(x: MatlabObject, arguments: Sequence[Value], nargout: int = 1) -> Value:
    """Return ``x(arguments)``, treating the object `x` as 1x1 unless it overloads indexing."""
    result = x.index_parentheses(arguments, nargout)
    return select(as_array(x), arguments) if result is NotImplemented else result


def get_contents(x: Value, subscripts: Sequence[Value]) -> list[Value]:
    """Return the comma-separated list ``x{subscripts}``."""
    if is_cell(x) or is_string(x):
        if block := create_slice_key(x, subscripts):
            return x[block].ravel("F").tolist()
        selected = _select_array(x, subscripts) if subscripts else x
        return selected.ravel(order="F").tolist()
    if isinstance(x, MatlabObject):
        return [normalize_value(x.index_braces([materialize_subscript(s) for s in subscripts]))]
    raise MatlabError(
        f"Braces index a cell, but this is a {describe_value(x)}. Use parentheses.",
        "MATLAB:cellRefFromNonCell",
    )


def get_field_values(x: Value, name: str) -> list[Value]:
    """Return ``x.name``: one value for each element of a struct array."""
    if isinstance(x, MatlabObject):
        return [normalize_value(x.get_field(name))]
    if type(x) is np.ndarray and x.dtype == OBJECTS:
        return [normalize_value(item.get_field(name)) for item in get_elements(x)]
    if get_class(x) != "struct":
        raise MatlabError(
            f"A {describe_value(x)} has no fields, so '.{name}' cannot be read.",
            "MATLAB:structRefFromNonStruct",
        )
    field_names = x if type(x) is dict else x.dtype.names
    if name not in field_names:
        from nnclone.core.suggestions import format_suggestion

        message = f"Unrecognized field name {name!r}. {format_suggestion(name, field_names)}"
        raise MatlabError(message, "MATLAB:nonExistentField")
    return [x[name]] if type(x) is dict else x[name].ravel(order="F").tolist()
