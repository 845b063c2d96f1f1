"""Validation of scalar arguments, and parsing of named parameters."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import describe_type, format_shape, has_true, to_float_array
from .struct import Struct
from .suggestions import format_suggestion

Indices = NDArray[np.intp]


def require_scalar(value: Any, name: str) -> float:
    if isinstance(value, (int, float)):
        return float(value)
    if value is None or isinstance(value, str):
        raise TypeError(f"{name} is {value!r:.40}; expected a number.")
    array = to_float_array(value, name)
    if array.size != 1:
        raise ValueError(f"{name} is {format_shape(array)}; expected one number.")
    return array.item()


def require_integer(value: Any, name: str, minimum: int | None = 0) -> int:
    number = require_scalar(value, name)
    if not number.is_integer() or (minimum is not None and number < minimum):
        bound = "" if minimum is None else f", {minimum} or more"
        raise ValueError(f"{name} is {number:.15g}; expected an integer{bound}.")
    return int(number)


def to_indices(value: Any, name: str) -> Indices:
    """Return a copy of the sample indices `value` as a vector, in column-major order."""
    if type(value) is np.ndarray and value.dtype == np.intp and not has_true(value < 0):
        return value.flatten("F")
    values = to_float_array(value, name).ravel(order="F")
    if not np.all((values >= 0) & (values < np.iinfo(np.intp).max) & (values == np.floor(values))):
        raise ValueError(f"{name} must hold sample indices: non-negative integers.")
    return values.astype(np.intp)


def parse_parameters(
    function: str, defaults: Mapping[str, Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """Parse `args` and `kwargs` as positional values, a struct, name-value pairs or keywords.

    Fields of a struct that are not in `defaults` are ignored, so fitted settings are accepted.
    """
    if len(args) == 1 and isinstance(args[0], Mapping):
        fields = Struct(args[0])
        parsed = {name: fields[name] for name in defaults if name in fields}
    elif args and isinstance(args[0], str):
        if len(args) % 2:
            raise ValueError(f"{function} got the name {args[-1]!r:.40} without a value.")
        parsed, kwargs = {}, {**dict(zip(args[::2], args[1::2], strict=True)), **kwargs}
    elif len(args) > len(defaults):
        parameter_names = ", ".join(defaults) or "no parameters"
        raise TypeError(
            f"{function} takes {parameter_names} after its data, but got {len(args)} values."
        )
    else:
        parsed = dict(zip(defaults, args, strict=False))
    for name, value in kwargs.items():
        canonical_name = next((key for key in defaults if key.lower() == str(name).lower()), None)
        if canonical_name is None:
            raise ValueError(
                f"{function} has no {name!r}. {format_suggestion(str(name), defaults)}"
            )
        parsed[canonical_name] = value
    return parsed


def accept_name_value_pairs[F: Callable[..., Any]](function: F) -> F:
    """Wrap `function` to accept trailing name-value pairs.

    An example is ``selforgmap([2, 4], 'coverSteps', 50)``.
    """
    names = dict.fromkeys(inspect.signature(function).parameters)
    lowercase_names = {name.lower() for name in names}

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        name_indices = (
            k for k, x in enumerate(args) if isinstance(x, str) and x.lower() in lowercase_names
        )
        pairs_start = next(name_indices, len(args))
        return function(
            *args[:pairs_start],
            **parse_parameters(function.__name__, names, args[pairs_start:], kwargs),
        )

    return wrapper  # type: ignore[return-value]


def create_network_error(function: str, value: object) -> TypeError:
    """Return the TypeError for `value`, a first argument of `function` that is not a network."""
    hint = getattr(type(value), "_conversion_hint", "")
    return TypeError(f"{function} takes a network first, but got {describe_type(value)}.{hint}")
