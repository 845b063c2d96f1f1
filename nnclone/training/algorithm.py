"""The training loop behind each value of ``net.trainFcn``, and its lookup by name."""

import importlib
import inspect
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from ..jit.decorators import Kernel
from ..network.model.function_tables import FunctionTable, create_undefined_error

# The module of each built-in algorithm. It is imported when the algorithm is first used.
BUILTIN_MODULES = {
    **dict.fromkeys(
        ["traingd", "traingdm", "traingda", "traingdx", "trainrp"], "optimizers.gradient_descent"
    ),
    **dict.fromkeys(
        ["traincgf", "traincgp", "traincgb", "trainscg"], "optimizers.conjugate_gradient"
    ),
    **dict.fromkeys(["trainbfg", "trainoss"], "optimizers.quasi_newton"),
    **dict.fromkeys(["trainlm", "trainbr"], "optimizers.levenberg_marquardt"),
    **dict.fromkeys(["trainb", "trainc", "trainr", "trains", "trainsgd"], "online.functions"),
    **dict.fromkeys(["trainru", "trainbu"], "online.functions"),
}


def _reject_undefined(name: str) -> NoReturn:
    raise create_undefined_error("training", name)


ALGORITHMS = FunctionTable("training", {}, _reject_undefined)


class Algorithm:
    """A training loop ``function(run, w, *arguments)`` and the options that `train` needs."""

    # Replaces the loop. It takes the `TrainingSetup`, and sets its network's weights and record.
    train_network: Callable[[Any], None] | None = None
    kernel: Kernel | None = None  # the compiled loop

    def __init__(
        self,
        function: Callable[..., None],
        states: Sequence[str] = (),
        compiled: bool = False,
        prepare: Callable[[Any], Any] | None = None,
        curvature: bool = False,
    ) -> None:
        self.function, self.states = function, states
        self.prepare, self.curvature = prepare, curvature
        self.kernel = Kernel(function, allocates=True) if compiled else None
        self.arguments = list(inspect.signature(function).parameters)[2:]
        self.__name__ = function.__name__

    def create_variant(self, function: Callable[..., None]) -> Algorithm:
        """Return an algorithm of the same name and options whose compiled loop is `function`."""
        variant = Algorithm(function, self.states, True, self.prepare, self.curvature)
        variant.__name__ = self.__name__
        return variant


def get_algorithm(name: str) -> Algorithm:
    if not name:
        raise ValueError("The network has no training function. Set net.trainFcn = 'trainlm'.")
    if name in BUILTIN_MODULES and not ALGORITHMS.get(name):
        importlib.import_module(f".{BUILTIN_MODULES[name]}", __package__)
    return ALGORITHMS[name]
