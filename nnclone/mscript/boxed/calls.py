"""The calling convention of literal Python code, for builtins, user functions and lambdas."""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from traceback import clear_frames
from typing import Any

from ..errors import MatlabError
from ..semantics.classes import has_pending_destructors
from ..semantics.registry import get_builtin, load_implementation, select_results
from ..semantics.session import get_session
from ..semantics.values import Handle, Value, normalize_value
from ..signatures.index import get_signatures
from .array import (
    Array,
    Matrix,
    Scalar,
    box_results,
    box_unless_scalar,
    box_value,
    copy_arguments,
    create_unset,
    is_set,
)
from .boxes import Box, unbox_arguments, unbox_value
from .fast_paths import MATRIX_FAST_PATHS
from .workspace import Workspace, is_matlab_variable, to_matlab_name

Invoker = Callable[[list[Any], int], Any]  # (boxed arguments, nargout) -> unboxed results
_NUMBERS = frozenset({float, int, Scalar})


@cache
def wrap_builtin(name: str) -> Callable[..., Any]:
    """Return the builtin `name` for boxed arguments. Its module is imported at the first call."""
    traits = get_signatures()[name].traits
    default_count, box_result = (
        traits.default_result_count,
        box_unless_scalar if traits.returns_unboxed else box_value,
    )
    matrix_function = MATRIX_FAST_PATHS.get(name)
    target: Any = None
    fast_path: Any = None
    scalar_function: Any = None
    elementwise_function: Any = None  # a unary one, whose call needs no validation

    def call(*arguments: Any, nargout: int = default_count, workspace: Any = None) -> Any:
        nonlocal target, fast_path, scalar_function, elementwise_function
        if matrix_function and nargout == 1 and arguments and type(arguments[0]) is Matrix:  # noqa: SIM102
            if (result := matrix_function(arguments)) is not None:
                return result if type(result) is Matrix else box_result(result)
        if target is None:
            target = get_builtin(name).call
            fast_path = getattr(load_implementation(name), "fast_path", None)
            scalar_function = getattr(load_implementation(name), "scalar", None)
            if (
                scalar_function
                and len(inspect.signature(load_implementation(name)).parameters) == 1
            ):
                elementwise_function = load_implementation(name)
        if scalar_function is not None and nargout == 1 and arguments:
            x, y = arguments[0], arguments[-1]
            if type(x) is Matrix:
                if elementwise_function is not None and len(arguments) == 1:
                    return box_result(normalize_value(elementwise_function(x._value)))
            elif type(x) in _NUMBERS and type(y) in _NUMBERS and len(arguments) < 3:
                try:
                    result = (
                        scalar_function(x * 1.0)
                        if len(arguments) == 1
                        else scalar_function(x * 1.0, y * 1.0)
                    )
                except ValueError, ArithmeticError, TypeError:
                    pass  # such as sqrt(-1), which the full builtin handles
                else:
                    return result if box_result is box_unless_scalar else box_value(result)
        values = unbox_arguments(arguments)
        if fast_path and nargout == 1 and (result := fast_path(*values)) is not None:
            return box_result(result)
        if workspace is None:
            result = target(*values, nargout=int(nargout))
        else:
            result = target(*values, nargout=int(nargout), workspace=Workspace(workspace))
        if type(result) is tuple:
            return tuple(map(box_result, result))
        return None if result is None else box_result(result)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = f"MATLAB's {name}. Pass nargout=n for n results."
    vars(call)["handle"] = lambda: get_builtin(name)
    return call


def get_user_functions() -> dict[str, Any]:
    return get_session().state.setdefault("functions", {})


def _collect_outputs(returned: Any, nargout: int, name: str) -> Any:
    if type(returned) is float and nargout <= 1:
        return returned
    if nargout == 1 and isinstance(returned, Box):
        return returned._value
    result_count = max(nargout, 1)
    values: list[Value] = []
    for x in returned if type(returned) is tuple else () if returned is None else (returned,):
        if len(values) >= result_count or not (nargout or is_set(x)):
            break
        values += unbox_arguments([x])
    return select_results(tuple(values), nargout, name)


