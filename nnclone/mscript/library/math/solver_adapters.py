"""Adapters from a script's functions and bounds to the arguments of SciPy's solvers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize

from nnclone.mscript.semantics.options import flatten_array, is_provided
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import AnyArray, Value, normalize_value, to_doubles


def wrap_vector_function(
    function: Value, prototype: Value, *extra_arguments: Value
) -> Callable[[Any], AnyArray]:
    """Wrap `function` for SciPy: reshape its input like `prototype`, and flatten its result."""
    callback = resolve_function(function)
    return lambda x: flatten_array(
        to_doubles(
            callback(
                normalize_value(np.reshape(x, to_doubles(prototype).shape, order="F").copy()),
                *extra_arguments,
            )
        )
    )


def call_with_two_outputs(function: Value, prototype: AnyArray, x: AnyArray) -> list[AnyArray]:
    argument = normalize_value(x.reshape(prototype.shape, order="F").copy())
    return list(map(to_doubles, resolve_function(function)(argument, nargout=2)))


def create_bounds(low: Value, high: Value, variable_count: int) -> Any:
    return optimize.Bounds(
        *(
            flatten_array(to_doubles(b))
            if is_provided(b)
            else np.full(variable_count, default_bound)
            for b, default_bound in ((low, -np.inf), (high, np.inf))
        )
    )
