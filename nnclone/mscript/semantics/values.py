"""MATLAB's values as plain Python and NumPy objects.

==================  ==========================================================================
double, logical     `float` and `bool` when 1x1, else an array
other numbers       an array of that dtype, even when 1x1; so is a complex double
char                `str` for a row and for ``''``, else an array of dtype `CHAR`
string              an array of dtype `STRING`
cell                an array of dtype object
struct              `dict` when 1x1, else a structured array with an object field for each field
handles, objects    a `MatlabObject`; several make an array of dtype `OBJECTS`
==================  ==========================================================================

Arrays have two or more dimensions. Values are shared freely, so nothing here changes one in place.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy import ndarray  # np.ndarray is slow to look up, as NumPy has a module __getattr__
from numpy.typing import DTypeLike, NDArray

from nnclone.core.arrays import DOUBLE as DOUBLE

from ..errors import MatlabError

Value = Any
AnyArray = NDArray[Any]
Step = tuple[str, Any]  # (".", name), ("()", subscripts) or ("{}", subscripts)

CHAR = np.dtype("U1")
STRING = np.dtypes.StringDType()
OBJECTS = np.dtype([("@", object)])
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES: dict[str, np.dtype] = {
    "double": DOUBLE,
    "single": np.dtype("f4"),
    "logical": np.dtype(bool),
    "char": CHAR,
}
DTYPES |= {name: np.dtype(name) for name in INTEGERS}
_CLASS_NAMES = {dtype: name for name, dtype in DTYPES.items()}
_CLASS_NAMES |= {np.dtype("c16"): "double", np.dtype("c8"): "single", np.dtype(object): "cell"}
_INTEGER_LIMITS = {np.dtype(name): (np.iinfo(name).min, np.iinfo(name).max) for name in INTEGERS}
MAX_ELEMENTS = 2**30

EMPTY = np.empty((0, 0))
EMPTY.flags.writeable = False


class MatlabObject:
    """A value that is not an array: a function handle, a network, a table, a graphics handle.

    Methods accept and return unboxed values. A lone colon arrives as the subscript ``':'``.
    """

    class_name = "object"
    shape: tuple[int, ...] = (1, 1)
    method_names: tuple[str, ...] = ()  # library functions that ``x.name(...)`` calls on x

    def get_field_names(self) -> list[str]:
        return []

    def get_field(self, name: str) -> Value:
        raise MatlabError(f"A {self.class_name} has no property {name!r}.")

    def with_field(self, name: str, value: Value) -> MatlabObject:
        """Return a copy with the field `name` set to `value`; a handle object returns itself."""
        raise MatlabError(f"The property {name!r} of a {self.class_name} cannot be set.")

    def index_parentheses(self, arguments: Sequence[Value], nargout: int) -> Value:
        """Return ``x(arguments)``, as a tuple if there are several results.

        Return NotImplemented to be indexed as a 1x1 array.
        """
        return NotImplemented

    def index_braces(self, arguments: Sequence[Value]) -> Value:
        raise MatlabError(f"A {self.class_name} cannot be indexed with braces.")

    def assign_path(self, path: Sequence[Step], value: Value) -> Value:
        """Return the object after ``x<path> = value``. NotImplemented selects `with_field`."""
        return NotImplemented

    def try_assign(self, path: Sequence[Step], value: Value, is_owned: bool) -> Value:
        """Return the object after a frequent ``x<path> = value``, or None to select `assign_path`.

        If `is_owned`, no other variable refers to this object, so it may change in place.
        """
        return None

    def find_method(self, name: str) -> Callable[..., Value] | None:
        """Return this object's overload of the builtin or operator `name`, which takes
        `nargout`."""
        return None

    def bind_method(self, name: str) -> Callable[..., Value] | None:
        """Return the callable for ``x.name(...)``, where `name` is not in `method_names`."""
        return None

    def describe(self) -> str:
        """Return the output of ``disp``, without the final newline."""
        return f"  {self.class_name}"

    def __deepcopy__(self, memo: dict[int, Any]) -> MatlabObject:
        return self  # an assignment makes a changed copy, unless the object is a handle

    def to_python(self) -> Any:
        """Return the value that a Python caller receives for this object."""
        return self


class Handle(MatlabObject):
    """A function handle. Call it with plain values: ``f(x)``, or ``a, b = f(x, nargout=2)``.

    With ``nargout=0`` it returns None or one value. `text` is ``sin`` or ``@(x)x+1``.
    """

    class_name = "function_handle"
    definition: Any = None  # what it calls, where the native backend may compile that
    captures: Mapping[str, Any] = MappingProxyType({})  # of an anonymous function, boxed

    def __init__(self, call: Callable[..., Value], text: str, input_count: int = -1) -> None:
        self.call, self.text, self.input_count = call, text, input_count

    def __call__(self, *arguments: Value, nargout: int = 1) -> Value:
        return self.call(*arguments, nargout=nargout)

    def index_parentheses(self, arguments: Sequence[Value], nargout: int) -> Value:
        return self.call(*arguments, nargout=nargout)

    def describe(self) -> str:
        return f"    @{self.text.removeprefix('@')}"


def normalize_value(x: Any) -> Value:
    """Return the canonical form of `x`: a 1x1 double is a float, a 1-D array is a row, and so on.

    An array keeps its dtype, so convert indices and counts to float first.
    """
    kind = type(x)
    if kind is ndarray:
        if x.ndim != 2:
            shape = x.shape if x.ndim > 2 else (1, x.size)
            while len(shape) > 2 and shape[-1] == 1:
                shape = shape[:-1]
            x = x.reshape(shape)
        if x.dtype is DOUBLE:
            return x.item() if x.size == 1 else x
        return _normalize_array(x)
    if kind is float or kind is bool or kind is str or kind is dict or isinstance(x, MatlabObject):
        return x
    if isinstance(x, int | float):
        return float(x)
    if isinstance(x, str):
        return str(x)
    if isinstance(x, np.generic | complex | np.ndarray):
        return normalize_value(np.asarray(x))
    if isinstance(x, Mapping):
        return create_struct(x)
    if x is None:
        raise MatlabError("A value is missing: an argument was not given, or an output not set.")
    raise TypeError(f"A {kind.__name__} is not a value that a script can hold.")


def create_struct(fields: Mapping[str, Any]) -> dict[str, Value]:
    """Return a 1x1 struct of the normalized `fields`. `normalize_value` leaves a dict unchanged."""
    return {name: normalize_value(fields[name]) for name in fields}


def _normalize_array(x: AnyArray) -> Value:
    kind = x.dtype.kind
    if kind == "U":
        if x.dtype.itemsize > 4:
            return x.astype(STRING)
        if x.shape == (0, 0) or (x.shape == (1, x.size) and x.size):
            return _decode_characters(x)
    elif not x.dtype.isnative:
        return normalize_value(x.astype(x.dtype.newbyteorder("=")))
    elif x.size == 1:
        if kind == "b" or x.dtype == DOUBLE:
            return x.item()
        if kind == "V":
            return get_elements(x)[0]
    return x


def _decode_characters(characters: AnyArray) -> str:
    return characters.tobytes().decode("utf-32-le", "surrogatepass")


def as_array(x: Value) -> AnyArray:
    """Return `x` as an array of its class with two or more dimensions; `normalize_value` inverts
    this."""
    kind = type(x)
    if kind is ndarray:
        return x
    if kind is str:
        codes = np.frombuffer(x.encode("utf-32-le", "surrogatepass"), np.uint32)
        return codes.view(CHAR).reshape(min(len(x), 1), len(x))
    if kind is dict:
        return create_struct_array([x], (1, 1))
    if isinstance(x, MatlabObject):
        return create_object_array([x], (1, 1))
    return np.array(x, DOUBLE if kind is int else None, ndmin=2)


def to_numeric(x: Value, name: str = "The value") -> AnyArray:
    """Return `x` as a numeric array: char and logical become double, other classes are kept."""
    array = as_array(x)
    kind = array.dtype.kind
    if kind in "fciu":
        return array
    if kind == "b":
        return array.astype(DOUBLE)
    if kind == "U":
        return array.view(np.uint32).astype(DOUBLE)
    hint = " Use braces, c{i}, or cell2mat to get at its contents." if kind == "O" else ""
    raise TypeError(f"{name} is a {describe_value(x)}; expected numbers.{hint}")


def to_doubles(x: Value, name: str = "The value") -> AnyArray:
    """Return `x` as a float64 or complex128 array."""
    array = to_numeric(x, name)
    return array.astype(complex if array.dtype.kind == "c" else DOUBLE, copy=False)


def cast(x: AnyArray, dtype: DTypeLike) -> AnyArray:
    """Convert `x` to `dtype` by MATLAB's rules: integers round half away from zero and saturate."""
    target = np.dtype(dtype)
    if x.dtype == target:
        return x
    x = to_numeric(x)
    if x.dtype.kind == "c":
        if target.kind not in "fc":
            raise TypeError(f"Complex numbers cannot be converted to {_CLASS_NAMES[target]}.")
        return x.astype(np.result_type(target, np.complex64))
    if target.kind == "U":
        return cast(x, np.uint32).clip(0, 0x10FFFF).view(CHAR)
    if target.kind == "b" and np.isnan(x).any():
        raise MatlabError("NaN cannot be converted to logical.", "MATLAB:nologicalnan")
    if target.kind not in "iu":
        return x.astype(target)
    min_value, max_value = _INTEGER_LIMITS[target]
    if x.size == 1 and min_value <= (number := x.item()) <= max_value and number == int(number):
        return x.astype(target)
    if x.dtype.kind == "f":
        x = np.nan_to_num(x.astype(np.result_type(x, DOUBLE)))
        truncated = np.trunc(x)
        x = truncated + np.trunc(2 * (x - truncated))
    is_below, is_above = x <= min_value, x >= max_value
    result = np.where(is_below | is_above, 0, x).astype(target)
    result[is_below], result[is_above] = min_value, max_value
    return result


