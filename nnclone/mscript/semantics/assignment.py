"""Assignment and deletion through any path of subscripts and fields."""

import math
from collections.abc import Sequence
from sys import getrefcount

import numpy as np

from ..errors import MatlabError
from .concatenation import match_fields
from .copy_on_write import UNIQUE_REFCOUNT, grow_array, owns_memory
from .indexing import (
    ALL,
    Subscript,
    create_block_key,
    create_linear_key,
    create_range_error,
    create_slice_key,
    get_extents,
    materialize_subscript,
    select,
)
from .operators import to_strings
from .values import (
    DOUBLE,
    OBJECTS,
    AnyArray,
    MatlabObject,
    Step,
    Value,
    as_array,
    cast,
    create_cell_array,
    create_object_array,
    create_padding,
    describe_value,
    drop_zero_imaginary,
    format_size,
    get_elements,
    get_shape,
    guard_deallocation,
    is_cell,
    normalize_value,
    to_numeric,
)

UNSET = np.empty((0, 0))  # a variable or field that the assignment creates
DELETION_SENTINEL = np.empty((0, 0))  # the value in ``x(i) = []``


def assign_path(x: Value, path: Sequence[Step], value: Value, is_owned: bool = False) -> Value:
    """Return `x` after ``x<path> = value``. Modify `x` in place only if `is_owned` is true."""
    if not path:
        return guard_deallocation(value)
    if isinstance(x, MatlabObject):
        if (result := x.try_assign(path, value, is_owned)) is not None:
            return result
        steps = [
            (kind, key if kind == "." else tuple(map(materialize_subscript, key)))
            for kind, key in path
        ]
        return normalize_value(_assign_object(x, steps, value))
    (kind, key), remaining_path = path[0], path[1:]
    is_owned = is_owned and (type(x) is not np.ndarray or owns_memory(x))
    if kind == ".":
        return _assign_field(x, key, remaining_path, value, is_owned)
    if not key:
        raise MatlabError("An assignment needs at least one subscript in its brackets.")
    if kind == "{}":
        return _assign_content(x, key, remaining_path, value, is_owned)
    if remaining_path:
        return _assign_struct_element(x, key, remaining_path, value, is_owned)
    if value is DELETION_SENTINEL:
        return normalize_value(drop_zero_imaginary(_delete_elements(as_array(x), key)))
    array, new = _unify_classes(as_array(x), value)
    is_owned = is_owned and array is x
    return normalize_value(drop_zero_imaginary(_store_elements(array, key, new, is_owned)))


def _assign_object(x: MatlabObject, path: Sequence[Step], value: Value) -> Value:
    if (result := x.assign_path(path, value)) is not NotImplemented:
        return result
    kind, name = path[0]
    if kind != ".":
        return assign_path(as_array(x), path, value)
    return x.with_field(
        name, assign_path(x.get_field(name), path[1:], value) if path[1:] else value
    )


def _is_empty_matrix(x: Value) -> bool:
    return 0 in get_shape(x) and as_array(x).dtype.kind not in "OV"


def _assign_field(
    x: Value, name: str, remaining_path: Sequence[Step], value: Value, is_owned: bool
) -> Value:
    if type(x) is dict:
        record = x if is_owned else dict(x)
    elif _is_empty_matrix(x) or (is_cell(x) and not x.size):
        record = {}
    elif as_array(x).dtype.kind == "V":
        raise MatlabError(
            f"This is a {describe_value(x)}: say whose {name!r} is set, as in s(1).{name}."
        )
    else:
        raise MatlabError(f"A {describe_value(x)} has no fields, so '.{name}' cannot be set.")
    is_unshared = name in record and getrefcount(record[name]) == UNIQUE_REFCOUNT
    record[name] = assign_path(record.get(name, UNSET), remaining_path, value, is_unshared)
    return record


def _find_element_index(x: AnyArray, key: Sequence[Value]) -> tuple[int, ...] | None:
    """Return the index of the single element that `key` selects, or None if it is out of bounds."""
    if (block := create_slice_key(x, key)) and all(type(k) is float for k in key):
        return tuple([part.start for part in block])
    sizes = get_extents(x.shape, len(key))
    subscripts = list(map(Subscript, key, sizes, strict=False))
    if (count := math.prod(s.count for s in subscripts)) != 1:
        raise MatlabError(f"The left side names {count} elements, where one is needed.")
    if any(s.max_index > size for s, size in zip(subscripts, sizes, strict=True)):
        return None
    position = np.ravel_multi_index([s.max_index - 1 for s in subscripts], sizes, order="F")
    return np.unravel_index(position, x.shape, order="F")  # type: ignore[return-value]


