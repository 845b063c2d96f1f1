"""Sorting and searching."""

from itertools import cycle
from typing import Any

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_row,
    match_keyword,
    require_matrix,
    resolve_axis,
    split_flags,
    to_column,
    to_integer_list,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    get_class,
    is_cell,
    is_string,
    to_integer,
    to_numeric,
    to_scalar,
    to_texts,
)

SORT_DIRECTIONS = ("ascend", "descend")


def compute_sort_key(x: AnyArray) -> AnyArray:
    """Return real numbers with the sort order of `x`, which may be text or complex."""
    if is_cell(x) or is_string(x):
        # NumPy 2.5's default sort of a StringDType array crashes on some orders, so Python sorts.
        texts = to_texts(x, "An item of the cell")
        ranks = {text: rank for rank, text in enumerate(sorted(set(texts)))}
        return np.array([ranks[text] for text in texts], np.intp).reshape(x.shape, order="F")
    if x.dtype.kind == "c":
        return np.unique(np.abs(x) + 1j * np.angle(x), return_inverse=True)[1].reshape(x.shape)
    return to_numeric(x)


def _argsort_stable(x: AnyArray, axis: int, is_descending: bool) -> AnyArray:
    """Return stable sort indices along `axis`. NaN compares as the largest value."""
    key = compute_sort_key(x)
    if not is_descending:
        return key.argsort(axis, kind="stable")
    return key.shape[axis] - 1 - np.flip(np.flip(key, axis).argsort(axis, kind="stable"), axis)


@builtin
def sort(x: Value, *options: Value) -> Value:
    (dim,), flags = split_flags("sort", options, SORT_DIRECTIONS, 1)
    array, axis = resolve_axis(as_array(x), dim)
    order = _argsort_stable(array, axis, "descend" in flags)
    return np.take_along_axis(array, order, axis), to_one_based(order)


def argsort_rows(columns: list[tuple[AnyArray, bool]], row_count: int) -> AnyArray:
    """Return the indices that sort `row_count` rows by the (values, descending) `columns`."""
    order = np.arange(row_count)
    for values, is_descending in reversed(columns):
        order = order[_argsort_stable(values[order], 0, is_descending)]
    return order


@builtin
def sortrows(x: Value, *options: Value) -> Value:
    array = require_matrix(as_array(x), "sortrows")
    directions = ["ascend"]
    if options and get_class(options[-1]) in ("char", "cell", "string"):
        directions = [match_keyword("sortrows", x, SORT_DIRECTIONS) for x in to_texts(options[-1])]
        options = options[:-1]
    if len(options) > 1:
        raise TypeError("sortrows takes a matrix, then optionally columns and directions.")
    columns = options[0] if options and is_provided(options[0]) else None
    key_columns = (
        range(1, array.shape[1] + 1) if columns is None else to_integer_list(columns, "A column")
    )
    if not all(0 < abs(k) <= array.shape[1] for k in key_columns):
        raise IndexError(
            f"sortrows got the columns {list(key_columns)}; "
            f"expected magnitudes from 1 to {array.shape[1]}."
        )
    if len(directions) not in (1, len(key_columns)):
        raise ValueError(
            f"sortrows got {len(directions)} directions for {len(key_columns)} columns."
        )
    keys = [
        (_unbox_numeric_column(array[:, abs(k) - 1]), k < 0 or direction == "descend")
        for k, direction in zip(key_columns, cycle(directions))
    ]
    order = argsort_rows(keys, len(array))
    return array[order], to_column(to_one_based(order))


def _unbox_numeric_column(values: AnyArray) -> AnyArray:
    """Convert `values` to a numeric array if it is a cell of scalar doubles."""
    return values.astype(float) if is_cell(values) and {*map(type, values)} == {float} else values


@builtin
def issorted(x: Value, direction: Value = "ascend") -> Value:
    mode = match_keyword("issorted", direction, [*SORT_DIRECTIONS, "rows"])
    # The registry dispatches a table to its own sortrows method.
    result = get_builtin("sortrows")(x, nargout=2) if mode == "rows" else sort(x, mode)
    order = as_array(result[1])
    return bool(np.all(np.diff(order, axis=resolve_axis(order)[1]) == 1))


def _select_top_k(x: Value, k: Value, dim: Value, is_descending: bool) -> Value:
    array, axis = resolve_axis(to_numeric(x), dim)
    order = np.argsort(array * (-1.0 if is_descending else 1.0), axis, kind="stable")
    order = order.take(range(min(to_integer(k, "k"), array.shape[axis])), axis)
    return np.take_along_axis(array, order, axis), to_one_based(order)


@builtin
def maxk(x: Value, k: Value, dim: Value = None) -> Value:
    return _select_top_k(x, k, dim, True)


@builtin
def mink(x: Value, k: Value, dim: Value = None) -> Value:
    return _select_top_k(x, k, dim, False)


@builtin
def find(
    x: Value, max_count: Value = None, direction: Value = "first", *, nargout: int = 1
) -> Value:
    array = as_array(x)
    values = flatten_array(array if array.dtype.kind == "b" else to_numeric(array))
    indices = values.nonzero()[0]
    if max_count is not None:
        if not (limit := to_scalar(max_count, "The count")) >= 1:
            raise ValueError(f"find got the count {limit:g}; expected 1 or more.")
        n = int(min(limit, len(indices)))
        indices = (
            indices[:n]
            if match_keyword("find", direction, ["first", "last"]) == "first"
            else indices[-n:]
        )
    shape: Any = (1, -1) if is_row(array) else (-1, 1)
    if not len(indices) and array.shape in ((0, 0), (1, 1)):
        shape = (0, 0)
    indices = indices.reshape(shape)
    if nargout < 2:
        return to_one_based(indices)
    columns, rows = divmod(indices, max(len(array), 1))
    return to_one_based(rows), to_one_based(columns), values[indices]


@builtin
def nonzeros(x: Value) -> Value:
    values = flatten_array(to_numeric(x))
    return to_column(values[values != 0])
