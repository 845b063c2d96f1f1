"""Conversion of the numeric and text arrays of a .mat file to table columns."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import format_shape
from ..core.suggestions import format_suggestion
from .mat import CLASS_FIELD, SUBSYSTEM_KEY, read_mat_variables


def _to_column_array(value: Any) -> NDArray[Any] | None:
    """Return `value` as a 2-D array if it is a numeric matrix or text labels, otherwise None."""
    is_tagged = isinstance(value, np.ndarray) and CLASS_FIELD in (value.dtype.names or ())
    if is_tagged and value[CLASS_FIELD].item() == "string":
        value = value["values"].item()
    if not isinstance(value, np.ndarray) or value.ndim > 2 or value.size < 2:
        return None
    if value.dtype.kind in "fiub":
        return value.astype(float)
    if value.dtype.kind == "U":
        return np.strings.strip(value).reshape(-1, 1)
    if value.dtype == object and all(np.asarray(item).dtype.kind == "U" for item in value.flat):
        return np.array(["".join(item) for item in value.flat]).reshape(value.shape)
    return None


def _select_column_arrays(values: dict[str, Any]) -> dict[str, NDArray[Any]]:
    return {name: array for name in values if (array := _to_column_array(values[name])) is not None}


def _flatten_struct_fields(mat_variables: dict[str, Any]) -> dict[str, Any]:
    return {
        f"{name}.{field}": value[field].item()
        for name, value in mat_variables.items()
        if type(value) is np.ndarray and value.size == 1
        for field in value.dtype.names or ()
    }


def read_mat_columns(
    path: str | os.PathLike[str], variables: Sequence[str] | None = None
) -> dict[str, NDArray[Any]]:
    """Return the columns of `variables` in `path` by name; a matrix X yields X1, X2 and so on.

    The sample count is the largest dimension that all the arrays have in common.
    """
    mat_variables = read_mat_variables(path)
    mat_variables.pop(SUBSYSTEM_KEY, None)
    arrays = _select_column_arrays(mat_variables)
    if variables or not arrays:  # beside arrays, a struct is more likely settings than data
        arrays |= _select_column_arrays(_flatten_struct_fields(mat_variables))
    for name in variables or ():
        if name not in arrays:
            raise LookupError(f"{path} has no array {name!r}. {format_suggestion(name, arrays)}")
    arrays = {name: arrays[name] for name in variables or arrays}
    if not arrays:
        raise ValueError(f"{path} contains no numeric or text arrays.")
    common_lengths = set.intersection(*(set(array.shape) for array in arrays.values())) - {1}
    if not common_lengths:
        sizes = ", ".join(f"{name} {format_shape(array)}" for name, array in arrays.items())
        raise ValueError(f"The arrays in {path} differ in length ({sizes}). Choose the variables.")
    Q = max(common_lengths)
    samples_are_columns = any(array.shape[0] != Q for array in arrays.values())
    columns: dict[str, NDArray[Any]] = {}
    for name, array in arrays.items():
        rows = (
            array if array.shape[1] == Q and (samples_are_columns or len(array) != Q) else array.T
        )
        for k, row in enumerate(rows, 1):
            label = f"{name}{k}" if len(rows) > 1 else name
            is_duplicate = len(rows) > 1 and (label in arrays or label in columns)
            columns[f"{name}({k})" if is_duplicate else label] = row
    return columns
