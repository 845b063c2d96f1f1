"""Reshaping and rearranging."""

import math

import numpy as np

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_vector,
    orient_like,
    pad_dimensions,
    parse_shape,
    resolve_axis,
    split_flags,
    to_integer_list,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    Value,
    as_array,
    cast,
    describe_value,
    get_elements,
    to_doubles,
    to_integer,
    to_numeric,
    validate_shape,
)


@builtin
def reshape(x: Value, size: Value, *extra_arguments: Value) -> Value:
    array = as_array(x)
    sizes = [
        to_integer(n, "A size") if is_provided(n) else None
        for n in (size, *extra_arguments)
        if extra_arguments
    ]
    sizes = sizes or [*to_integer_list(size, "A size")]
    known_size = math.prod(n for n in sizes if n is not None)
    shape = [array.size // max(known_size, 1) if n is None else n for n in sizes]
    if len(shape) < 2 or sizes.count(None) > 1 or min(shape) < 0 or math.prod(shape) != array.size:
        requested_size = "x".join("[]" if n is None else str(n) for n in sizes)
        raise ValueError(
            f"A {describe_value(x)} cannot be reshaped to {requested_size}: "
            f"the new size must have two or more dimensions and hold {array.size} elements."
        )
    return array.reshape(shape, order="F")


@builtin
def repmat(x: Value, repetitions: Value, *extra_arguments: Value) -> Value:
    counts = parse_shape([n for x in (repetitions, *extra_arguments) for n in get_elements(x)])
    array = pad_dimensions(as_array(x), len(counts))
    counts += (1,) * (array.ndim - len(counts))
    validate_shape([n * repeat_count for n, repeat_count in zip(array.shape, counts, strict=True)])
    return np.tile(array.T, counts[::-1]).T


@builtin
def repelem(x: Value, repetitions: Value, *extra_arguments: Value) -> Value:
    array = pad_dimensions(as_array(x), len(extra_arguments) + 1)
    if not extra_arguments:
        if not is_vector(array):
            raise ValueError(f"repelem needs a count for each dimension of a {describe_value(x)}.")
        return orient_like(
            flatten_array(array).repeat(to_integer_list(repetitions, "A count")), array
        )
    for axis, counts in enumerate((repetitions, *extra_arguments)):
        array = array.repeat(to_integer_list(counts, "A count"), axis)
    return array


def _parse_permutation(order: Value, x: Value) -> list[int]:
    axes = [n - 1 for n in to_integer_list(order, "The order")]
    if sorted(axes) != list(range(max(len(axes), as_array(x).ndim))):
        raise ValueError(f"The order must list each dimension of the {describe_value(x)} once.")
    return axes


@builtin
def permute(x: Value, order: Value) -> Value:
    axes = _parse_permutation(order, x)
    return pad_dimensions(as_array(x), len(axes)).transpose(axes)


@builtin
def ipermute(x: Value, order: Value) -> Value:
    return permute(x, to_one_based(np.argsort(_parse_permutation(order, x)))[None])


@builtin
def squeeze(x: Value) -> Value:
    array = as_array(x)
    return x if array.ndim == 2 else pad_dimensions(array.squeeze(), 2)


@builtin
def shiftdim(x: Value, shift: Value = None) -> Value:
    array = as_array(x)
    n = resolve_axis(array)[1] if shift is None else to_integer(shift, "The shift")
    if n < 0:
        return array.reshape((1,) * -n + array.shape)
    if shift is None:
        return pad_dimensions(array.reshape(array.shape[n:]), 2), n
    return array.transpose(np.roll(range(array.ndim), -n))


@builtin
def flip(x: Value, dim: Value = None) -> Value:
    return np.flip(*resolve_axis(as_array(x), dim))


flipdim = builtin(flip)


@builtin
def flipud(x: Value) -> Value:
    return as_array(x)[::-1]


@builtin
def fliplr(x: Value) -> Value:
    return as_array(x)[:, ::-1]


@builtin
def rot90(x: Value, turn_count: Value = 1.0) -> Value:
    return np.rot90(as_array(x), to_integer(turn_count, "The number of turns"))


@builtin
def circshift(x: Value, shift: Value, dim: Value = None) -> Value:
    steps = to_integer_list(shift, "The shift")
    array, axis = resolve_axis(pad_dimensions(as_array(x), len(steps)), dim)
    return np.roll(array, steps, axis if len(steps) == 1 else tuple(range(len(steps))))


@builtin
def padarray(x: Value, size: Value, *options: Value) -> Value:
    modes = {"circular": "wrap", "replicate": "edge", "symmetric": "symmetric"}
    (fill_value,), flags = split_flags("padarray", options, [*modes, "pre", "post", "both"], 1)
    counts = to_integer_list(size, "The padding")
    array = pad_dimensions(as_array(x), len(counts))
    counts += [0] * (array.ndim - len(counts))
    widths = np.outer(counts, ["post" not in flags, "pre" not in flags])
    for name in flags & modes.keys():
        return np.pad(array, widths, modes[name])  # type: ignore[call-overload]
    return np.pad(
        array, widths, constant_values=cast(to_numeric(fill_value or 0.0), array.dtype).item()
    )


def _parse_indices(x: Value, limit: int, function: str) -> Value:
    index = to_doubles(x, "An index")
    invalid_indices = index[(index < 1) | (index > limit) | (index != np.floor(index))]
    if invalid_indices.size:
        raise IndexError(
            f"{function} got {invalid_indices[0]:g}; expected an integer from 1 to {limit}."
        )
    return index - 1


def _collapse_shape(size: Value, dimension_count: int) -> list[int]:
    """Reduce `size` to `dimension_count` dimensions by multiplying the trailing dimensions."""
    shape = to_integer_list(size, "The size") + [1] * dimension_count
    return [*shape[: dimension_count - 1], math.prod(shape[dimension_count - 1 :])]


@builtin
def sub2ind(size: Value, first_subscript: Value, *extra_arguments: Value) -> Value:
    subscripts = [to_numeric(x) for x in (first_subscript, *extra_arguments)]
    if len({x.shape for x in subscripts if x.size != 1}) > 1:
        sizes = " and ".join(map(describe_value, subscripts))
        raise ValueError(f"sub2ind got a {sizes}; the subscripts must have one size.")
    index, stride = 1.0, 1
    for x, length in zip(subscripts, _collapse_shape(size, len(subscripts)), strict=True):
        index, stride = index + stride * _parse_indices(x, length, "sub2ind"), stride * length
    return index


@builtin
def ind2sub(size: Value, index: Value, *, nargout: int) -> Value:
    quotient, subscripts = _parse_indices(index, 2**53, "ind2sub"), []
    for length in _collapse_shape(size, max(nargout, 1))[:-1]:
        quotient, subscript = divmod(quotient, length)
        subscripts.append(subscript + 1)
    return *subscripts, quotient + 1


@builtin
def vec2mat(x: Value, column_count: Value, padding: Value = 0.0) -> Value:
    values, width = as_array(x).ravel(order="F"), to_integer(column_count, "The column count")
    if width < 1:
        raise ValueError(f"vec2mat got the column count {width}; expected 1 or more.")
    padding_count = -values.size % width
    padding_values = np.pad(as_array(padding).ravel(order="F"), (0, padding_count), mode="edge")[
        :padding_count
    ]
    return np.concatenate([values, padding_values.astype(values.dtype)]).reshape(
        -1, width
    ), padding_count
