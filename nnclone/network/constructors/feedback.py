"""Opening and closing feedback loops, and shifting input delays."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.nargout import select_results
from nnclone.core.validation import require_integer

from ..functions.initialization import require_network
from ..model.interface import ComponentKey
from ..model.network import Network
from ..simulation.signals import count_state_samples, parse_delay_states, to_cell_sequence


def closeloop(net: Network, xi: Any = None, ai: Any = None, *, nargout: int | None = None) -> Any:
    """Return a copy of the network that reads its own predictions instead of measured outputs.

    ``netc, xic, aic = closeloop(net, xi, ai)`` also converts delay states, to forecast from them.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    xi, ai : cell, optional
        The input and layer delay states of `net`, to convert.
    nargout : int, optional
        The number of results to return.

    Returns
    -------
    netc : Network
        The closed-loop network.
    xic, aic : cell
        Its input and layer delay states, returned if `xi` is passed.
    """
    closed_net = require_network(net, "closeloop").copy()
    for i, output in closed_net.get_components("outputs").items():
        if (j := get_feedback_input(closed_net, i)) is None:
            continue
        feedback_input = closed_net.inputs[j]
        if _has_different_processing(feedback_input, output):
            raise ValueError(
                f"Input {j} and the output that it carries are processed differently, so the loop "
                "cannot close. Give both the same processFcns, then configure and train again."
            )
        new_keys = {
            key: ("LW", key[1], i) for key in closed_net.weight_slices if key[::2] == ("IW", j)
        }
        _rekey_components(closed_net, new_keys, output.feedbackDelay)
        output.feedbackInput, output.feedbackMode = None, "closed"
        _remove_input(closed_net, j)
    return _convert_delay_states(net, closed_net, xi, ai, nargout)


def openloop(net: Network, xi: Any = None, ai: Any = None, *, nargout: int | None = None) -> Any:
    """Return a copy of `net` that reads measured outputs as its last input, inverting `closeloop`.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    xi, ai : cell, optional
        The input and layer delay states of `net`, to convert.
    nargout : int, optional
        The number of results to return.

    Returns
    -------
    neto : Network
        The open-loop network.
    xio, aio : cell
        Its input and layer delay states, returned if `xi` is passed.
    """
    open_net = require_network(net, "openloop").copy()
    for i, output in open_net.get_components("outputs").items():
        if output.feedbackMode != "closed":
            continue
        open_net.numInputs = j = open_net.numInputs + 1
        feedback_input = open_net.inputs[j]
        feedback_input.copy_processing(output)
        feedback_input.name, feedback_input.size, feedback_input.feedbackOutput = (
            output.name,
            output.size,
            i,
        )
        reader_keys = [key for key in open_net.weight_slices if key[::2] == ("LW", i)]
        new_keys = {
            key: ("IW", key[1], j) for key in reader_keys if open_net.components[key].delays.all()
        }
        _rekey_components(open_net, new_keys, -output.feedbackDelay)
        output.feedbackInput, output.feedbackMode = j, "open"
    return _convert_delay_states(net, open_net, xi, ai, nargout)


def sp2narx(net: Network) -> Network:
    """Close the loop of a series-parallel NARX network. This is the older name of `closeloop`.

    Parameters
    ----------
    net : Network
        The network, which is not modified.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    return closeloop(net)


def removedelay(net: Network, n: Any = 1) -> Network:
    """Return a copy of `net` that predicts `n` steps earlier: y(t+1) as soon as x(t) is known.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    n : int, default 1
        The number of time steps to subtract from every input delay.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    return _shift_input_delays(require_network(net, "removedelay"), -require_integer(n, "n"))


def adddelay(net: Network, n: Any = 1) -> Network:
    """Return a copy of `net` that predicts `n` steps later, inverting `removedelay`.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    n : int, default 1
        The number of time steps to add to every input delay.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    return _shift_input_delays(require_network(net, "adddelay"), require_integer(n, "n"))


def get_feedback_input(net: Network, i: int) -> int | None:
    """Return the number of the input fed by layer `i`'s output in an open loop, or None."""
    output = net.outputs[i]
    if (output.feedbackMode == "open") == (output.feedbackInput is None):
        raise ValueError(
            f"Output {i} has the feedbackMode {output.feedbackMode!r}, but its connections do not "
            "agree. Do not assign feedbackMode; call openloop or closeloop."
        )
    return output.feedbackInput


def _shift_input_delays(net: Network, step_count: int) -> Network:
    net = net.copy()
    for key in [key for key in net.weight_slices if key[0] == "IW"]:
        _shift_delays(net.components[key], step_count)
    for output in net.get_components("outputs").values():
        output.feedbackDelay -= step_count
    return net