def _create_invoker(body: Any, name: str) -> Invoker:
    """Return a function that calls `body` with boxed arguments and unboxes the results.

    Trailing arguments may be omitted.
    """
    code = body.__code__
    parameters = code.co_varnames[: code.co_argcount]
    keyword_names = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    keywords = {k for k in keyword_names if k not in (body.__kwdefaults__ or ())}
    needs_nargin, needs_nargout = "nargin" in keywords, "nargout" in keywords
    is_variadic, parameter_count = bool(code.co_flags & inspect.CO_VARARGS), len(parameters)

    def invoke(arguments: list[Any], nargout: int) -> Any:
        argument_count = len(arguments)
        if argument_count < parameter_count:
            arguments += [
                create_unset(f"Not enough input arguments: {name} needs {to_matlab_name(p)!r}.")
                for p in parameters[argument_count:]
            ]
        elif argument_count > parameter_count and not is_variadic:
            reason = f"{name} takes at most {parameter_count}, not {argument_count}."
            raise MatlabError(f"Too many input arguments: {reason}", "MATLAB:TooManyInputs")
        try:
            if not keywords:
                return _collect_outputs(body(*arguments), nargout, name)
            counts = {"nargin": float(argument_count)} if needs_nargin else {}
            if needs_nargout:
                counts["nargout"] = float(nargout)
            return _collect_outputs(body(*arguments, **counts), nargout, name)
        except BaseException as error:
            if has_pending_destructors():  # the traceback keeps the locals alive
                clear_frames(error.__traceback__)
            raise

    return invoke


def _create_handle(body: Any, name: str, invoke: Invoker, box: Callable[[Value], Any]) -> Handle:
    """Return a handle to `body`, which applies `box` to each unboxed argument."""

    def call(*values: Value, nargout: int = 1) -> Any:
        return invoke(list(map(box, values)), nargout)

    count = body.__code__.co_argcount
    return Handle(call, name, -count - 1 if body.__code__.co_flags & inspect.CO_VARARGS else count)


def function(body: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `body` in MATLAB's calling convention: arguments by value, `nargin` and `nargout`."""
    name = to_matlab_name(body.__name__)
    invoke = _create_invoker(body, name)
    target = _create_handle(body, name, invoke, box_unless_scalar)
    original_call = target.call

    @wraps(body)
    def call(*arguments: Any, nargout: int | None = None) -> Any:
        nargout = 1 if nargout is None else int(nargout)
        if target.call is original_call:
            result = invoke(copy_arguments(arguments), nargout)
        else:  # the function's file was edited and reloaded
            result = target.call(*unbox_arguments(arguments), nargout=nargout)
        return result if type(result) is float or type(result) is bool else box_results(result)

    vars(call)["handle"] = lambda: target
    get_user_functions()[name] = call
    return call


def procedure(body: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `body`, which has no outputs, in MATLAB's calling convention, as `function` does."""
    call = function(body)

    @wraps(call)
    def run(*arguments: Any, nargout: int = 0) -> Any:
        return call(*arguments, nargout=nargout)

    return run


def handle(target: Any, text: str | None = None) -> Array:
    """Return a handle to `target`, a function or a lambda with the MATLAB source `text`."""
    if text is None:
        return box_value(target.handle())
    anonymous = _create_handle(target, text, _create_invoker(target, text), box_value)
    anonymous.captures = target.__kwdefaults__ or {}
    return box_value(anonymous)


def get_captures(anonymous: Handle) -> dict[str, Value]:
    """Return the variables that the anonymous function `anonymous` has captured."""
    return {
        to_matlab_name(name): unbox_value(x)
        for name, x in anonymous.captures.items()
        if is_matlab_variable(name, x)
    }


def take(count: int, values: Any) -> Any:
    """Return the first `count` of the comma-separated list `values`, for ``[a, b] = c{:}``."""
    return box_results(
        select_results(tuple(unbox_arguments([values])), int(count), "The right side")
    )