def drop_zero_imaginary(x: AnyArray) -> AnyArray:
    """Return the real part of `x` if its imaginary part is all zero, as MATLAB does."""
    return x.real.copy() if x.dtype.kind == "c" and not x.imag.any() else x


def to_scalar(x: Value, name: str = "The value") -> float:
    if type(x) is float:
        return x
    array = to_numeric(x, name)
    if array.size != 1:
        raise ValueError(f"{name} is a {describe_value(x)}; expected one number.")
    return float(array.item().real)


def to_integer(x: Value, name: str = "The value") -> int:
    number = to_scalar(x, name)
    if not number.is_integer():
        raise ValueError(f"{name} is {number:g}; expected a whole number.")
    return int(number)


def validate_shape(shape: Sequence[int]) -> tuple[int, ...]:
    if math.prod(shape) > MAX_ELEMENTS:
        size = "x".join(f"{float(n):.12g}" for n in shape)
        raise MemoryError(f"A {size} array is too large: the limit is {MAX_ELEMENTS:,} elements.")
    return tuple(shape)


def get_shape(x: Value) -> tuple[int, ...]:
    if type(x) is str:
        return (1, len(x)) if x else (0, 0)
    return getattr(x, "shape", (1, 1))


def get_class(x: Value) -> str:
    if isinstance(x, MatlabObject):
        return x.class_name
    if type(x) is not ndarray:
        return {bool: "logical", str: "char", dict: "struct"}.get(type(x), "double")
    if x.dtype == OBJECTS:
        return get_class(x["@"].flat[0]) if x.size else MatlabObject.class_name
    return {"V": "struct", "T": "string"}.get(x.dtype.kind) or _CLASS_NAMES[x.dtype]


