"""Conversions between script tables and pandas data frames."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from ..semantics.values import (
    Value,
    as_array,
    create_cell_array,
    get_elements,
    is_cell,
    normalize_value,
)


def _to_column(value: Value) -> Any:
    """Return the table variable `value` as a 1-D array, or None if the conversion is lossy."""
    if is_cell(value):
        items = get_elements(value)
        return (
            items
            if value.shape[1:] == (1,) and items and all(type(x) is str for x in items)
            else None
        )
    if not isinstance(value, np.ndarray | float | bool):
        return None
    array = as_array(value)
    return array[:, 0].copy() if array.shape[1:] == (1,) and array.dtype.kind in "fb" else None


def to_data_frame(table: Any) -> Any:
    """Return `table` as a data frame if it holds only numbers and text, or else unchanged."""
    columns = {name: _to_column(value) for name, value in table.variables.items()}
    if not find_spec("pandas") or not columns or any(x is None for x in columns.values()):
        return table
    import pandas

    frame = pandas.DataFrame(columns, index=table.row_names or None)
    frame.attrs["metadata"] = table.metadata
    return frame


def _from_column(column: Any) -> Value:
    values = column.to_numpy()
    if values.dtype.kind in "OUT":
        return create_cell_array(map(str, values), (len(values), 1))
    return normalize_value((values if values.dtype.kind in "fb" else values.astype(float))[:, None])


def from_data_frame(frame: Any) -> Value:
    """Convert `frame` to a table if it is a data frame, or to a column if it is a series."""
    from ..library.containers.table import Table

    if frame.ndim == 1:
        return _from_column(frame)
    row_names = list(frame.index) if all(isinstance(x, str) for x in frame.index) else ()
    variables = {str(name): _from_column(column) for name, column in frame.items()}
    return Table(variables, row_names, frame.attrs.get("metadata"))
