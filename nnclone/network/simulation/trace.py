"""``trace_sample``: every intermediate value of `sim`, for comparison with a hand calculation."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.struct import Struct
from nnclone.data.processing import PROCESSES, get_affine_coefficients

from ..functions.initialization import require_network
from ..model.interface import ComponentKey
from ..model.named_rows import align_to_ports
from ..model.network import Network
from .numpy_forward import compute_activations
from .plan import get_plan
from .signals import parse_signals
from .sim import build_history, read_taps, require_sizes, warn_unused_states

MAX_PRINTED_VALUES = 20


class Trace(Struct):
    """The value of each step as a 1-D array, by name. It prints with the formula of each step."""

    __slots__ = ("_formulas",)
    _formulas: dict[str, str]

    def __init__(self) -> None:
        object.__setattr__(self, "_formulas", {})

    def add_step(self, name: str, formula: str, values: Array) -> str:
        vars(self)[name], self._formulas[name] = np.ravel(values).copy(), formula
        return name

    def __reduce__(self) -> tuple[Any, ...]:
        return Struct, (vars(self),)

    def __repr__(self) -> str:
        lines = []
        for name, formula in self._formulas.items():
            lines += [
                f"{name} = {formula}" if formula else name,
                f"    {_format_values(self[name])}",
            ]
        return "\n".join(lines)


def _format_values(values: Array) -> str:
    items = [f"{value:.8g}" for value in values[:MAX_PRINTED_VALUES].tolist()]
    if len(values) > MAX_PRINTED_VALUES:
        items.append(f"... {len(values) - MAX_PRINTED_VALUES} more")
    return f"[{'; '.join(items)}]"


def _describe_step(function: str, settings: Struct, source: str, is_reverse: bool) -> str:
    if function not in ("mapminmax", "mapstd"):
        return f"{function}('{'reverse' if is_reverse else 'apply'}', {source})"
    xoffset, gain, yoffset = map(_format_values, get_affine_coefficients(settings))
    if is_reverse:
        return f"({source} - {yoffset}) ./ {gain} + {xoffset}"
    return f"({source} - {xoffset}) .* {gain} + {yoffset}"


def _describe_term(net: Network, key: ComponentKey, input_names: dict[int, str]) -> str:
    kind, i, j = key
    if kind == "b":
        return f"b{{{i}}}"
    weight, source = net.components[key], input_names[j] if kind == "IW" else f"a{j}"
    taps = [f"{source}(t-{delay})" if delay else source for delay in weight.delays.tolist()]
    matrix, source = f"{kind}{{{i},{j}}}", taps[0] if len(taps) == 1 else f"[{'; '.join(taps)}]"
    if weight.weightFcn == "dotprod":
        return f"{matrix} * {source}"
    return f"{weight.weightFcn}({matrix}, {source})"


def trace_sample(net: Network, p: Any, Pi: Any = None, Ai: Any = None) -> Trace:
    """Return every intermediate value that `sim` computes for one sample.

    ``print(trace_sample(net, p))`` shows each step's formula and value. This is an extension to
    MATLAB.

    Parameters
    ----------
    net : Network
        A configured network.
    p : array_like, shape (R,) or (R, 1)
        One sample, at one time step.
    Pi, Ai : cell, optional
        The input and layer delay states, oldest first. The default is zeros.

    Returns
    -------
    Struct
        The steps in order: the input ``x``, its processed forms such as ``x_mapminmax``, each
        layer's net input and output ``n1``, ``a1``, and so on to the output ``y``. Several inputs
        or outputs are numbered.
    """
    require_sizes(require_network(net, "trace_sample"))
    warn_unused_states(net, Pi, Ai)
    plan, trace = get_plan(net), Trace()
    x = parse_signals(align_to_ports(net, "inputs", p, "p"), plan.input_sizes, "p")
    if (column_count := x.sample_count * x.step_count) != 1:
        raise ValueError(f"trace_sample got {column_count} samples; expected one column of inputs.")
    taps = read_taps(plan, build_history(net, x, Pi, Ai)[0], x, range(1))
    input_names = {}
    for (j, port), values in zip(net.get_components("inputs").items(), x.arrays, strict=True):
        source = trace.add_step(f"x{j}" if net.numInputs > 1 else "x", "", values)
        input_names[j] = _trace_processing(trace, port.get_fitted_steps(), source, source, False)
    for i, layer in compute_activations(net, net.weights, taps, 1).items():
        operator = " + " if net.layers[i].netInputFcn == "netsum" else " .* "
        keys = sorted(layer.terms, key=lambda key: key[0] == "b")
        formula = operator.join(_describe_term(net, key, input_names) for key in keys)
        trace.add_step(f"n{i}", formula or "0", layer.n)
        trace.add_step(f"a{i}", f"{net.layers[i].transferFcn}(n{i})", layer.a)
    for number, (i, port) in enumerate(net.get_components("outputs").items(), 1):
        name = f"y{number}" if net.numOutputs > 1 else "y"
        source = _trace_processing(trace, port.get_fitted_steps()[::-1], name, f"a{i}", True)
        trace.add_step(name, source, trace[source])
    return trace


def _trace_processing(
    trace: Trace, steps: list[tuple[str, Struct]], prefix: str, source: str, is_reverse: bool
) -> str:
    """Add a port's processing `steps` to `trace`, and return the name of the last value."""
    for number, (function, settings) in enumerate(steps, 1):
        process, name = PROCESSES[function], f"{prefix}_{function}"
        values = (process.reverse if is_reverse else process.apply)(
            trace[source][:, None], settings
        )
        formula = _describe_step(function, settings, source, is_reverse)
        source = trace.add_step(f"{name}{number}" if name in trace else name, formula, values)
    return source
