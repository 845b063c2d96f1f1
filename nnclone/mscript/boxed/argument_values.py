"""Run-time support for the statements that an ``arguments`` block expands to."""

from typing import Any

import numpy as np

from ..errors import MatlabError
from ..semantics.options import match_keyword
from ..semantics.registry import get_builtin
from ..semantics.values import (
    DTYPES,
    Value,
    as_array,
    create_cell_array,
    describe_value,
    get_class,
    get_elements,
    get_shape,
    is_text,
    normalize_value,
    to_text,
    to_texts,
)
from .array import Array, box_value
from .boxes import unbox_value


def _resize_argument(value: Value, size: str) -> Value | None:
    """Return `value` with the declared `size`, or None if it is incompatible.

    A scalar is expanded, and a vector is transposed if necessary.
    """
    expected_shape = [None if n == ":" else int(n) for n in size.split(",")]

    def matches_shape(shape: tuple[int, ...]) -> bool:
        padded = shape + (1,) * (len(expected_shape) - len(shape))
        return len(padded) == len(expected_shape) and all(
            n in (None, length) for n, length in zip(expected_shape, padded, strict=True)
        )

    shape = get_shape(value)
    if matches_shape(shape):
        return value
    if shape == (1, 1):
        return get_builtin("repmat")(value, np.array([[n or 1 for n in expected_shape]], float))
    if shape == (0, 0) and expected_shape in ([1, None], [None, 1]):
        return normalize_value(as_array(value).reshape([n or 0 for n in expected_shape]))
    can_transpose = len(shape) == 2 and 1 in shape and matches_shape(shape[::-1])
    return normalize_value(as_array(value).T) if can_transpose else None


def conformed(x: Any, name: str, size: str, class_name: str) -> Array:
    """Convert the argument `x` to its declared `class_name` and `size`."""
    value = original = unbox_value(x)
    if class_name and class_name != get_class(value):
        if class_name not in (*DTYPES, "string"):
            raise MatlabError(
                f"The argument {name!r} is a {describe_value(original)}; expected {class_name}."
            )
        value = get_builtin(class_name)(value)
    if size and (value := _resize_argument(value, size)) is None:
        raise MatlabError(
            f"The argument {name!r} is a {describe_value(original)}; expected size ({size})."
        )
    return box_value(value)


def _split_arguments(
    varargin: Any, names: Any, optional_count: int
) -> tuple[list[Value], list[Value]]:
    """Split `varargin` into optional arguments and name-value pairs, which start at one of
    `names`."""
    values, known_names = (
        get_elements(unbox_value(varargin)),
        {name.lower() for name in to_texts(unbox_value(names))},
    )
    named = (
        k for k, x in enumerate(values[:-1]) if is_text(x) and to_text(x).lower() in known_names
    )
    first = min(next(named, optional_count), optional_count)
    return values[:first], values[first:]


def unnamed_arguments(varargin: Any, names: Any, optional_count: int) -> Array:
    """Return the optional arguments in `varargin` that precede the name-value pairs."""
    return box_value(create_cell_array(_split_arguments(varargin, names, optional_count)[0]))


def named_arguments(varargin: Any, names: Any, optional_count: int) -> Array:
    """Return the name-value pairs in `varargin` as a struct."""
    pairs = _split_arguments(varargin, names, optional_count)[1]
    fields = [
        match_keyword("This function", name, to_texts(unbox_value(names))) for name in pairs[::2]
    ]
    if len(pairs) % 2:
        raise MatlabError(f"The option {fields[-1]!r} has no value.")
    return box_value(dict(zip(fields, pairs[1::2], strict=True)))
