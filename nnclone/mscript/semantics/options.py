"""Argument parsing that many builtins share: keywords, named options and dimensions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from nnclone.core.suggestions import format_suggestion

from .values import (
    DTYPES,
    AnyArray,
    Value,
    describe_value,
    get_class,
    get_elements,
    get_shape,
    is_text,
    to_integer,
    to_numeric,
    to_text,
    validate_shape,
)
from .warnings import warn


def match_keyword(function: str, argument: Value, choices: Iterable[str]) -> str:
    """Return the choice that `argument` equals or uniquely prefixes, ignoring case."""
    text, candidates = to_text(argument, f"An option of {function}"), list(choices)
    matches = [choice for choice in candidates if choice.lower() == text.lower()]
    matches = matches or [
        choice for choice in candidates if choice.lower().startswith(text.lower())
    ]
    if len(matches) != 1:
        raise ValueError(
            f"{function} does not support {text!r} here. {format_suggestion(text, candidates)}"
        )
    return matches[0]


def parse_named_options(
    function: str, arguments: Sequence[Value], defaults: Mapping[str, Any]
) -> dict[str, Any]:
    """Return `defaults` updated with the ``'Name', value`` pairs in `arguments`."""
    names = [match_keyword(function, name, defaults) for name in arguments[::2]]
    if len(arguments) % 2:
        raise ValueError(f"{function} got the option {names[-1]!r} without a value.")
    return {**defaults, **dict(zip(names, arguments[1::2], strict=True))}


def split_flags(
    function: str, arguments: Sequence[Value], choices: Iterable[str], value_count: int = 0
) -> tuple[list[Value], set[str]]:
    """Split `arguments` into `value_count` non-text values and the keywords from `choices`.

    A missing or empty value is returned as None.
    """
    flags = {match_keyword(function, x, choices) for x in arguments if is_text(x)}
    values = [x if is_provided(x) else None for x in arguments if not is_text(x)]
    if len(values) > value_count:
        raise TypeError(
            f"{function} got {len(values) - value_count} more argument(s) than it takes."
        )
    return values + [None] * (value_count - len(values)), flags


def split_at_text(arguments: Sequence[Value]) -> tuple[Sequence[Value], Sequence[Value]]:
    """Split `arguments` into those before the first text argument and the remainder."""
    text_index = next((k for k, x in enumerate(arguments) if is_text(x)), len(arguments))
    return arguments[:text_index], arguments[text_index:]


def parse_sizes_and_class(function: str, arguments: Sequence[Value]) -> tuple[Sequence[Value], Any]:
    """Split `arguments` into sizes and the dtype set by a trailing ``'int8'`` or ``'like', x``."""
    sizes, class_arguments = split_at_text(arguments)
    if len(class_arguments) == 2 and match_keyword(function, class_arguments[0], ["like"]):
        class_arguments = [get_class(class_arguments[1])]
    if len(class_arguments) > 1:
        raise TypeError(f"{function} takes sizes, then one class name.")
    return sizes, DTYPES[
        match_keyword(function, class_arguments[0], DTYPES) if class_arguments else "double"
    ]


def is_provided(x: Value) -> bool:
    """Return whether the optional argument `x` is provided; ``[]`` selects its default."""
    return x is not None and 0 not in get_shape(x)


def to_integer_list(x: Value, name: str = "The value") -> list[int]:
    return [to_integer(item, name) for item in get_elements(to_numeric(x, name))]


def flatten_array(x: AnyArray) -> AnyArray:
    return x.ravel(order="F")


def to_column(x: AnyArray) -> AnyArray:
    return x.reshape(-1, 1, order="F")


def is_row(x: AnyArray) -> bool:
    return x.ndim == 2 and len(x) == 1


def is_vector(x: AnyArray) -> bool:
    return x.ndim == 2 and 1 in x.shape


def orient_like(values: AnyArray, like: AnyArray) -> AnyArray:
    """Reshape `values` to a row if `like` is a row, and otherwise to a column."""
    return values.reshape((1, -1) if is_row(like) else (-1, 1))


def to_one_based(indices: Any) -> AnyArray:
    """Convert zero-based `indices` to MATLAB's one-based doubles."""
    return np.add(indices, 1.0)


def to_float_array(x: Value, name: str = "The value") -> AnyArray:
    """Convert `x` to a double array; a single or complex array keeps its dtype."""
    array = to_numeric(x, name)
    return array if array.dtype.kind in "fc" else array.astype(float)


def require_matrix(x: AnyArray, function: str) -> AnyArray:
    if x.ndim > 2:
        raise ValueError(f"{function} got a {describe_value(x)}; expected a matrix.")
    return x


def pad_dimensions(x: AnyArray, dimension_count: int) -> AnyArray:
    """Append singleton dimensions to `x` until it has at least `dimension_count`."""
    return (
        x if x.ndim >= dimension_count else x.reshape(x.shape + (1,) * (dimension_count - x.ndim))
    )


def parse_axis(dim: Value) -> int:
    number = to_integer(dim, "The dimension")
    if not 1 <= number <= 32:
        raise ValueError(f"The dimension is {number}; expected 1 for columns, 2 for rows, or more.")
    return number - 1


def resolve_axis(x: AnyArray, dim: Value = None) -> tuple[AnyArray, int]:
    """Return the array and the axis to operate on: `dim`, or the first non-singleton axis.

    If `dim` is ``'all'`` or lists several dimensions, they are merged into the first.
    """
    if dim is None:
        for axis, length in enumerate(x.shape):
            if length != 1:
                return x, axis
        return x, 0
    if is_text(dim) and match_keyword("The dimension", dim, ["all"]):
        return to_column(x), 0
    axes = sorted({parse_axis(d) for d in get_elements(dim)})
    x = pad_dimensions(x, axes[-1] + 1)
    if len(axes) > 1:
        shape = [1 if axis in axes else n for axis, n in enumerate(x.shape)]
        shape[axes[0]] = -1
        x = np.moveaxis(x, axes, range(axes[0], axes[0] + len(axes))).reshape(shape, order="F")
    return x, axes[0]


def parse_shape(arguments: Sequence[Value]) -> tuple[int, ...]:
    """Return the shape that the size `arguments` of a function such as ``zeros`` request.

    The forms are ``zeros(n)``, ``zeros(m, n, ...)`` and ``zeros([m n ...])``.
    """
    if len(arguments) > 1 and any(max(get_shape(x)) > 1 for x in arguments):
        # Old releases allow this, and old scripts rely on it.
        warn("Each size should be one number. Only the first of several is used.")
        arguments = [first for x in arguments for first in get_elements(x)[:1]]
    sizes = [
        max(to_integer(n, "A size"), 0)
        for x in arguments
        for n in get_elements(to_numeric(x, "A size"))
    ]
    return validate_shape(sizes * 2 if len(sizes) == 1 else sizes or [int(not arguments)] * 2)
