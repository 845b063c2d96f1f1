"""Multiple return values, selected with the ``nargout`` keyword."""

import functools
import inspect
from collections.abc import Sequence
from numbers import Integral
from typing import Any


def select_results(values: Sequence[Any], nargout: int | None, default: int | None = None) -> Any:
    """Return the first `nargout` of `values`: None for 0, the value for 1, otherwise a tuple.

    If `nargout` is None, return `default` values, or all of them if that is None too.
    """
    count = (default or len(values)) if nargout is None else nargout
    if not isinstance(count, (int, Integral)) or not 0 <= count <= len(values):
        raise ValueError(f"nargout={nargout!r} is invalid; expected 0 to {len(values)}.")
    if count == 0:
        return None
    return values[0] if count == 1 else tuple(values[:count])


def add_nargout_parameter(function: Any, module: str, name: str) -> Any:
    """Return `function` for export as ``module.name``, wrapped if it lacks `nargout`."""
    if not inspect.isfunction(function) or "nargout" in inspect.signature(function).parameters:
        return function

    @functools.wraps(function)
    def wrapper(*args: Any, nargout: int | None = None, **kwargs: Any) -> Any:
        if nargout is None or (nargout == 1 and type(nargout) is int):
            return function(*args, **kwargs)
        select_results([None], nargout)  # validate before any side effect
        return select_results([function(*args, **kwargs)], nargout)

    wrapper.__module__, wrapper.__qualname__ = module, name  # pickle finds it by this name
    return wrapper
