"""The neural network toolbox.

Each toolbox function is bound on first use. The tables list the conversions that scripts need.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

import nnclone
from nnclone.mscript.semantics.options import match_keyword, parse_named_options, split_at_text
from nnclone.mscript.semantics.registry import builtin, get_builtin, validate_argument_count
from nnclone.mscript.semantics.session import get_session
from nnclone.mscript.semantics.values import (
    Handle,
    Value,
    create_struct,
    get_shape,
    is_text,
    to_text,
)
from nnclone.mscript.semantics.warnings import warn
from nnclone.network.model.network import DERIVATIVE_FUNCTIONS, Network

from ....data.division import SPLIT_FUNCTIONS
from ....data.processing import PROCESSES
from ....engine.transfer import TRANSFER
from ....storage.conversion import map_elements
from ....training.algorithm import BUILTIN_MODULES
from .conversion import NetworkValue, from_python, simulate_matrix, to_argument, to_zero_based
from .fast_paths import FAST_PATHS

# For a scalar argument these return a 1-D array, which would be converted to a row.
REQUIRES_MATRICES = {"sim", "train", "adapt", *PROCESSES}
EXPANDS_OPERANDS = {"mae", "mse", "sae", "sse", "perform"}
RETURNS_COLUMN = {"getwb", "getx", "formwb", *DERIVATIVE_FUNCTIONS}
RETURNS_INDICES = {*SPLIT_FUNCTIONS, "confusion"}
TAKES_INDICES = {"getelements", "getsamples", "getsignals", "gettimesteps", "divideind"}
TAKES_NAMED_ARGUMENTS = {"cascadeforwardnet", "competlayer", "distdelaynet", "elmannet"}
TAKES_NAMED_ARGUMENTS |= {"feedforwardnet", "fitnet", "layrecnet", "linearlayer", "lvqnet"}
TAKES_NAMED_ARGUMENTS |= {"narnet", "narxnet", "patternnet", "perceptron", "selforgmap"}
TAKES_NAMED_ARGUMENTS |= {"timedelaynet"}
# Options that select MATLAB's execution mode. They change no result.
EXECUTION_OPTIONS = dict.fromkeys(["useParallel", "useGPU", "showResources", "reduction"])


def _call_toolbox_function(name: str, *arguments: Value, nargout: int) -> Value:
    if not arguments and (name in PROCESSES or name in TRANSFER):
        return _create_method_struct(name)
    if name in TAKES_INDICES and not any(type(x) is dict for x in arguments):
        positional = [
            *map(to_argument, arguments[:1]),
            *(to_zero_based(x, name) for x in arguments[1:]),
        ]
    else:
        positional = list(map(to_argument, arguments))
    if name in REQUIRES_MATRICES:
        positional = [np.array([[x]]) if type(x) in (float, bool) else x for x in positional]
    if name in EXPANDS_OPERANDS and len(positional) in (2, 3):
        positional[-2:] = _expand_vectors(name, *positional[-2:])
    function = getattr(nnclone, name)
    positional, keywords = (
        _split_named_arguments(function, positional)
        if name in TAKES_NAMED_ARGUMENTS
        else (positional, {})
    )
    try:
        results = function(*positional, **keywords, nargout=nargout or 1)
    except TypeError:
        validate_argument_count(name, function, len(positional) + len(keywords))
        raise
    if name in RETURNS_COLUMN and results.ndim == 1:
        return results[:, None]
    convert = _to_one_based if name in RETURNS_INDICES else from_python
    return tuple(map(convert, results)) if nargout > 1 else convert(results)


def _expand_vectors(name: str, t: Any, y: Any) -> Sequence[Any]:
    """Broadcast `t` and `y` to matrices if one is a row and the other a column, as MATLAB does.

    The Python API raises an error for these shapes.
    """
    if not all(type(x) is np.ndarray and x.dtype == float and x.size > 1 for x in (t, y)):
        return t, y
    if {t.shape, y.shape} not in ({(1, t.size), (y.size, 1)}, {(t.size, 1), (1, y.size)}):
        return t, y
    warn(f"{name} got a row and a column, and compares every pair of elements. Transpose one.")
    return [x.copy() for x in np.broadcast_arrays(t, y)]


def _split_named_arguments(function: Any, arguments: list[Any]) -> tuple[list[Any], dict[str, Any]]:
    """Split the `arguments` of `function` into positional and keyword arguments.

    An example call is ``selforgmap([2 4], 'topologyFcn', 'gridtop')``.
    """
    if len(arguments) > 1 and str in map(type, arguments):
        parameters = dict.fromkeys(inspect.signature(function).parameters)
        for k, x in enumerate(arguments):
            if type(x) is str and x.lower() in map(str.lower, parameters):
                keywords = parse_named_options(function.__name__, arguments[k:], parameters)
                return arguments[:k], {name: x for name, x in keywords.items() if x is not None}
    return arguments, {}


def _to_one_based(x: Any) -> Value:
    if isinstance(x, np.ndarray) and x.dtype == object:
        return map_elements(x, _to_one_based)
    is_index_vector = isinstance(x, np.ndarray) and x.ndim == 1 and x.dtype.kind == "i"
    return from_python(x + 1 if is_index_vector else x)


def _create_method_struct(name: str) -> dict[str, Handle]:
    """Return the struct of method handles of the function `name`, as in ``mapminmax.apply``."""
    codes = {"apply": (), "da_dn": ("dn",)}
    if name in PROCESSES:
        codes = {"apply": ("apply",), "reverse": ("reverse",), "create": ()}
    function = get_builtin(name).call
    return {key: Handle(partial(function, *code), f"{name}.{key}") for key, code in codes.items()}


def __getattr__(name: str) -> Callable[..., Value]:
    if name not in dir(nnclone):
        raise AttributeError(name)
    return builtin(partial(_call_toolbox_function, name), fast_path=FAST_PATHS.get(name))


def _strip_execution_options(function: str, arguments: Sequence[Value]) -> Sequence[Value]:
    data, options = split_at_text(arguments)
    parse_named_options(function, options, EXECUTION_OPTIONS)
    return data


def _add_training_window(record: Any) -> None:
    """Add the window in which classic training plots `record`. matplotlib loads on rendering."""
    from ...graphics.figure_manager import get_figure_manager
    from ...graphics.model.node import ToolboxPlot

    plot = ToolboxPlot("plotperf", lambda figure: nnclone.plotperf(record, figure=figure))
    get_figure_manager().add_tool_window(plot)


@builtin
def train(net: Value, P: Value, *arguments: Value, nargout: int) -> Value:
    data = _strip_execution_options("train", arguments)
    from nnclone.training.view.reporter import figure_updater

    manager = get_session().state.get("graphics")
    with figure_updater.set(manager.refresh if manager else None):
        results = _call_toolbox_function("train", net, P, *data, nargout=nargout)
    trained_net = (results[0] if nargout > 1 else results).owner
    shows_window = trained_net.trainParam.get("show", np.nan) >= 0 and trained_net.trainParam.get(
        "showWindow", 1
    )
    shows_window = shows_window and trained_net.trainFcn in BUILTIN_MODULES
    if trained_net.console == "classic" and shows_window and not np.isnan(trained_net.tr.perf[0]):
        _add_training_window(trained_net.tr)
    return results


def _is_unconfigured(net: Value) -> bool:
    if (
        not isinstance(net, NetworkValue)
        or net.owner.plan.is_built
        and net.owner.plan.direct_arguments
    ):
        return False
    return bool(net.owner.output) and not net.owner.output.size


@builtin(fast_path=simulate_matrix)
def sim(net: Value, P: Value = None, *arguments: Value, nargout: int) -> Value:
    if nargout == 1 and (outputs := simulate_matrix(net, P, *arguments)) is not None:
        return outputs  # a call through a handle
    if is_text(net):
        raise TypeError(f"sim got the name {to_text(net)!r}. nnclone does not run Simulink models.")
    if P is None:
        raise TypeError("sim needs a network and its inputs: sim(net, P).")
    if nargout < 2 and not arguments and _is_unconfigured(net):  # scripts plot it before training
        warn("The network has no sizes until it is trained or configured, so its output is empty.")
        return np.empty((0, get_shape(P)[1]))
    return _call_toolbox_function(
        "sim", net, P, *(arguments and _strip_execution_options("sim", arguments)), nargout=nargout
    )


@builtin
def trace_sample(net: Value, *arguments: Value, nargout: int) -> Value:
    trace = nnclone.trace_sample(to_argument(net), *map(to_argument, arguments))
    if nargout:
        return create_struct({name: values[:, None] for name, values in trace.items()})
    print(trace)
    return None


@builtin
def network(*arguments: Value) -> Value:
    return NetworkValue(Network(*map(to_argument, arguments)))


@builtin
def interrupted() -> Value:
    net = nnclone.interrupted()
    return from_python(net), from_python(net.tr)


@builtin
def setdemorandstream(seed: Value = 0.0) -> None:
    nnclone.setdemorandstream(seed)


@builtin
def tapdelay(x: Value, signal: Value, step: Value, delays: Value) -> Value:
    row, column = (to_zero_based(index, "tapdelay") for index in (signal, step))
    return from_python(nnclone.tapdelay(to_argument(x), row, column, to_argument(delays)))


@builtin
def nntwarn(state: Value = "on") -> None:
    """Ignore `state`, because nnclone issues no warnings about obsolete calls."""


@builtin
def nntraintool(command: Value = "show") -> None:
    """Close the training window if `command` is 'close'. A long run opens it automatically."""
    if match_keyword("nntraintool", command, ("show", "close")) == "close":
        from nnclone.training.view.window import WindowView

        WindowView.close_current()