def _shift_delays(weight: Any, step_count: int) -> None:
    if (weight.delays + step_count < 0).any():
        raise ValueError(
            f"The delays {weight.delays} cannot be reduced by {-step_count}: a negative delay "
            "would read future inputs."
        )
    weight.delays = weight.delays + step_count


def _has_different_processing(feedback_input: Any, output: Any) -> bool:
    if not output.get_fitted_steps() and not feedback_input.get_fitted_steps():
        return False
    sample_input = (output if output.get_fitted_steps() else feedback_input).range
    return feedback_input.size != output.size or not np.array_equal(
        feedback_input.apply_processing(sample_input), output.apply_processing(sample_input)
    )


def _rekey_components(
    net: Network, new_keys: dict[ComponentKey, ComponentKey], extra_delay: int = 0
) -> None:
    """Move the components of `net` to `new_keys`, and add `extra_delay` to their delays.

    The weight values are preserved.
    """
    if occupied_keys := [
        key for key in new_keys.values() if key in net.components and key not in new_keys
    ]:
        raise ValueError(
            f"The loop needs net.LW{list(occupied_keys[0][1:])}, which is connected already."
        )
    previous_layout = net.weight_slices, net.weights, net.initial_weights
    moved_components = {
        new_value: net.components.pop(old_value) for old_value, new_value in new_keys.items()
    }
    for key, component in moved_components.items():
        net.components[key], component._key = component, key
    net.update_weight_layout()
    old_slices, *vectors = previous_layout
    for name, old_value in zip(("weights", "initial_weights"), vectors, strict=True):
        if old_value is not None:
            new_value = np.empty_like(old_value)
            for key, weight_slice in old_slices.items():
                new_value[net.weight_slices[new_keys.get(key, key)].span] = old_value[
                    weight_slice.span
                ]
            setattr(net, name, new_value)
    for component in moved_components.values() if extra_delay else ():
        _shift_delays(component, extra_delay)


def _remove_input(net: Network, j: int) -> None:
    """Renumber the unconnected input `j` as the last input, and remove it."""
    new_numbers = {k: k - 1 for k in range(j + 1, net.numInputs + 1)} | {j: net.numInputs}
    new_keys = {("inputs", old, 1): ("inputs", new, 1) for old, new in new_numbers.items()}
    for kind, i, k in net.weight_slices:
        if kind == "IW" and k in new_numbers:
            new_keys[kind, i, k] = (kind, i, new_numbers[k])
    _rekey_components(net, new_keys)
    net.numInputs -= 1
    for output in net.get_components("outputs").values():
        output.feedbackInput = new_numbers.get(output.feedbackInput, output.feedbackInput)


def _convert_delay_states(
    old_net: Network, new_net: Network, xi: Any, ai: Any, nargout: int | None
) -> Any:
    """Return `new_net`, and the delay states `xi` and `ai` of `old_net` converted for it."""
    if (nargout or (1 if xi is None else 3)) == 1:
        return new_net
    sample_count = max(
        count_state_samples(xi, old_net.numInputDelays),
        count_state_samples(ai, old_net.numLayerDelays),
    )
    ports, layers = (
        old_net.get_components("inputs").values(),
        old_net.get_components("layers").values(),
    )
    input_states = parse_delay_states(
        xi, [port.size for port in ports], old_net.numInputDelays, sample_count, "xi"
    )
    layer_states = parse_delay_states(
        ai, [layer.size for layer in layers], old_net.numLayerDelays, sample_count, "ai"
    )
    inputs = [
        x
        for x, port in zip(input_states, ports, strict=True)
        if not _is_closed_feedback_input(port, new_net)
    ]
    for i, output in old_net.get_components("outputs").items():
        if output.feedbackMode != new_net.outputs[i].feedbackMode:
            if output.feedbackDelay:
                raise ValueError("Convert delay states before removedelay or adddelay, not after.")
            if output.feedbackMode == "open":
                layer_states[i - 1] = output.apply_processing(
                    input_states[output.feedbackInput - 1]
                )
            else:
                inputs.append(output.reverse_processing(layer_states[i - 1]))
    cells = [
        to_cell_sequence(
            [_take_last_columns(x, step_count * sample_count) for x in arrays],
            sample_count,
            step_count,
        )
        for arrays, step_count in (
            (inputs, new_net.numInputDelays),
            (layer_states, new_net.numLayerDelays),
        )
    ]
    return select_results([new_net, *cells], nargout)


def _is_closed_feedback_input(port: Any, new_net: Network) -> bool:
    return (
        bool(port.feedbackOutput) and new_net.outputs[port.feedbackOutput].feedbackMode == "closed"
    )


def _take_last_columns(x: Array, column_count: int) -> Array:
    return np.hstack([np.zeros((len(x), column_count)), x])[:, x.shape[1] :]
