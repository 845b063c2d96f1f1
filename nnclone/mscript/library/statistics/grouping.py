"""Grouping data and aggregating by group."""

import math
from itertools import pairwise

import numpy as np

from nnclone.mscript.semantics.concatenation import concatenate
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_vector,
    parse_named_options,
    to_column,
    to_float_array,
    to_integer_list,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import (
    AnyArray,
    MatlabObject,
    Value,
    as_array,
    create_cell_array,
    create_padding,
    describe_value,
    get_class,
    get_shape,
    normalize_value,
    to_doubles,
    to_numeric,
    to_scalar,
    validate_shape,
)

from ..arrays.sets import ismember, unique
from ..text.strings import cellstr, string


def split_by_group(group_ids: AnyArray, group_count: int) -> list[AnyArray]:
    """Return the indices in `group_ids` of each group from 1 to `group_count`."""
    order = group_ids.argsort(kind="stable")
    boundaries = group_ids[order].searchsorted(np.arange(group_count + 1), "right")
    return [order[start:end] for start, end in pairwise(boundaries)]


@builtin
def accumarray(
    subscripts: Value,
    values: Value,
    size: Value = None,
    function: Value = None,
    fill_value: Value = None,
) -> Value:
    index_rows = to_doubles(subscripts, "The subscripts")
    if not np.all((index_rows >= 1) & (index_rows % 1 == 0)):
        raise IndexError("accumarray's subscripts must be positive integers.")
    data = flatten_array(to_numeric(values))
    if len(data) not in (1, len(index_rows)):
        raise ValueError(
            f"accumarray got {len(data)} values for {len(index_rows)} rows of subscripts."
        )
    data = np.broadcast_to(data, len(index_rows))
    shape = (
        to_integer_list(size, "The size")
        if is_provided(size)
        else [*map(int, index_rows.max(axis=0, initial=0)), 1]
    )
    element_count = math.prod(validate_shape(shape))
    index_limits = [element_count] if index_rows.shape[1] == 1 else shape[: index_rows.shape[1]]
    if np.any(index_rows > index_limits):
        raise IndexError(f"A subscript of accumarray exceeds the size {shape}.")
    linear_indices = np.ravel_multi_index(
        tuple(index_rows.T.astype(np.intp) - 1), index_limits, order="F"
    )
    unique_indices, group_indices = np.unique(linear_indices, return_inverse=True)
    if is_provided(function):
        groups = split_by_group(group_indices + 1, len(unique_indices))
        callback = resolve_function(function)
        results = [callback(normalize_value(to_column(data[members]))) for members in groups]
        group_results = flatten_array(as_array(concatenate(results, 0)))
    else:
        group_results = np.zeros(len(unique_indices), to_float_array(values).dtype)
        np.add.at(group_results, group_indices, data)
    result = create_padding([element_count], group_results.dtype)
    if is_provided(fill_value):
        result[:] = to_scalar(fill_value)
    result[unique_indices] = group_results
    return result.reshape(shape, order="F")


def compute_groups(x: Value) -> tuple[AnyArray, AnyArray]:
    """Return the sorted distinct labels of `x`, and each one-based group ID (NaN if missing)."""
    if get_class(x) == "categorical":
        return create_cell_array(x.names, (-1, 1)), flatten_array(x.codes)
    labels = cellstr(x) if get_class(x) == "char" else as_array(x)
    unique_labels, _, group_ids = unique(to_column(labels))
    if unique_labels.dtype.kind == "f":
        unique_labels = to_column(unique_labels[unique_labels == unique_labels])
    return unique_labels, flatten_array(np.where(group_ids > len(unique_labels), np.nan, group_ids))


@builtin
def findgroups(x: Value) -> Value:
    unique_labels, group_ids = compute_groups(x)
    return group_ids.reshape(
        get_shape(x) if get_class(x) != "char" else (-1, 1), order="F"
    ), unique_labels


@builtin
def grp2idx(x: Value) -> Value:
    unique_labels, group_ids = compute_groups(x)
    if get_class(x) in ("cell", "char", "string"):  # text is numbered as it first appears
        order = np.unique(group_ids, return_index=True)[1].argsort()
        unique_labels, group_ids = (
            unique_labels[order],
            order.argsort()[group_ids.astype(np.intp) - 1] + 1.0,
        )
    return (
        to_column(group_ids),
        cellstr(string(unique_labels + 0 if unique_labels.dtype == bool else unique_labels)),
        unique_labels,
    )


