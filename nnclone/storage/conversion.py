"""Conversion of values between Python's form and MATLAB's form, which files and scripts use.

In MATLAB's form a 1x1 double or logical is a `float` or `bool`, a char row a `str` and a 1x1
struct a `dict`; any other value is an array of two or more dimensions. Indices are 1-based.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import DOUBLE
from ..core.struct import Struct
from ..data.division import INDEX_PARAMETERS
from ..data.processing import PROCESSES
from ..data.sequences import create_cell
from ..network.model.views import ConnectionView, OneBasedView

ROW_INDEX_FIELDS = {name for process in PROCESSES.values() for name in process.index_fields}
INTEGER_FIELDS = {"num_epochs", "best_epoch", "xrows", "yrows", "feedbackInput", "feedbackOutput"}
PER_ROW_FIELDS = {"xmax", "xmin", "xrange", "gain", "xoffset", "xmean", "xstd", "xmeans", "value"}
SCALAR_TYPES = {float, str, bool}
MASK_FIELDS = ("trainMask", "valMask", "testMask")


def map_elements(x: np.ndarray, convert: Callable[[Any], Any]) -> np.ndarray:
    """Return the cell or struct array `x` with `convert` applied to each element or field value."""
    if x.dtype == object:
        return create_cell(map(convert, x.flat), x.shape)
    result = np.empty(x.shape, [(name, object) for name in x.dtype.names or ()])
    for name in x.dtype.names or ():
        result[name] = map_elements(x[name].astype(object, copy=False), convert)
    return result


def map_recursive(x: Any, convert: Callable[[Any], Any]) -> Any:
    """Apply `convert` to every value nested in `x`, innermost first, and then to `x` itself."""
    if type(x) is dict:
        x = {name: map_recursive(item, convert) for name, item in x.items()}
    elif type(x) is np.ndarray and x.dtype.kind in "OV":
        x = map_elements(x, lambda item: map_recursive(item, convert))
    return convert(x)


def simplify_array(x: np.ndarray) -> Any:
    """Convert a one-element `x` to a float, bool or dict, and any other `x` to at least 2-D."""
    if x.size == 1 and x.dtype.names is not None:
        return {name: x[name].item() for name in x.dtype.names}
    if x.size == 1 and x.dtype in (float, bool):
        return x.item()
    return x if x.ndim > 1 else x.reshape(1, -1)


def _find_index_fields(fields: dict[str, Any]) -> set[str]:
    names = {*INDEX_PARAMETERS, *(ROW_INDEX_FIELDS if "xrows" in fields else ())}
    return fields.keys() & (names | {"indices"} if "P" in fields else names)


def _is_index_array(x: Any, base: int) -> bool:
    x = np.asarray(x)
    return x.dtype.kind in "fiu" and bool(np.all((x >= base) & (x < 2**53) & (x == np.floor(x))))


def _unpack_scalar_sequence(cell: np.ndarray) -> np.ndarray | None:
    """Return a cell of floats if `cell` holds only 1-element double arrays, or else None."""
    scalars = [
        x.item()
        for x in cell.ravel().tolist()
        if type(x) is np.ndarray and x.size == 1 and x.dtype is DOUBLE
    ]
    return np.array(scalars, object).reshape(cell.shape) if len(scalars) == cell.size else None


@dataclass(frozen=True)
class MatlabConverter:
    """A callable that converts a Python value to MATLAB's form."""

    keep_integers: bool = False  # else arrays of Python's default integers become doubles
    fallback: Callable[[Any], Any] = lambda x: x  # for other types, such as a network

    def __call__(self, x: Any) -> Any:
        value_type = type(x)
        if value_type in SCALAR_TYPES:
            return x
        if value_type is np.ndarray:
            return self._convert_array(x)
        if isinstance(x, int | float | str):
            return str(x) if isinstance(x, str) else float(x)
        if isinstance(x, Mapping):
            return self._convert_struct(vars(x) if isinstance(x, Struct) else x)
        if isinstance(x, list | tuple | range):
            return self._convert_list(x)
        if isinstance(x, np.ndarray | np.generic | complex | ConnectionView):
            return self._convert_array(np.asarray(x))
        if isinstance(x, OneBasedView):
            return self._convert_array(x.to_cell())
        return np.empty((0, 0)) if x is None else self.fallback(x)

    def _convert_array(self, x: np.ndarray) -> Any:
        dtype_kind = x.dtype.kind
        if dtype_kind == "U" and x.ndim < 2:  # labels, and not the letters of a char matrix
            x = x.astype(object)
        elif dtype_kind == "O" and (scalars := _unpack_scalar_sequence(x)) is not None:
            x = scalars
        elif dtype_kind in "OV":
            x = map_elements(x, self)
        elif dtype_kind == "i" and x.dtype == np.intp and not self.keep_integers:
            x = x.astype(float)
        return simplify_array(x)

    def _convert_list(self, x: Any) -> Any:
        is_nested = all(isinstance(item, list) and len(item) == len(x[0]) for item in x)
        items = [item for row in x for item in row] if is_nested else x
        if len(items) and all(isinstance(k, int | float | complex | np.number) for k in items):
            return to_matlab_form(np.array(x))
        return create_cell(map(self, x))

    def _convert_struct(self, x: Mapping[str, Any]) -> dict[str, Any]:
        is_record = "best_epoch" in x
        convert = MatlabConverter(fallback=self.fallback) if is_record else self
        fields = {
            name: item if type(item) in SCALAR_TYPES else convert(item) for name, item in x.items()
        }
        for name in _find_index_fields(fields):
            if getattr(x[name], "dtype", None) == np.intp or _is_index_array(fields[name], 0):
                fields[name] = fields[name] + 1.0
        for name in MASK_FIELDS if is_record else ():
            if name in fields and np.asarray(fields[name]).dtype != object:
                fields[name] = create_cell([fields[name]])
        return fields