def format_size(x: Value) -> str:
    """Return the size of `x` as text, such as ``3x20``."""
    return "x".join(map(str, get_shape(x)))


def describe_value(x: Value) -> str:
    """Return the size and class of `x`, such as ``3x20 double``."""
    return f"{format_size(x)} {get_class(x)}"


def is_cell(x: Value) -> bool:
    return type(x) is ndarray and x.dtype.kind == "O"


def is_string(x: Value) -> bool:
    return type(x) is ndarray and x.dtype.kind == "T"


def is_text(x: Value) -> bool:
    """Return whether `x` is a char row or a 1x1 string."""
    if type(x) is not ndarray:
        return type(x) is str
    return (x.dtype.kind == "T" and x.size == 1) or (x.dtype.kind == "U" and x.size == 0)


def to_text(x: Value, name: str = "The value") -> str:
    if not is_text(x):
        raise TypeError(f"{name} is a {describe_value(x)}; expected text.")
    return x if type(x) is str else x.item() if x.size else ""


def to_texts(x: Value, name: str = "The value") -> list[str]:
    """Return the rows of a char array, or the elements of a string array or a cell of text."""
    if is_cell(x) or is_string(x):
        return [to_text(item, name) for item in get_elements(x)]
    if get_class(x) == "char" and not is_text(x):
        return [_decode_characters(row) for row in x]
    return [to_text(x, name)]


