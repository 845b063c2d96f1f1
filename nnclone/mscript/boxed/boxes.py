"""Unboxing of the variables, comma-separated lists and subscripts of literal Python code."""

import keyword
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from ..errors import MatlabError
from ..semantics import operators
from ..semantics.indexing import get_extents
from ..semantics.values import DOUBLE, EMPTY, Value, create_cell_array, normalize_value
from ..semantics.warnings import warn

RESERVED_ATTRIBUTES = {"T", "at"}


class Box:
    """A container of one value; `array.Array` adds MATLAB's operators."""

    __slots__ = ("_value", "_pending")
    _value: Value
    _pending: Any  # the error message of an unset variable, or the state of a subclass


class CommaSeparatedList:
    """The values of ``c{:}`` or ``s.name``, which expand to several arguments."""

    __slots__ = ("_values",)

    def __init__(self, values: Sequence[Value]) -> None:
        self._values = values


class End:
    """``end`` in a subscript, plus or minus a number."""

    __slots__ = ("offset",)

    def __init__(self, offset: float = 0.0) -> None:
        self.offset = offset

    def __add__(self, other: Any) -> End:
        return End(operators.plus(self.offset, unbox_value(other)))

    def __sub__(self, other: Any) -> End:
        return End(operators.minus(self.offset, unbox_value(other)))


class _IndexCache(dict[float, int]):
    """A cache from one-based to NumPy indices. Only positive integers are valid keys."""

    def __missing__(self, key: Any) -> int:
        if type(key) not in (float, int) or not 1 <= key < 2**62 or key % 1:
            raise KeyError(key)
        if key < 2**16:
            self[key] = int(key) - 1
        return int(key) - 1


NON_INTEGER_INDEX = "MATLAB:colon:nonIntegerIndex"
INDEX_CACHE = _IndexCache()
end = End()


def to_attribute_name(field: str) -> str:
    """Return the Python attribute for `field`; a keyword or reserved name gains an underscore."""
    stem = field.rstrip("_")
    return f"{field}_" if stem in RESERVED_ATTRIBUTES or keyword.iskeyword(stem) else field


@cache
def to_field_name(attribute: str) -> str:
    is_escaped = attribute[-1] == "_" and to_attribute_name(attribute) != attribute
    return attribute[:-1] if is_escaped else attribute


def unbox_value(x: Any) -> Value:
    """Return the MATLAB value of `x`. A Python list becomes a matrix or a cell array of text."""
    if type(x) is float:
        return x
    if isinstance(x, Box):
        return x._value
    if type(x) is int:
        return float(x)
    if type(x) is list:
        if x and isinstance(x[0], str):
            return create_cell_array(x)
        return normalize_value(np.array(x, DOUBLE)) if x else EMPTY
    if type(x) is CommaSeparatedList:
        if len(x._values) == 1:
            return x._values[0]
        raise MatlabError(f"One value is needed here, but there are {len(x._values)}.")
    return normalize_value(x)


def unbox_arguments(arguments: Iterable[Any]) -> list[Value]:
    values = []
    for x in arguments:
        if isinstance(x, Box):
            values.append(x._value)
        elif type(x) is float or type(x) is int:
            values.append(x * 1.0)
        elif type(x) is CommaSeparatedList:
            values.extend(x._values)
        else:
            values.append(unbox_value(x))
    return values


def is_colon(key: Any) -> bool:
    return type(key) is slice and key.start is None and key.stop is None and key.step is None


def resolve_bound(x: Any, extent: int) -> Value:
    return operators.plus(float(extent), x.offset) if type(x) is End else unbox_value(x)


def _resolve_limits(key: slice, extent: int) -> tuple[Value, Value, Value]:
    first = 1.0 if key.start is None else resolve_bound(key.start, extent)
    last = float(extent) if key.stop is None else resolve_bound(key.stop, extent)
    return first, 1.0 if key.step is None else unbox_value(key.step), last


def _resolve_range(key: slice, extent: int) -> Value:
    first, step, last = _resolve_limits(key, extent)
    if type(first) is float is type(last) and step == 1 and first.is_integer() and abs(last) < 1e15:
        count = operators.count_range_elements(first, 1.0, last)
        return range(int(first), int(first + count))
    positions = operators.colon(first, step, last)
    if type(first) is float and first % 1 and first >= 1:  # as in x(0.8*n + 1:end)
        warn(
            "Integer operands are required for colon operator when used as index.",
            NON_INTEGER_INDEX,
        )
        return normalize_value(np.floor(np.add(positions, 0.5)))
    return positions


def resolve_subscripts(key: Any, shape: Callable[[], tuple[int, ...]]) -> list[Value]:
    """Convert the Python subscript `key` to MATLAB subscripts, evaluating ranges and ``end``."""
    keys = key if type(key) is tuple else (key,)
    subscripts: list[Value] = []
    for k in keys:
        kind = type(k)
        if kind is float or kind is int:
            subscripts.append(float(k))
        elif is_colon(k):
            subscripts.append(":")
        elif kind is slice or kind is End:
            extent = get_extents(shape(), max(len(keys), len(subscripts) + 1))[len(subscripts)]
            subscripts.append(
                _resolve_range(k, extent) if kind is slice else resolve_bound(k, extent)
            )
        else:
            subscripts += unbox_arguments([k])
    return subscripts


def resolve_arguments(key: Any, shape: tuple[int, ...]) -> list[Value]:
    """Convert the Python subscript `key` to the arguments of a method of an object of `shape`."""
    keys = key if type(key) is tuple else (key,)
    arguments: list[Value] = []
    for k in keys:
        if type(k) is not slice and type(k) is not End:
            arguments += unbox_arguments((k,))
        elif is_colon(k):
            arguments.append(":")
        else:
            extent = get_extents(shape, max(len(keys), len(arguments) + 1))[len(arguments)]
            arguments.append(
                operators.colon(*_resolve_limits(k, extent))
                if isinstance(k, slice)
                else resolve_bound(k, extent)
            )
    return arguments
