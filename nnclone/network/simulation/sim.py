"""The function `sim`, which computes a network's outputs."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from nnclone.core.arrays import DOUBLE, Array, is_cell
from nnclone.core.nargout import select_results
from nnclone.core.validation import create_network_error
from nnclone.engine.batch.passes import simulate_columns
from nnclone.engine.graph import INPUT, LAYER, LINK, OUTPUT
from nnclone.engine.parallel.thread_pool import MIN_CHUNK_WORK, get_chunk_count, map_chunks
from nnclone.engine.recurrent.forward import StateBuffer, simulate_time_steps

from ..functions.performance import perform
from ..model.input_warnings import warn_once
from ..model.interface import NetworkLike
from ..model.named_rows import align_to_ports
from .numpy_forward import simulate_layers, simulate_output_layers
from .plan import Plan, cache_by_plan, get_plan
from .recurrent import allocate_state_buffer, get_signal_views
from .signals import (
    Signals,
    count_state_samples,
    is_empty,
    parse_delay_states,
    parse_run_length,
    parse_signals,
    reject_infinite,
    split_rows,
    stack_rows,
    to_cell_sequence,
)


class History(dict[tuple[str, int], Array]):
    """A mapping from ('IW', input) or ('LW', layer) to that signal's values.

    In each array the delay states precede the time steps.
    """

    state_buffer: StateBuffer  # with layer delays, the arrays are views of this


def sim(
    net: NetworkLike,
    P: Any,
    Pi: Any = None,
    Ai: Any = None,
    T: Any = None,
    *,
    nargout: int | None = None,
) -> Any:
    """Simulate the network: ``y = sim(net, p)``, or equivalently ``y = net(p)``.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    P : array_like, shape (R, Q), or cell
        The inputs, a column for each sample. A cell, as from `con2seq`, is a sequence in time.
    Pi, Ai : cell, optional
        The input and layer delay states, oldest first. The default is zeros.
    T : array_like, shape (S, Q), or cell, optional
        The targets for E and perf. The default is zeros.
    nargout : int, default 1
        The number of results to return.

    Returns
    -------
    Y : ndarray, shape (S, Q), or cell
        The outputs, in the form of P.
    Pf, Af : ndarray or cell
        The final input and layer delay states.
    E : ndarray or cell
        The errors T - Y.
    perf : float
        The performance, as from `perform`.
    """
    try:
        plan = net.plan
    except AttributeError:
        raise create_network_error("sim", net) from None
    if plan.direct_arguments and Pi is None and Ai is None and (nargout is None or nargout == 1):
        # Fast path: common calls, which loops repeat, skip the general conversions.
        x = P if type(P) is np.ndarray else np.array([P]) if isinstance(P, float) else None
        input_size = plan.input_sizes[0]
        if x is not None and x.dtype is DOUBLE:
            if x.shape == (input_size,):
                y = np.empty(len(plan.direct_arguments[2]))
                if _get_simulation_kernel()(
                    *plan.direct_arguments, net.weights, x[:, None], y[:, None], 0, 1
                ):
                    return y
            elif x.ndim == 2 and len(x) == input_size:
                return _run_static_kernel(plan.direct_arguments, net.weights, x)
    return _simulate_general(net, P, Pi, Ai, T, nargout)


@cache
def _get_simulation_kernel() -> Callable[..., bool]:
    strided_array = np.empty((2, 3))[:, ::2]
    records = [np.empty(0, kind) for kind in (LAYER, LINK, OUTPUT, INPUT)]
    return simulate_columns.get_entry_point(
        *records, np.empty(0), strided_array, np.empty((1, 1)), 0, 0
    )


def _run_static_kernel(arguments: tuple[Any, ...], w: Array, x: Array) -> Array:
    sample_count = x.shape[1]
    y, kernel = np.empty((len(arguments[2]), sample_count)), _get_simulation_kernel()
    if sample_count * len(w) < MIN_CHUNK_WORK / 10:
        is_finite = kernel(*arguments, w, x, y, 0, sample_count)
    else:
        chunk_count = get_chunk_count(
            sample_count * (len(w) + 20 * int(arguments[0]["count"].sum()))
        )

        def simulate_chunk(chunk_index: int, worker_index: int) -> bool:
            return kernel(
                *arguments,
                w,
                x,
                y,
                sample_count * chunk_index // chunk_count,
                sample_count * (chunk_index + 1) // chunk_count,
            )

        is_finite = all(list(map_chunks(simulate_chunk, chunk_count)))
    if not is_finite:
        reject_infinite(x, "P")
    return y


@cache_by_plan
def require_sizes(net: NetworkLike) -> None:
    ports = net.get_ports()
    if not net.numOutputs:
        raise ValueError("The network has no output. Set net.outputConnect.")
    if not all(port.size for port in ports):
        raise ValueError(
            "The network has no input and output sizes yet. Train it first, keeping the result "
            "(net = train(net, p, t)), or call net = configure(net, p, t)."
        )
    for i, layer in net.get_components("layers").items():
        # Kernels access a layer's first neuron. Constant targets leave an output layer empty.
        if not layer.size and (net.outputs[i] is None or layer.transferFcn != "purelin"):
            raise ValueError(f"Layer {i} has no neurons. Set net.layers[{i}].size to 1 or more.")


def warn_unused_states(net: NetworkLike, Pi: Any, Ai: Any) -> None:
    if not is_empty(Pi) and not net.numInputDelays:
        warn_once("Pi is not used, because the network has no input delays.")
    if not is_empty(Ai) and not net.numLayerDelays:
        warn_once("Ai is not used, because the network has no layer delays.")


def build_history(net: NetworkLike, x: Signals, Pi: Any, Ai: Any) -> tuple[History, list[Array]]:
    """Return the `History` of processed inputs and layer states, and the raw inputs.

    In each array the delay states precede the time steps.
    """
    plan, history = get_plan(net), History()
    if plan.recurrent:
        history.state_buffer = allocate_state_buffer(net, x.sample_count, x.step_count)
        history.update(get_signal_views(net, history.state_buffer))
        sizes = [layer.size for layer in net.get_components("layers").values()]
        for i, state in enumerate(
            parse_delay_states(Ai, sizes, net.numLayerDelays, x.sample_count, "Ai"), 1
        ):
            reject_infinite(state, "Ai")
            history["LW", i][:, : state.shape[1]] = state
    Pi = align_to_ports(net, "inputs", Pi, "Pi")
    states = parse_delay_states(Pi, plan.input_sizes, net.numInputDelays, x.sample_count, "Pi")
    raw_inputs = [
        np.concatenate(pair, axis=1) if pair[0].size else pair[1]
        for pair in zip(states, x.arrays, strict=True)
    ]
    for j, array in enumerate(raw_inputs, 1):
        reject_infinite(array, "P")
        processed = net.components["inputs", j, 1].apply_processing(array)
        if plan.recurrent:
            history["IW", j][:] = processed
        else:
            history["IW", j] = processed
    return history, raw_inputs


def read_taps(plan: Plan, history: History, x: Signals, steps: range) -> list[Array]:
    """Return the values that each tap reads during `steps`, as views of `history`."""
    taps = []
    for tap in plan.wiring.taps:
        source = history[tap.kind, tap.source]
        start = source.shape[1] - (x.step_count + tap.delay - steps.start) * x.sample_count
        taps.append(source[:, start : start + len(steps) * x.sample_count])
    return taps


@cache_by_plan
def _has_plain_ports(net: NetworkLike) -> bool:
    """Return whether `net` has a single undelayed input and no input or output processing."""
    plan = get_plan(net)
    ports = net.get_ports()
    return plan.is_static and not any(port.get_fitted_steps() for port in ports)


def _simulate_general(
    net: NetworkLike, P: Any, Pi: Any, Ai: Any, T: Any, nargout: int | None
) -> Any:
    plan = get_plan(net)
    require_sizes(net)
    warn_unused_states(net, Pi, Ai)
    if plan.input_sizes:
        x = parse_signals(align_to_ports(net, "inputs", P, "P"), plan.input_sizes, "P")
    else:
        x = parse_run_length(P, count_state_samples(Ai, net.numLayerDelays))
    if plan.direct_arguments and x.step_count:
        y = split_rows(
            _run_static_kernel(plan.direct_arguments, net.weights, x.arrays[0]), plan.output_sizes
        )
        history, raw_inputs = History(), x.arrays
    elif not plan.graph and _has_plain_ports(net) and x.step_count:
        reject_infinite(x.arrays[0], "P")
        y = simulate_output_layers(net, x.arrays, x.step_count * x.sample_count)
        history, raw_inputs = History(), x.arrays
    else:
        history, raw_inputs = build_history(net, x, Pi, Ai)
        y = _simulate_sequence(net, plan, history, x)
    values = [x.format_result(y)]
    if nargout is not None and nargout > 1:
        layers = [history.get(("LW", i), np.empty((0, 0))) for i in range(1, net.numLayers + 1)]
        values += [
            _extract_final_states(raw_inputs, net.numInputDelays, x, Pi),
            _extract_final_states(layers, net.numLayerDelays, x, Ai),
        ]
    if nargout is not None and nargout > 3:
        T = align_to_ports(net, "outputs", T, "T")
        t = (
            [np.zeros_like(a) for a in y]
            if is_empty(T)
            else parse_signals(T, plan.output_sizes, "T", x.sample_count).arrays
        )
        values.append(
            x.format_result([target - output for target, output in zip(t, y, strict=True)])
        )
        if nargout > 4:
            values.append(perform(net, x.format_result(t), values[0]))
    return select_results(values, nargout)


def _extract_final_states(
    arrays: list[Array], step_count: int, x: Signals, initial_states: Any
) -> Any:
    """Return the last `step_count` time steps of `arrays`, which are the final delay states."""
    final_steps = [array[:, array.shape[1] - step_count * x.sample_count :] for array in arrays]
    if x.form == "cell" or (step_count and is_cell(initial_states) and initial_states.size):
        return to_cell_sequence(final_steps, x.sample_count, step_count)
    return np.concatenate(final_steps) if step_count else np.empty((0, 0))


def _simulate_sequence(net: NetworkLike, plan: Plan, history: History, x: Signals) -> list[Array]:
    column_count = x.step_count * x.sample_count
    if plan.recurrent:
        a = _simulate_recurrent(net, plan, history, x)
        layer_outputs = [a[i] for i in plan.output_layers]
    else:
        taps = read_taps(plan, history, x, range(x.step_count))
        if plan.graph and plan.scales_outputs:
            arguments = (*plan.graph[:3], plan.tap_records)
            y = _run_static_kernel(arguments, net.weights, stack_rows(taps, column_count))
            return split_rows(y, plan.output_sizes)
        layer_outputs = simulate_output_layers(net, taps, column_count)
    ports = net.get_components("outputs").values()
    return [port.reverse_processing(end) for port, end in zip(ports, layer_outputs, strict=True)]


def _simulate_recurrent(
    net: NetworkLike, plan: Plan, history: History, x: Signals
) -> dict[int, Array]:
    """Fill in the layer outputs of `history`, and return them without the delay states."""
    start = net.numLayerDelays * x.sample_count
    a = {i: history["LW", i][:, start:] for i in plan.wiring.order}
    if plan.graph:
        simulate_time_steps(plan.graph, history.state_buffer, net.weights)
        return a
    for ts in range(x.step_count):
        taps = read_taps(plan, history, x, range(ts, ts + 1))
        for i, output in simulate_layers(net, taps, x.sample_count).items():
            a[i][:, ts * x.sample_count : (ts + 1) * x.sample_count] = output
    return a