def _assign_content(
    x: Value, key: Sequence[Value], remaining_path: Sequence[Step], value: Value, is_owned: bool
) -> Value:
    if not is_cell(x):
        if as_array(x).dtype.kind == "T":
            return assign_path(
                x, [("()", key)], assign_path(select(x, key).item(), remaining_path, value)
            )
        if not _is_empty_matrix(x):
            raise MatlabError(f"Braces assign into a cell, but this is a {describe_value(x)}.")
        x = create_cell_array([], (0, 0))
    index = _find_element_index(x, key)
    if index is None:
        return _store_elements(
            x, key, create_cell_array([assign_path(UNSET, remaining_path, value)]), is_owned
        )
    x = x if is_owned else x.copy(order="K")
    is_unshared = getrefcount(x[index]) == UNIQUE_REFCOUNT
    x[index] = assign_path(x[index], remaining_path, value, is_unshared)
    return x


def _assign_struct_element(
    x: Value, key: Sequence[Value], remaining_path: Sequence[Step], value: Value, is_owned: bool
) -> Value:
    """Return `x` after ``x(key).name = value``, which may add the field, the element or both."""
    array = np.empty((0, 0), []) if _is_empty_matrix(x) else as_array(x)
    kind, name = remaining_path[0]
    if array.dtype == OBJECTS or is_cell(array):
        return assign_path(
            array, [("()", key)], assign_path(select(array, key), remaining_path, value)
        )
    if array.dtype.names is None or kind != ".":
        raise MatlabError(f"An element of a {describe_value(x)} has no parts to assign to.")
    index = _find_element_index(array, key)
    if name not in array.dtype.names:
        extended = create_padding(
            array.shape, [(field, object) for field in (*array.dtype.names, name)]
        )
        for field in array.dtype.names:
            extended[field] = array[field]
        array = extended
    elif not is_owned:
        array = array.copy(order="K")
    if index is None:
        new = create_padding((1, 1), array.dtype)
        new[name][0, 0] = assign_path(UNSET, remaining_path[1:], value)
        return normalize_value(_store_elements(array, key, new, True))
    column = array[name]
    is_unshared = getrefcount(column[index]) == UNIQUE_REFCOUNT
    column[index] = assign_path(column[index], remaining_path[1:], value, is_unshared)
    return normalize_value(array)


def _unify_classes(x: AnyArray, value: Value) -> tuple[AnyArray, AnyArray]:
    new = as_array(value)
    if x.dtype == new.dtype and x is not UNSET:
        return x, new
    if x is UNSET or (_is_empty_matrix(x) and new.dtype.kind in "OVT"):
        return np.empty((0, 0), new.dtype), new
    kinds = x.dtype.kind, new.dtype.kind
    if kinds[0] == "O":
        return x, create_cell_array([value])
    if "T" in kinds:
        return to_strings(normalize_value(x)), to_strings(value)
    if kinds[1] == "O":
        raise TypeError(
            f"A cell cannot be stored in a {describe_value(x)}. Take its contents with braces."
        )
    if new.dtype == OBJECTS and x.dtype == DOUBLE and not x.any():  # h = zeros(1, n); h(1) = plot()
        return create_object_array([MatlabObject()] * x.size, x.shape), new
    if "V" in kinds:
        return x, match_fields(new, x)
    if kinds[0] == "c":
        return x, to_numeric(new).astype(x.dtype)
    new = cast(new, x.dtype)  # unlike concatenation, assignment keeps an array in its class
    return (x.astype(new.dtype) if kinds[1] == "c" else x), new


def _create_size_error(left: str, new: AnyArray) -> MatlabError:
    message = f"Unable to assign: the left side is {left} and the right side is {format_size(new)}."
    return MatlabError(message, "MATLAB:subsassigndimmismatch")


def _make_writable(x: AnyArray, shape: tuple[int, ...], is_owned: bool) -> AnyArray:
    x = x if is_owned else x.copy(order="K")
    return x if shape == x.shape else grow_array(x, shape)