def create_char_matrix(rows: Sequence[str]) -> Value:
    """Return `rows` as a char matrix, padded with blanks to equal length."""
    width = max(map(len, rows), default=0)
    return normalize_value(
        as_array("".join(row.ljust(width) for row in rows)).reshape(len(rows), width)
    )


def create_string_array(texts: Sequence[str], shape: Sequence[int] = (1, -1)) -> AnyArray:
    return np.array(texts, STRING).reshape(shape, order="F")


class _TrackedArray(np.ndarray):
    """An array of a garbage-collected type, whose deeply nested deallocation CPython defers."""


def guard_deallocation(x: Value) -> Value:
    """Return `x` in the form in which a container stores it.

    NumPy frees nested object arrays recursively, so a few thousand levels overflow the C stack.
    """
    if type(x) is not ndarray or x.dtype.kind not in "OV" or type(x.base) is _TrackedArray:
        return x
    # NumPy skips one intermediate view when it sets `base`, so there are two.
    return x.view(_TrackedArray).view(_TrackedArray).view(np.ndarray)


def create_cell_array(items: Iterable[Any], shape: Sequence[int] | None = None) -> AnyArray:
    """Return a cell array of `items` in column-major order, as a row if `shape` is omitted."""
    flat = np.fromiter(map(guard_deallocation, map(normalize_value, items)), object)
    return flat.reshape((1, flat.size) if shape is None else shape, order="F")


def create_object_array(items: Sequence[MatlabObject], shape: Sequence[int]) -> AnyArray:
    array = np.empty(shape, OBJECTS)
    array["@"] = create_cell_array(items, shape)
    return array


def create_struct_array(
    records: Sequence[Mapping[str, Value]], shape: Sequence[int], fields: Iterable[str] = ()
) -> AnyArray:
    """Return a struct array of `records` in column-major order. Without records, pass `fields`."""
    names = list(fields or (records[0] if records else ()))
    array = np.empty(shape, [(name, object) for name in names])
    for name in names:
        array[name] = create_cell_array((record[name] for record in records), shape)
    return array


def get_field_names(x: Value) -> list[str]:
    if isinstance(x, MatlabObject):
        return x.get_field_names()
    if get_class(x) != "struct":
        raise TypeError(f"A {describe_value(x)} has no fields; expected a struct.")
    return list(x if type(x) is dict else x.dtype.names)


def get_elements(x: Value) -> list[Value]:
    """Return the cell contents or the 1x1 elements of `x`, in column-major order."""
    if type(x) is not ndarray:
        return list(x) if type(x) is str else [x]
    flat = x.ravel(order="F")
    if x.dtype == OBJECTS:
        return flat["@"].tolist()
    if x.dtype.names is not None:
        return [dict(zip(x.dtype.names, record, strict=True)) for record in flat.tolist()]
    if x.dtype.kind in "Ob" or x.dtype == DOUBLE:
        return flat.tolist()
    return [normalize_value(drop_zero_imaginary(flat[k : k + 1])) for k in range(flat.size)]


def create_padding(shape: Sequence[int], dtype: DTypeLike) -> AnyArray:
    """Return an array of `shape` filled with zeros, or with ``[]`` for cells and struct fields."""
    array = np.zeros(validate_shape(shape), dtype, order="F")
    if array.dtype.kind == "O":
        array.fill(EMPTY)
    for name in array.dtype.names or ():
        array[name].fill(EMPTY)
    return array


def is_true(x: Value) -> bool:
    """Return the value of `x` as a condition: non-empty, with no zero element."""
    if type(x) is bool or (type(x) is float and not math.isnan(x)):
        return bool(x)
    array = cast(to_numeric(x, "The condition").real, bool)
    return bool(array.size and array.all())


def to_python(x: Value) -> Any:
    """Convert `x` for a Python caller, unwrapping objects such as networks at any depth."""
    if isinstance(x, MatlabObject):
        return x.to_python()
    if type(x) is dict:
        return {name: to_python(item) for name, item in x.items()}
    if type(x) is ndarray and x.dtype.kind in "OV":
        flat = np.fromiter(map(to_python, get_elements(x)), object)
        return flat.reshape(x.shape, order="F")
    return x.copy(order="K") if type(x) is ndarray else x
