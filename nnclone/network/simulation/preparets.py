"""The function `preparets`, which prepares time series data for a network with delays."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape, is_cell, to_matrix
from nnclone.core.nargout import select_results

from ..constructors.feedback import get_feedback_input
from ..functions.initialization import require_network
from ..model.network import Network
from .signals import Signals, is_empty, parse_signals, to_cell_sequence


def preparets(
    net: Network,
    Xnf: Any = None,
    Tnf: Any = None,
    Tf: Any = None,
    EW: Any = None,
    *,
    nargout: int | None = None,
) -> Any:
    """Split time series into delay states and data: ``Xs, Xi, Ai, Ts = preparets(net, x, t, y)``.

    Use the results as in ``train(net, Xs, Ts, Xi, Ai)`` and ``net(Xs, Xi, Ai)``.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    Xnf, Tnf, Tf : cell, optional
        The inputs, the targets that are not fed back, and the targets that are. Each is a sequence,
        as from `con2seq`, or empty.
    EW : cell, optional
        The error weights. The default is 1.
    nargout : int, default 4
        The number of results to return.

    Returns
    -------
    Xs, Xi, Ai, Ts : cell
        The inputs, the input and layer delay states, and the targets.
    EWs : cell
        The error weights of the remaining time steps.
    shift : int
        The number of time steps that became delay states.
    """
    inputs, outputs = (
        require_network(net, "preparets").get_components("inputs"),
        net.get_components("outputs"),
    )
    feedback_sources = {j: i for i in outputs if (j := get_feedback_input(net, i))}
    feedback_outputs = [i for i, port in outputs.items() if port.feedbackMode != "none"]
    if feedback_outputs == list(outputs) and is_empty(Tf) and not is_empty(Tnf):
        raise ValueError("This network's targets are fed back, so: preparets(net, x, [], y).")
    x, external_inputs = _parse_port_series(
        Xnf, "Xnf", {j: inputs[j] for j in inputs if j not in feedback_sources}, True
    )
    t, plain_targets = _parse_port_series(
        Tnf, "Tnf", {i: outputs[i] for i in outputs if i not in feedback_outputs}, False
    )
    y, feedback_targets = _parse_port_series(
        Tf, "Tf", {i: outputs[i] for i in feedback_outputs}, bool(feedback_outputs)
    )
    shapes = {
        (data.step_count, data.sample_count)
        for data in (external_inputs, plain_targets, feedback_targets)
        if data
    }
    if len(shapes) != 1:
        raise ValueError(
            f"The series have {sorted(shapes)} time steps and samples; expected equal sizes."
        )
    [(step_count, sample_count)] = shapes
    shift = max(net.numInputDelays, net.numLayerDelays)
    if step_count < shift:
        raise ValueError(
            f"The series has {step_count} time step(s), but the delays need {shift} first."
        )

    def slice_steps(arrays: list[Array], start: int, stop: int) -> Any:
        return to_cell_sequence(
            [a[:, start * sample_count :] for a in arrays], sample_count, stop - start
        )

    sources = [y[feedback_sources[j]] if j in feedback_sources else x[j] for j in inputs]
    shifted_targets = {
        i: _advance_series(a, outputs[i].feedbackDelay * sample_count)
        for i, a in sorted((t | y).items())
    }
    states = [
        outputs[i].apply_processing(shifted_targets[i])
        if i in y and outputs[i].feedbackMode == "closed"
        else np.zeros((layer.size, shift * sample_count))
        for i, layer in net.get_components("layers").items()
    ]
    if is_cell(EW) and EW.shape[-1] == step_count:
        EW = EW[..., shift:]
    values = [
        slice_steps(sources, shift, step_count),
        slice_steps(sources, shift - net.numInputDelays, shift),
        slice_steps(states, shift - net.numLayerDelays, shift),
        slice_steps(list(shifted_targets.values()), shift, step_count),
        to_cell_sequence([np.ones((1, 1))], 1, 1) if is_empty(EW) else EW,
        shift,
    ]
    return select_results(values, nargout, default=4)


def _parse_port_series(
    data: Any, name: str, ports: dict[int, Any], is_required: bool
) -> tuple[dict[int, Array], Signals | None]:
    """Parse `data` into a series for each of `ports`, by number. Also return its `Signals`."""
    if is_empty(data) and not (is_required and ports):
        return {}, None
    if is_empty(data) or not ports:
        raise ValueError(
            f"This network takes {len(ports)} series as {name}. The calls are preparets(net, x, t) "
            "without feedback, preparets(net, x, [], y) for narxnet and preparets(net, [], [], y) "
            "for narnet."
        )
    if not is_cell(data):
        raise TypeError(
            f"{name} is a {format_shape(to_matrix(data, name))} matrix, whose columns "
            "count as separate "
            f"samples. Make them time steps: con2seq({name})."
        )
    signals = parse_signals(data, [port.size for port in ports.values()], name)
    return dict(zip(ports, signals.arrays, strict=True)), signals


def _advance_series(x: Array, column_count: int) -> Array:
    """Shift `x` earlier by `column_count` columns, padding with NaN."""
    padding = np.full((len(x), abs(column_count)), np.nan)
    return np.hstack([padding, x, padding])[:, abs(column_count) + column_count :][:, : x.shape[1]]