def _store_elements(x: AnyArray, key: Sequence[Value], new: AnyArray, is_owned: bool) -> AnyArray:
    if is_owned and (block := create_slice_key(x, key)) and (part := x[block]).shape == new.shape:
        part[...] = new
        return x
    if len(key) == 1:
        return _store_linear(x, Subscript(key[0], x.size), new, is_owned)
    sizes = get_extents(x.shape, len(key))
    subscripts = list(map(Subscript, key, sizes, strict=False))
    if not any(x.shape):
        subscripts = _infer_colon_extents(key, subscripts, new)
    counts = [s.count for s in subscripts]
    if new.size != 1 and [n for n in counts if n != 1] != [n for n in new.shape if n != 1]:
        if new.size == 0 == math.prod(counts):
            return x
        raise _create_size_error("x".join(map(str, counts)), new)
    required_shape = tuple(
        [max(s.max_index, size) for s, size in zip(subscripts, sizes, strict=True)]
    )
    if len(key) < x.ndim:
        if required_shape != sizes:
            raise MatlabError(
                f"A {format_size(x)} array cannot grow through {len(key)} subscripts."
            )
        reshaped = _store_elements(x.reshape(sizes, order="F"), key, new, is_owned)
        return reshaped.reshape(x.shape, order="F")
    x = _make_writable(x, x.shape if required_shape == sizes else required_shape, is_owned)
    target = x if x.ndim == len(key) else x[(..., *[None] * (len(key) - x.ndim))]
    target[create_block_key(subscripts)] = new.reshape(() if new.size == 1 else counts, order="F")
    return x


def _infer_colon_extents(
    key: Sequence[Value], subscripts: list[Subscript], new: AnyArray
) -> list[Subscript]:
    """Return `subscripts` with the extent of each colon taken from the right-hand side `new`.

    This implements ``x = []; x(:, 1) = v``.
    """
    vector_axes = [k for k, s in enumerate(subscripts) if s.key is ALL or s.count != 1]
    lengths = list(new.shape) if len(vector_axes) >= new.ndim else [n for n in new.shape if n != 1]
    length_at = dict(zip(vector_axes, lengths, strict=False))
    return [Subscript(key[k], length_at.get(k, 1)) for k in range(len(key))]


def _store_linear(x: AnyArray, subscript: Subscript, new: AnyArray, is_owned: bool) -> AnyArray:
    if new.size != 1 and new.size != subscript.count:
        noun = "element" if subscript.count == 1 else "elements"
        raise _create_size_error(f"{subscript.count} {noun}", new)
    shape = x.shape
    if subscript.max_index > x.size:
        if x.ndim > 2 or (x.shape[0] > 1 and x.shape[1] != 1):
            raise MatlabError(
                f"A {format_size(x)} array cannot grow through one subscript. Give row and column."
            )
        shape = (1, subscript.max_index) if x.shape[0] <= 1 else (subscript.max_index, 1)
    if subscript.count:
        x = _make_writable(x, shape, is_owned)
        x[create_linear_key(shape, subscript)] = new.ravel(order="F")
    return x


def _delete_elements(x: AnyArray, key: Sequence[Value]) -> AnyArray:
    sizes = get_extents(x.shape, len(key))
    subscripts = list(map(Subscript, key, sizes, strict=False))
    partial_axes = [
        axis
        for axis, s in enumerate(subscripts)
        if s.key is not ALL and not s.max_index == sizes[axis] == np.unique(s.get_indices()).size
    ]
    if len(partial_axes) > 1:
        if all(s.count for s in subscripts):
            raise MatlabError("A deletion can have only one subscript that is not ':'.")
        return x
    axis = (partial_axes or [k for k, s in enumerate(subscripts) if s.key is not ALL] or [0])[0]
    removed = subscripts[axis]
    if removed.max_index > sizes[axis]:
        raise create_range_error(x, removed.max_index, axis + 1 if len(key) > 1 else None)
    if not removed.count and removed.key is not ALL:
        return x
    remaining = np.delete(x.reshape(sizes, order="F"), removed.key, axis)
    if len(key) > 1:
        return remaining
    if removed.key is ALL:
        return remaining.reshape(0, 0)
    return remaining.reshape((-1, 1) if x.shape[1:] == (1,) and x.size > 1 else (1, -1))


def expand_paths(x: Value, path: Sequence[Step]) -> list[list[Step]]:
    """Return one path for each element that ``[c{1:3}] = ...`` or ``[s.name] = ...`` assigns in
    `x`."""
    kind, key = path[-1]
    if kind == ".":
        count = len(get_elements(x)) if type(x) is np.ndarray and x.dtype.kind == "V" else None
        steps = [[("()", (k + 1.0,)), path[-1]] for k in range(count or 0)]
        return (
            [list(path)]
            if count is None
            else [[*path[:-1], *element_path] for element_path in steps]
        )
    positions = [
        s.get_indices() + 1.0
        for s in map(Subscript, key, get_extents(get_shape(x), len(key)), strict=False)
    ]
    grids = [grid.ravel(order="F").tolist() for grid in np.meshgrid(*positions, indexing="ij")]
    return [[*path[:-1], (kind, index)] for index in zip(*grids, strict=True)]
