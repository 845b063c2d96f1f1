"""Concatenation: ``[a, b]``, ``[a; b]`` and ``{a, b}``."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import MatlabError
from .copy_on_write import grow_array
from .operators import to_strings
from .values import (
    CHAR,
    DOUBLE,
    EMPTY,
    OBJECTS,
    AnyArray,
    Handle,
    Value,
    as_array,
    cast,
    create_cell_array,
    format_size,
    get_class,
    get_shape,
    is_cell,
    is_string,
    normalize_value,
    validate_shape,
)


def get_common_dtype(arrays: Sequence[AnyArray]) -> np.dtype[Any]:
    """Return the dtype of the concatenation of `arrays`.

    The order of precedence is char, the first integer class, single, double.
    """
    dtypes = list(dict.fromkeys(x.dtype for x in arrays))
    if len(dtypes) == 1:
        return dtypes[0]
    if CHAR in dtypes:
        return CHAR
    integer = next((dtype for dtype in dtypes if dtype.kind in "iu"), None)
    if integer is not None:
        return integer
    real = np.dtype("f4") if any(dtype.char in "fF" for dtype in dtypes) else DOUBLE
    return np.result_type(real, np.complex64) if any(d.kind == "c" for d in dtypes) else real


def match_fields(x: AnyArray, template: AnyArray) -> AnyArray:
    """Return the struct or object array `x` with its fields in the order of `template`."""
    if x.dtype == template.dtype:
        return x
    if x.dtype.kind != template.dtype.kind or OBJECTS in (x.dtype, template.dtype):
        raise TypeError(f"A {get_class(x)} and a {get_class(template)} cannot be in one array.")
    names, expected_names = x.dtype.names or (), template.dtype.names or ()
    if set(names) != set(expected_names):
        raise MatlabError(
            "The structs of an array must have the same fields; "
            f"these have ({', '.join(expected_names)}) and ({', '.join(names)})."
        )
    return x[list(expected_names)].astype(template.dtype)


def _unify_classes(values: Sequence[Value]) -> list[AnyArray]:
    if any(map(is_cell, values)):
        return [
            x if is_cell(x) else create_cell_array([x])
            for x in values
            if is_cell(x) or _is_nonempty(x)
        ]
    if any(map(is_string, values)):
        return [to_strings(x) for x in values]
    arrays = [as_array(x) for x in values]
    template = next((x for x in arrays if x.dtype.kind == "V"), None)
    if template is None:
        dtype = get_common_dtype(arrays)
        return [cast(x, dtype) for x in arrays]
    arrays = [x for x in arrays if x.size or x.dtype == template.dtype]
    if len(arrays) > 1 and any(isinstance(x, Handle) for x in values):
        raise TypeError("Function handles cannot form an array. Use a cell: {f, g}.")
    return [match_fields(x, template) for x in arrays]


def _is_nonempty(x: Value) -> bool:
    return 0 not in get_shape(x)


def _join_small_doubles(values: Sequence[Value], axis: int) -> AnyArray | None:
    """Concatenate `values` along `axis` if they are small, non-empty, compatible double matrices.

    Return None otherwise.
    """
    arrays = [np.array(x, ndmin=2) if type(x) is float else x for x in values]
    for x in arrays:
        is_small = x.dtype is DOUBLE and x.ndim == 2 and 0 < x.size < 512
        if not is_small or x.shape[1 - axis] != arrays[0].shape[1 - axis]:
            return None
    return np.concatenate(arrays, axis)


def concatenate(values: Sequence[Value], axis: int) -> Value:
    """Concatenate `values` along the zero-based `axis`, dropping empty operands of another size."""
    if len(values) < 2:
        return values[0] if values else EMPTY
    if axis < 2:
        kinds = set(map(type, values))
        if kinds == {float}:
            return np.array(values).reshape((1, -1) if axis else (-1, 1))
        if (
            kinds <= {float, np.ndarray}
            and (joined := _join_small_doubles(values, axis)) is not None
        ):
            return joined
        if kinds == {str} and axis:
            return "".join(values)
    # Tables, categorical arrays and dates concatenate themselves.
    if objects := [x for x in values if hasattr(x, "concatenate_values")]:
        return objects[0].concatenate_values(values, axis)
    arrays = _unify_classes(values)
    ndim = max(axis + 1, *(x.ndim for x in arrays))
    arrays = [x for x in arrays if x.shape != (0, 0)] or arrays[:1]
    arrays = [x if x.ndim == ndim else x.reshape(x.shape + (1,) * (ndim - x.ndim)) for x in arrays]
    if len({x.shape[:axis] + x.shape[axis + 1 :] for x in arrays}) > 1:
        arrays = _require_consistent_sizes(
            [x for x in arrays if x.size] or [EMPTY.astype(arrays[0].dtype)], axis
        )
    if len(arrays) == 1:
        return normalize_value(arrays[0])
    first, length = arrays[0], sum(x.shape[axis] for x in arrays)
    shape = first.shape[:axis] + (length,) + first.shape[axis + 1 :]
    if first.size < 512 or length > first.shape[axis] * 9 // 8:
        validate_shape(shape)
        return normalize_value(np.concatenate(arrays, axis))
    joined = grow_array(first, shape)  # x = [x, more] in a loop
    added = joined[(slice(None),) * axis + (slice(first.shape[axis], None),)]
    added[...] = np.concatenate(arrays[1:], axis)
    return normalize_value(joined)


def _require_consistent_sizes(arrays: list[AnyArray], axis: int) -> list[AnyArray]:
    first = arrays[0]
    for x in arrays:
        if np.delete(x.shape, axis).tolist() != np.delete(first.shape, axis).tolist():
            relation = {0: "above", 1: "beside"}.get(axis, "with")
            raise MatlabError(
                "Dimensions of arrays being concatenated are not consistent: "
                f"{format_size(first)} {relation} {format_size(x)}.",
                "MATLAB:catenate:dimensionMismatch",
            )
    return arrays


def create_cell_literal(rows: Sequence[Sequence[Value]]) -> Value:
    return concatenate(
        [create_cell_array(row) for row in rows if row] or [create_cell_array([], (0, 0))], 0
    )
