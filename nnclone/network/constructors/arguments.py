"""Parsing of the arguments that the network constructors share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.core.arrays import describe_type, format_shape, is_cell, to_float_array, to_matrix
from nnclone.core.suggestions import resolve_function_name
from nnclone.data.row_names import format_items

from ..model.input_warnings import warn_once
from ..model.parameters import FIELDS_BY_FUNCTION_KIND
from ..model.ports import validate_range
from ..model.properties import parse_function_names
from ..model.user_transfer import TRANSFER_FUNCTIONS
from ..simulation.signals import is_empty

MAX_LISTED_SIZES = 6  # in an error message


def parse_layer_sizes(value: Any, name: str = "The layer sizes") -> tuple[int, ...]:
    if type(value) is int:
        value = [value]
    is_int_list = type(value) is list and all(type(size) is int for size in value)
    sizes = value if is_int_list else to_float_array(value, name).ravel().tolist()
    if not all(size >= 1 and float(size).is_integer() for size in sizes):
        is_data = len(sizes) > MAX_LISTED_SIZES
        raise ValueError(
            f"{name} are {describe_type(np.asarray(value)) if is_data else sizes}; expected "
            "integers above 0, such as [6, 1]."
            + (" If these are the data, pass them to train." if is_data else "")
        )
    return tuple(map(int, sizes))


def resolve_optional_name(value: Any, default: str, kind: str) -> str:
    return (
        default
        if is_empty(value)
        else resolve_function_name(value, FIELDS_BY_FUNCTION_KIND[kind], f"{kind} function")
    )


def parse_transfer_functions(value: Any, defaults: list[str]) -> list[str]:
    """Return the names in `value`, completed from `defaults` for the remaining layers."""
    if isinstance(value, (list, tuple, np.ndarray)):
        items = np.ravel(value).tolist()
        value, extra_names = items[: len(defaults)], items[len(defaults) :]
        if extra_names:
            extra_names_text = format_items(
                repr(getattr(item, "__name__", item)) for item in extra_names
            )
            warn_once(
                f"TF has {len(items)} names for {len(defaults)} layer(s); ignored, as in MATLAB: "
                f"{extra_names_text}. The training function is a separate argument, and in "
                "newff(PR, sizes) the sizes include the output layer."
            )
    names = (
        []
        if is_empty(value)
        else parse_function_names(value, TRANSFER_FUNCTIONS, "transfer function")
    )
    return names + defaults[len(names) :]


def parse_options(
    function: str, names: Sequence[str], args: Sequence[Any], kwargs: dict[str, Any]
) -> list[Any]:
    if len(args) > len(names) or not kwargs.keys() <= set(names[len(args) :]):
        raise TypeError(f"After the sizes, this form of {function} takes {', '.join(names)}.")
    return [*args, *(kwargs.get(name) for name in names[len(args) :])]


def is_function_name_argument(value: Any) -> bool:
    first_item = value.flat[0] if isinstance(value, np.ndarray) and value.size else value
    first_item = (
        first_item[0] if isinstance(first_item, (list, tuple)) and first_item else first_item
    )
    return isinstance(first_item, (str, set, frozenset)) or callable(first_item)


def is_classic_call(P: Any, args: Sequence[Any], sizes_index: int = 0) -> bool:
    """Return whether `P` and `args` have the form ``(PR, sizes, ...)``, not ``(P, T, ...)``."""
    next_argument = args[sizes_index + 1] if len(args) > sizes_index + 1 else None
    if not is_empty(next_argument):
        return is_function_name_argument(next_argument)
    if len(args) <= sizes_index or is_cell(P) or is_cell(args[0]):
        return False
    ranges, sizes = to_matrix(P, "PR"), to_matrix(args[sizes_index], "The layer sizes")
    if ranges.shape[1] != 2:  # malformed ranges, unless `sizes` could be targets
        return (
            sizes.shape[1] != ranges.shape[1]
            and len(sizes) == 1
            and sizes.size < 6
            and not sizes_index
        )
    return len(sizes) == 1


def parse_input_ranges(PR: Any) -> np.ndarray:
    ranges = validate_range(PR, "PR")
    if not np.isfinite(ranges).all() or not len(ranges):
        raise ValueError(
            f"PR is {format_shape(ranges)} with {ranges.ravel()[:6]}; expected finite ranges."
        )
    if (constant_rows := np.flatnonzero(ranges[:, 0] == ranges[:, 1]) + 1).size:
        warn_once(
            f"PR has min == max in row(s) {format_items(constant_rows)} (counting from 1). "
            "initnw gives a constant input zero weights."
        )
    return ranges
