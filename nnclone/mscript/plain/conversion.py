"""Conversions between script values and plain Python numbers, arrays, lists and `Struct`."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nnclone.storage.conversion import to_python_form

from ..semantics.values import (
    DOUBLE,
    EMPTY,
    Handle,
    MatlabObject,
    Value,
    as_array,
    create_cell_array,
    create_struct_array,
    drop_zero_imaginary,
    get_elements,
    is_cell,
    normalize_value,
)
from .data_frames import from_data_frame, to_data_frame
from .structs import Struct, StructArray

NUMBER_TYPES = frozenset({float, int, np.float64, np.int64})  # each is a script's real double
_TOOLBOX_FIELDS = ("best_epoch", "xrows")  # mark a training record, or processing settings


class Cell(list[Any]):
    """A row cell array. A plain list of numbers stands for a numeric array instead."""


def _is_numbers(items: Any) -> bool:
    if isinstance(items, list | tuple | range) and not isinstance(items, Cell | StructArray):
        return all(map(_is_numbers, items))
    return isinstance(items, int | float | complex | np.number | np.bool_)


def _wrap_callable(function: Callable[..., Any]) -> Handle:
    keywords = {"nargout"} & {*(getattr(function, "__kwdefaults__", None) or ())}

    def call(*arguments: Value, nargout: int = 1) -> Value:
        result = function(*map(from_script_value, arguments), **dict.fromkeys(keywords, nargout))
        if isinstance(result, tuple):
            return (
                tuple(map(to_script_value, result[:nargout]))
                if nargout > 1
                else to_script_value(result[0])
            )
        if nargout > 1:
            raise ValueError(f"The function returned one result; expected a tuple of {nargout}.")
        return None if result is None else to_script_value(result)

    call.function = function  # type: ignore[attr-defined]
    return Handle(call, getattr(function, "__name__", "function"))


def _convert_array(x: np.ndarray) -> Value:
    if x.dtype == object:
        return create_cell_array(map(to_script_value, x.ravel(order="F")), np.atleast_2d(x).shape)
    # NumPy keeps a complex dtype where MATLAB's arithmetic gives a real array.
    return normalize_value(x.astype(float) if x.dtype == np.int64 else drop_zero_imaginary(x))


def _convert_structs(x: StructArray) -> Value:
    if not (names := x.list_fields()) and not x:
        return EMPTY
    records = [to_script_value(x[k]) for k in range(len(x))]
    shape = (len(x), 1) if x.is_column else (min(len(x), 1), len(x))
    return normalize_value(create_struct_array(records, shape, names))


def to_script_value(x: Any) -> Value:
    """Return the script's value for `x`. A 1-D array is a row, and an int is a double."""
    if type(x) in (float, str, bool) or isinstance(x, MatlabObject):
        return x
    if type(x) in NUMBER_TYPES:
        return float(x)
    if type(x) is np.ndarray and x.dtype is DOUBLE:
        return normalize_value(x)
    if x is None:
        return EMPTY
    if isinstance(x, np.ndarray | np.generic):
        return _convert_array(np.asarray(x)) if not isinstance(x, str) else str(x)
    if isinstance(x, int | complex):
        return normalize_value(x if x.imag else x.real)
    if isinstance(x, StructArray):
        return _convert_structs(x)
    if isinstance(x, list | tuple | range):
        if _is_numbers(x):
            return _convert_array(np.array(x)) if len(x) else EMPTY
        return create_cell_array(map(_convert_item, x), None if x else (0, 0))
    if isinstance(x, Mapping) and not any(name in x for name in _TOOLBOX_FIELDS):
        return {name: _convert_item(x[name]) for name in x}  # a field may be named ``items``
    if hasattr(x, "iloc"):
        return from_data_frame(x)
    if hasattr(x, "builtin_name"):
        from ..semantics.registry import get_builtin

        return get_builtin(x.builtin_name)
    if callable(x) and not hasattr(x, "trainParam"):
        return _wrap_callable(x)
    from ..library.toolbox.conversion import from_python

    return from_python(x)


def is_script_struct(x: Any) -> bool:
    """Return whether `x` is a `Struct` whose fields are converted independently of each other."""
    return type(x) is Struct and not any(name in vars(x) for name in _TOOLBOX_FIELDS)


def _convert_item(x: Any) -> Value:
    return to_script_value(Cell(x) if type(x) is list else x)


def from_script_value(x: Value) -> Any:
    """Return a copy of `x` in which 1x1 is a number, a row is 1-D and a row cell is a list."""
    if type(x) is float:
        return x
    if type(x) is dict:
        if not any(name in x for name in _TOOLBOX_FIELDS):
            return Struct({name: from_script_value(item) for name, item in x.items()})
        from ..library.toolbox.conversion import unwrap_networks

        return to_python_form(unwrap_networks(x))
    if isinstance(x, Handle):
        return getattr(x.call, "function", None) or _unwrap_handle(x)
    if isinstance(x, MatlabObject):
        if x.class_name == "table":
            return to_data_frame(x)
        return x.to_python() if x.class_name == "network" else x
    if type(x) is not np.ndarray:
        return x
    is_row = x.ndim == 2 and len(x) == 1
    if is_cell(x):
        items = list(map(from_script_value, get_elements(x)))
        return Cell(items) if is_row else np.fromiter(items, object).reshape(x.shape, order="F")
    if x.dtype.names and x.ndim == 2 and min(x.shape) == 1:
        return StructArray(map(from_script_value, get_elements(x)), is_column=not is_row)
    if x.dtype.kind not in "biufc":
        return "" if x.dtype.kind == "U" and is_row else x
    return x[0, 0] if x.shape == (1, 1) else (x[0] if is_row else x).copy(order="K")


def _unwrap_handle(handle: Handle) -> Callable[..., Any]:
    return lambda *arguments: from_script_value(handle(*map(to_script_value, arguments)))


def simplify(x: Any) -> Any:
    """Return `x` in the result form of `nnclone.matlab`: 1x1 is a number, and a row is 1-D."""
    return from_script_value(_convert_item(x))


def to_toolbox(x: Any) -> Any:
    """Return `x` as the toolbox takes it: a list of matrices becomes a cell of 2-D arrays."""
    from ..library.toolbox.conversion import to_argument

    return to_argument(to_script_value(x))


def cell_array(items: Any) -> np.ndarray:
    """Return a list as a 1xN array of objects: ``cell_array([a, b])`` is ``{a, b}``.

    Numeric items become 2-D arrays, as the toolbox expects of a sequence.
    """
    cell = as_array(_convert_item(items))
    converted = (
        as_array(x)
        if type(x) in (float, bool, np.ndarray) and not is_cell(x)
        else from_script_value(x)
        for x in get_elements(cell)
    )
    return np.fromiter(converted, object).reshape(cell.shape, order="F")


def cell_matrix(rows: list[list[Any]]) -> np.ndarray:
    """Return `rows`, a list of rows of items, as a 2-D object array like ``{a, b; c, d}``."""
    return np.vstack([cell_array(row) for row in rows])
