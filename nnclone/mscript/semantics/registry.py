"""Registration and calling of builtins, whose signatures are in `signatures.table`."""

import importlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from ..errors import MatlabError
from ..signatures.index import get_signatures
from .values import Handle, MatlabObject, Value, normalize_value


def builtin(
    function: Any = None,
    *,
    scalar: Callable[..., Value] | None = None,
    fast_path: Callable[..., Value] | None = None,
) -> Any:
    """Mark a builtin's implementation: ``@builtin`` on a def, or ``name = builtin(callable)``.

    A trailing underscore is dropped from the name. The keyword-only parameters `nargout` and
    `workspace` are supplied if they are declared. Several results are returned as a tuple.
    `scalar` is a fast path for arguments that are all floats; if it raises, `function` is used.
    `fast_path` takes any arguments, and returns one normalized result, or None to use `function`.
    """
    if function is None:
        return lambda decorated: builtin(decorated, scalar=scalar, fast_path=fast_path)
    if scalar is not None:
        function.scalar = scalar
    if fast_path is not None:
        function.fast_path = fast_path
    return function


def load_implementation(name: str) -> Any:
    module = importlib.import_module(f"nnclone.mscript.library.{get_signatures()[name].module}")
    return getattr(module, f"{name}_", None) or getattr(module, name)


def select_results(results: Any, nargout: int, name: str) -> Any:
    """Return `nargout` of `results`: a tuple of several, or else one value or None."""
    if type(results) is not tuple:
        if results is not None and nargout <= 1:
            return normalize_value(results)
        results = () if results is None else (results,)
    if nargout > len(results):
        raise MatlabError(
            f"Too many output arguments: {name} gives {len(results)} here, not {nargout}.",
            "MATLAB:TooManyOutputs",
        )
    if nargout > 1:
        return tuple(map(normalize_value, results[:nargout]))
    return normalize_value(results[0]) if results and (nargout or results[0] is not None) else None


def _get_argument_limits(function: Callable[..., Any]) -> tuple[int, int]:
    parameters = inspect.signature(function).parameters.values()
    positional = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
    is_variadic = any(p.kind == p.VAR_POSITIONAL for p in parameters)
    return sum(p.default is p.empty for p in positional), sys.maxsize if is_variadic else len(
        positional
    )


def validate_argument_count(name: str, function: Callable[..., Any], count: int) -> None:
    """Raise MATLAB's error if `function`, the builtin `name`, cannot take `count` arguments."""
    min_count, max_count = _get_argument_limits(function)
    names = list(inspect.signature(function).parameters)
    if count < min_count:
        message = f"got {count}; expected {name}({', '.join(names[:min_count])})."
        raise MatlabError(f"Not enough input arguments: {message}", "MATLAB:minrhs")
    if count > max_count:
        message = f"got {count}; expected at most {name}({', '.join(names[:max_count])})."
        raise MatlabError(f"Too many input arguments: {message}", "MATLAB:TooManyInputs")


@cache
def get_builtin(name: str) -> Handle:
    """Return a handle to the builtin `name`, which validates its argument and result counts."""
    function = load_implementation(name)
    parameters = inspect.signature(function).parameters
    min_count, max_count = _get_argument_limits(function)
    needs_nargout, needs_workspace = "nargout" in parameters, "workspace" in parameters

    def call(*arguments: Value, nargout: int = 1, **context: Any) -> Any:
        if (
            arguments
            and isinstance(arguments[0], MatlabObject)
            and (overload := arguments[0].find_method(name))
        ):
            return select_results(overload(*arguments, nargout=nargout), nargout, name)
        if not min_count <= len(arguments) <= max_count:
            validate_argument_count(name, function, len(arguments))
        if needs_nargout:
            context["nargout"] = nargout
        if needs_workspace and "workspace" not in context:
            raise MatlabError(f"{name} works on variables, so it cannot be called indirectly.")
        return select_results(function(*arguments, **context), nargout, name)

    return Handle(call, name, -1 if max_count == sys.maxsize else max_count)


@cache
def reads_nargout(name: str) -> bool:
    """Return whether the builtin `name` may behave differently when `nargout` is 0."""
    return "nargout" in inspect.signature(load_implementation(name)).parameters
