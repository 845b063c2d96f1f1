"""Registration of training functions, both built-in and user-defined."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from ..network.model.parameters import (
    COMMON_FIELDS,
    TRAINING_FIELDS,
    create_user_fields,
    format_fields,
)
from .algorithm import ALGORITHMS, BUILTIN_MODULES, Algorithm, get_algorithm
from .train import train

CALL_DOCUMENTATION = """\
Parameters
----------
net : Network
    The network to train. If its trainFcn is another function, trainParam takes these defaults.
*args, **kwargs
    The other arguments of `train`: inputs P (R x Q), targets T (S x Q) and so on.

Returns
-------
Network
    A trained copy of `net`, which also unpacks as ``net, tr``.

Notes
-----
Fields of net.trainParam:"""


class TrainingFunction(Algorithm):
    """A registered algorithm that can be called, as in ``trainlm(net, p, t)``."""

    def __init__(
        self, function: Callable[..., None], states: Sequence[str] = (), **options: Any
    ) -> None:
        super().__init__(function, states, **options)
        self.__module__ = function.__module__
        fields = format_fields(TRAINING_FIELDS[self.__name__])
        self.__doc__ = "\n\n".join([inspect.getdoc(function) or "", CALL_DOCUMENTATION, fields])
        ALGORITHMS[self.__name__] = self

    def __call__(self, net: Any, *args: Any, **kwargs: Any) -> Any:
        if net.trainFcn != self.__name__:
            net = net.copy()
            net.trainFcn = self.__name__
        return train(net, *args, **kwargs)

    def __repr__(self) -> str:
        return f"<training function {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a built-in function by name. Unpickling re-registers a user-defined function."""
        if self.__name__ in BUILTIN_MODULES:
            return get_algorithm, (self.__name__,)
        return training_function, (self.function,)


def register_builtin(
    *states: str, compiled: bool = True, **options: Any
) -> Callable[[Any], TrainingFunction]:
    """Return a decorator for a built-in loop ``f(run, w, *fields)``, which records `states`.

    The option ``prepare(setup)`` may validate and adjust the `TrainingSetup` before training, and
    add to its `arguments`. It may return the result of `Algorithm.create_variant` to run instead.
    """
    return lambda function: TrainingFunction(function, states, compiled=compiled, **options)


def training_function(function: Callable[..., None]) -> TrainingFunction:
    """Register a user-defined training function under its name.

    Use it as a decorator::

        @training_function
        def trainsign(run, w, lr=0.01):
            perf, g = run.gradient(w)
            while run.continues(w, perf, g):
                w = w - lr * np.sign(g)
                perf, g = run.gradient(w)

    Parameters
    ----------
    function : callable
        The training loop. It takes a `Run` and the weight vector. Further parameters, which need
        defaults, become fields of ``net.trainParam``.

    Returns
    -------
    callable
        The training function. Assign it, or its name, to ``net.trainFcn``, or call it like `train`.
    """
    name = function.__name__
    if name in BUILTIN_MODULES or not name.isidentifier():
        raise ValueError(
            f"{name!r} is a built-in training function or not an identifier. Choose another name."
        )
    TRAINING_FIELDS[name] = COMMON_FIELDS | create_user_fields(function, "run, w")
    return TrainingFunction(function)