to_matlab_form = MatlabConverter()


def to_python_form(x: Any, name: str = "") -> Any:
    """Convert `x` from MATLAB's form. `name` is the field or property that holds it, if any."""
    if type(x) is dict:
        return _to_python_struct(x)
    if type(x) is float:
        return int(x) if name in INTEGER_FIELDS and x.is_integer() else x
    if type(x) is not np.ndarray:
        return x
    if x.dtype.kind == "U" and not x.size:
        return ""
    if x.dtype.kind == "T" and x.size == 1:
        return x.item()
    if x.dtype.names is not None:
        records = [dict(zip(x.dtype.names, row, strict=True)) for row in x.ravel().tolist()]
        return create_cell(map(_to_python_struct, records), x.shape)
    if is_scalar_sequence(x):
        return pack_scalar_sequence(x)
    if x.dtype == object:
        return map_elements(x, _convert_cell_item)
    return x


def is_scalar_sequence(x: Any) -> bool:
    """Return whether `x` is a non-empty cell of floats, which can be converted in one operation."""
    return (
        type(x) is np.ndarray
        and x.dtype == object
        and set(map(type, x.ravel().tolist())) == {float}
    )


def pack_scalar_sequence(x: np.ndarray) -> np.ndarray:
    """Convert a cell of floats to a cell of 1x1 arrays."""
    return np.fromiter(x.astype(float).reshape(-1, 1, 1), object, x.size).reshape(x.shape)


def _convert_cell_item(x: Any) -> Any:
    """Convert the cell element `x`. A scalar becomes a 1x1 array, as `is_cell` requires."""
    return np.array([[x]]) if type(x) in (float, bool) else to_python_form(x)


def _to_python_struct(x: dict[str, Any]) -> Struct:
    fields = {name: to_python_form(item, name) for name, item in x.items()}
    for name in _find_index_fields(fields):
        if _is_index_array(fields[name], 1):
            fields[name] = np.ravel(fields[name], "F").astype(np.intp) - 1
    if "xrows" in fields:
        fields |= {name: np.atleast_2d(fields[name]) for name in PER_ROW_FIELDS & fields.keys()}
    if "epoch" in fields and "perf" in fields:
        fields |= _convert_record_fields(fields)
    return Struct(fields)


def _convert_record_fields(tr: dict[str, Any]) -> dict[str, Any]:
    """Return the converted fields of the training record `tr`.

    Each series becomes a 1-D array, and a mask in a 1x1 cell becomes a matrix.
    """
    converted_fields: dict[str, Any] = {}
    series_names = list(tr)  # in toolbox 4 every field is a series
    if isinstance(tr.get("states"), np.ndarray):
        series_names = converted_fields["states"] = [str(name) for name in tr["states"].flat]
    for name in series_names:
        if isinstance(tr.get(name), float) or getattr(tr.get(name), "dtype", None) == np.float64:
            converted_fields[name] = np.ravel(tr[name])
    if "epoch" in converted_fields and _is_index_array(converted_fields["epoch"], 0):
        converted_fields["epoch"] = converted_fields["epoch"].astype(np.intp)
    for name in MASK_FIELDS:
        if isinstance(mask := tr.get(name), np.ndarray) and mask.dtype == object and mask.size == 1:
            converted_fields[name] = mask.item()
    return converted_fields