@builtin
def dummyvar(x: Value) -> Value:
    group_ids = to_doubles(x if get_class(x) == "double" else grp2idx(x)[0])
    variables = to_column(group_ids) if is_vector(group_ids) else group_ids
    return np.hstack([v[:, None] == np.arange(np.nanmax(v)) + 1 for v in variables.T]).astype(float)


@builtin
def splitapply(function: Value, *arguments: Value) -> Value:
    *arrays, groups = map(as_array, arguments)
    axis, callback = int(len(groups) == 1), resolve_function(function)
    if any(x.shape[axis] != groups.size for x in arrays):
        sizes = " and ".join(map(describe_value, arrays))
        raise ValueError(f"splitapply got {groups.size} group numbers for a {sizes}.")
    results = [
        callback(*(normalize_value(x.take(members, axis)) for x in arrays))
        for members in split_by_group(flatten_array(groups), int(np.nanmax(groups)))
    ]
    return concatenate(results, axis)


def _count_members(group_ids: AnyArray, group_count: int) -> AnyArray:
    indices = np.nan_to_num(flatten_array(group_ids)).astype(np.intp)
    return np.bincount(indices, minlength=group_count + 1)[1:].astype(float)


@builtin
def groupcounts(x: Value) -> Value:
    unique_labels, group_ids = compute_groups(x)
    return to_column(_count_members(group_ids, len(unique_labels))), unique_labels


@builtin
def tabulate(x: Value, *, nargout: int = 1) -> Value:
    unique_labels, group_ids = grp2idx(x)[::-2]
    if get_class(x) == "double" and np.all((unique_labels >= 1) & (unique_labels % 1 == 0)):
        unique_labels, group_ids = to_column(np.arange(unique_labels.max()) + 1), to_doubles(x)
    counts = _count_members(group_ids, len(unique_labels))
    table = np.column_stack([unique_labels, counts, 100 * counts / counts.sum()])
    if nargout:
        return table
    print("  Value    Count   Percent")
    for label, (_, label_count, percent) in zip(string(unique_labels).flat, table, strict=True):
        print(f"{label:>7}    {label_count:5.0f}    {percent:6.2f}%")
    return None


@builtin
def crosstab(a: Value, b: Value) -> Value:
    return accumarray(np.hstack([grp2idx(a)[0], grp2idx(b)[0]]), 1.0)


@builtin
def confusionmat(actual_labels: Value, predicted_labels: Value, *options: Value) -> Value:
    order = parse_named_options("confusionmat", options, {"Order": None})["Order"]
    label_columns: list[Value] = [
        x
        if isinstance(x, MatlabObject)
        else to_column(cellstr(x) if get_class(x) == "char" else as_array(x))
        for x in (actual_labels, predicted_labels)
    ]
    if categorical_columns := [x for x in label_columns if get_class(x) == "categorical"]:
        if order is None:
            order = create_cell_array(
                dict.fromkeys(n for x in categorical_columns for n in x.names)
            )
        order = cellstr(order)
        label_columns = [
            to_column(cellstr(x)) if get_class(x) == "categorical" else x for x in label_columns
        ]
    if len({get_class(x) in ("cell", "string") for x in label_columns}) > 1:
        raise TypeError(
            f"confusionmat got a {describe_value(actual_labels)} and a "
            f"{describe_value(predicted_labels)}; expected labels of one class. "
            "grp2idx converts text labels to numbers."
        )
    if label_columns[0].size != label_columns[1].size:
        raise ValueError(
            f"confusionmat got a {describe_value(actual_labels)} and a "
            f"{describe_value(predicted_labels)}; "
            "lengths must match."
        )
    classes = (
        grp2idx(concatenate(label_columns, 0))[2] if order is None else to_column(as_array(order))
    )
    class_ids = np.hstack([ismember(x, classes)[1] for x in label_columns])
    return accumarray(
        class_ids[class_ids.all(axis=1)], 1.0, np.full((1, 2), float(len(classes)))
    ), classes
