"""Registration of transfer and performance functions that are written in Python."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from nnclone.core.arrays import to_float_array
from nnclone.engine.transfer import TRANSFER, UNBOUNDED

from ..model.function_tables import PYTHON_FUNCTIONS
from ..model.parameters import LOSS_FIELDS, PERFORMANCE_FIELDS, create_user_fields
from ..model.user_transfer import TRANSFER_FUNCTIONS, UserTransfer
from .performance import BUILTIN_PERFORMANCE_FUNCTIONS, PERFORMANCE_FUNCTIONS
from .user_performance import ElementwisePerformance


@dataclass
class _Registration:
    """A function's registration record, which registers the function again on unpickling.

    A worker process receives a notebook's function by value, without running its decorator.
    """

    kind: str
    function: Any
    definition: Any

    def install(self) -> None:
        name = self.definition.name
        PYTHON_FUNCTIONS[self.kind, name] = self.function
        if self.kind == "transfer":
            TRANSFER_FUNCTIONS[name] = self.definition
        else:
            PERFORMANCE_FUNCTIONS[name] = self.definition
            PERFORMANCE_FIELDS[name] = self.definition.fields

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.install()


def _register_function(kind: str, function: Any, definition: Any) -> Any:
    registration = _Registration(kind, function, definition)
    registration.install()
    if inspect.isfunction(function):
        vars(function)["_nnclone_registration"] = registration
    return function


def _require_new_name(function: Any, builtins: Any, kind: str) -> str:
    name = getattr(function, "__name__", "")
    if not callable(function) or not name.isidentifier():
        raise TypeError(f"{kind}_function got {function!r:.40}; expected a function from def.")
    if name.lower() in builtins:
        raise ValueError(f"{name!r} is a built-in {kind} function. Choose another name.")
    return name


def parse_range(value: Any, name: str) -> tuple[float, float]:
    limits = to_float_array(value, name).ravel().tolist()
    if len(limits) != 2 or not limits[0] <= limits[1]:
        raise ValueError(f"{name} is {limits!s:.40}; expected (min, max), with min <= max.")
    return limits[0], limits[1]


def transfer_function(
    function: Callable[..., Any] | None = None,
    *,
    derivative: Callable[[Any, Any], Any] | None = None,
    output: Any = UNBOUNDED,
    active: Any = UNBOUNDED,
) -> Any:
    """Register a user-defined transfer function under its name.

    Use it as a decorator, with or without options::

        @transfer_function
        def leaky(n):
            return np.maximum(n, 0.1 * n)

    Parameters
    ----------
    function : callable
        Maps a layer's net inputs n (S x Q) to its outputs a (S x Q).
    derivative : callable, optional
        ``derivative(n, a)`` returns da/dn of each element. The default is central differences.
    output, active : (float, float), default (-inf, inf)
        The range of a, and the range of n over which a changes. They set the initial weights:
        a finite `active` range selects Nguyen and Widrow's method.

    Returns
    -------
    callable
        `function` itself. Assign it, or its name, to ``net.layers[i].transferFcn``.
    """
    if function is None:
        return partial(transfer_function, derivative=derivative, output=output, active=active)
    name = _require_new_name(function, TRANSFER, "transfer")
    ranges = parse_range(output, "output"), parse_range(active, "active")
    return _register_function(
        "transfer", function, UserTransfer(name, function, derivative, *ranges)
    )


def performance_function(
    function: Callable[..., Any] | None = None, *, derivative: Callable[..., Any] | None = None
) -> Any:
    """Register a user-defined performance function under its name.

    Use it as a decorator, with or without options::

        @performance_function
        def pinball(t, y, quantile=0.9):
            return np.maximum(quantile * (t - y), (quantile - 1) * (t - y))

    The performance is the mean of these losses. Error weights, NaN targets and the fields
    `regularization` and `normalization` work as for `mse`.

    Parameters
    ----------
    function : callable
        Maps the targets t and the outputs y (S x Q) to the loss of each element. Further
        parameters, which need defaults, become fields of ``net.performParam``.
    derivative : callable, optional
        Takes the same arguments, and returns the derivative of each loss with respect to y. The
        default is central differences.

    Returns
    -------
    callable
        `function` itself. Assign it, or its name, to ``net.performFcn``.
    """
    if function is None:
        return partial(performance_function, derivative=derivative)
    name = _require_new_name(function, BUILTIN_PERFORMANCE_FUNCTIONS, "performance")
    fields = create_user_fields(function, "t, y")
    if reserved_names := sorted(fields.keys() & LOSS_FIELDS):
        raise ValueError(f"{name} has the parameter {reserved_names[0]!r}, which is built in.")

    def bind_fields(formula: Callable[..., Any]) -> Callable[..., Any]:
        return lambda t, y, settings: formula(t, y, **{key: settings[key] for key in fields})

    formulas = bind_fields(function), bind_fields(derivative) if derivative else None
    definition = ElementwisePerformance(name, LOSS_FIELDS | fields, *formulas)
    return _register_function("performance", function, definition)
