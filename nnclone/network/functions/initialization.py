"""Configuration of sizes from data, and weight initialization."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, is_finite
from nnclone.core.validation import create_network_error
from nnclone.engine.transfer import TRANSFER

from ..model.interface import ComponentKey
from ..model.named_rows import record_row_names
from ..model.network import Network
from ..model.ports import compute_row_ranges
from ..model.templates import get_template, store_template
from ..model.user_transfer import TRANSFER_FUNCTIONS
from ..simulation.plan import cache_by_plan, get_port_sizes, get_transfer_names
from ..simulation.signals import (
    Signals,
    is_empty,
    parse_inputs_and_targets,
    parse_signals,
    reject_infinite,
)
from .nguyen_widrow import NguyenWidrow
from .weight_functions import (
    DATA_INITIALIZERS,
    WEIGHT_INITIALIZERS,
    build_class_matrix,
    draw_symmetric_uniform,
    map_to_principal_components,
)


def require_network(net: Any, function: str) -> Network:
    if not isinstance(net, Network):
        raise create_network_error(function, net)
    return net


def init(net: Network) -> Network:
    """Return a copy of the network with new initial weights, drawn in MATLAB's order.

    Parameters
    ----------
    net : Network
        The network, which is not modified.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    net = require_network(net, "init").copy()
    initialize_weights(net)
    return net


def revert(net: Network) -> Network:
    """Return a copy of the network with the weights of its last initialization.

    If its sizes have changed since then, new weights are drawn, as by `init`.

    Parameters
    ----------
    net : Network
        The network, which is not modified.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    if (initial_weights := require_network(net, "revert").initial_weights) is None:
        return init(net)  # its sizes have changed since
    net = net.copy()
    net.weights, net.tr = initial_weights, None
    return net


def configure(net: Network, x: Any, t: Any = None) -> Network:
    """Return a copy of the network with sizes and processing fitted to data, and new weights.

    ``configure(net, 'inputs', x)`` and ``configure(net, 'outputs', t)`` fit only that side.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    x : array_like, shape (R, Q), cell or str
        The inputs, or 'inputs' or 'outputs'.
    t : array_like, shape (S, Q), or cell, optional
        The targets, or the data that the string `x` names.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    net = require_network(net, "configure").copy()
    any_input_sizes, any_output_sizes = ([0] * len(sizes) for sizes in get_port_sizes(net))
    if isinstance(x, str):
        if x.lower().rstrip("s") not in ("input", "output", "target"):
            raise ValueError(f"configure got {x!r}; expected data, 'inputs' or 'outputs'.")
        x, t = (t, None) if x.lower().startswith("input") else (None, t)
    if is_empty(t):
        fit_ports(net, parse_signals(x, any_input_sizes, "P"), None)
    elif is_empty(x):
        fit_ports(net, None, parse_signals(t, any_output_sizes, "T"))
    else:
        fit_ports(net, *parse_inputs_and_targets(x, t, any_input_sizes, any_output_sizes))
    initialize_weights(record_row_names(net, x, t))
    return net


def fit_ports(net: Network, x: Signals | None, t: Signals | None, refit: bool = True) -> None:
    """Fit the inputs of `net` to `x` and its outputs to `t`.

    If `refit` is false, ports that are already configured are skipped.
    """
    inputs, targets = x.arrays if x else [], t.arrays if t else []
    key = None
    if (snapshot := net.get_unmaterialized_snapshot()) and _is_fitted_by_ranges(net):
        ranges = [compute_row_ranges(array) for array in inputs + targets]
        if all(map(is_finite, ranges)):
            inputs, targets = ranges[: len(inputs)], ranges[len(inputs) :]
            key = snapshot, refit, len(inputs), *[array.tobytes() for array in ranges]
    if (template := get_template(key)) is not None:
        net.adopt_components(template)
        return
    for kind, arrays, name in (("inputs", inputs, "P"), ("outputs", targets, "T")):
        for port, array in zip(net.get_components(kind).values(), arrays, strict=False):
            if refit or not port.is_configured():
                reject_infinite(array, name)
                port.fit(array)
                if refit:
                    port.rowNames = ()
                if kind in _get_example_kinds(net):
                    port.store_example(array)
    if key:
        store_template(key, net)


def _get_example_kinds(net: Network) -> set[str | None]:
    """Return the kinds of port ('inputs', 'outputs') whose data a weight initializer reads."""
    components = net.components
    return {DATA_INITIALIZERS.get(components[key].initFcn) for key in net.weight_slices} - {None}


@cache_by_plan
def _is_fitted_by_ranges(net: Network) -> bool:
    return not _get_example_kinds(net) and all(x.is_fitted_by_range() for x in net.get_ports())


@cache_by_plan
def _has_fitted_ports(net: Network) -> bool:
    return all(port.is_configured() for port in net.get_ports())


def reject_column_vectors(x: Array, t: Array) -> None:
    """Raise if `x` and `t` are long column vectors, which are probably transposed samples."""
    if x.shape == t.shape and x.shape[1] == 1 and len(x) > 4:
        raise ValueError(
            f"P and T are both {len(x)}x1, which is one sample of {len(x)} inputs. Samples are "
            "columns, so try P.T and T.T (P' and T' in MATLAB)."
        )


def configure_if_needed(net: Network, x: Signals, t: Signals | None) -> None:
    """Fit the unconfigured ports of `net` in place, and initialize it if its sizes change."""
    if _has_fitted_ports(net):
        return
    previous_slices = net.weight_slices
    if t and get_port_sizes(net)[0][:1] == [0]:
        reject_column_vectors(x.arrays[0], t.arrays[0])
    fit_ports(net, x, t, refit=False)
    if net.weight_slices != previous_slices:
        initialize_weights(net)


def initialize_weights(net: Network) -> None:
    """Initialize `net` in place, layer by layer: the weights first, then the bias."""
    weights = net.weights.copy()
    if net.initFcn:
        # The user can redefine a transfer function, and with it the ranges.
        is_builtin = TRANSFER.keys() >= set(get_transfer_names(net).values())
        for initialize in (_get_initializers if is_builtin else _create_initializers)(net):
            initialize(net, weights)
    net.__dict__.update(weights=weights, initial_weights=weights.copy(), tr=None)


def _create_initializers(net: Network) -> list[Callable[[Network, Array], None]]:
    """Return a function for each layer of `net` that writes the layer's initial weights."""
    initializers: list[Callable[[Network, Array], None]] = []
    for i, layer in net.get_components("layers").items():
        keys = [key for key in net.weight_slices if key[1] == i and key[0] != "b"]
        bias = net.weight_slices.get(("b", i, 1))
        if layer.initFcn == "initwb":
            initializers.append(partial(_initialize_each, keys + [("b", i, 1)] if bias else keys))
        elif layer.initFcn == "initnw" and (keys or bias):
            ranges = [row for key in keys for row in _get_source_ranges(net, key)]
            is_weighted_sum = layer.netInputFcn == "netsum" and all(
                net.components[key].weightFcn == "dotprod" for key in keys
            )
            low, high = TRANSFER_FUNCTIONS[layer.transferFcn].active
            # A layer's matrices are contiguous, and follow its bias.
            start = net.weight_slices[keys[0]].offset if keys else 0
            spans = (
                slice(start, start + layer.size * len(ranges)),
                bias.span if bias else slice(0, 0),
            )
            if bias and is_weighted_sum and 0 < high - low < math.inf:
                method = NguyenWidrow(layer.size, ranges, low, high)
                initializers.append(partial(_initialize_nguyen_widrow, method, *spans))
            else:
                initializers.append(partial(_initialize_uniform, *spans))
    return initializers


_get_initializers = cache_by_plan(_create_initializers)


def _initialize_nguyen_widrow(
    method: NguyenWidrow, weight_span: slice, bias_span: slice, _: Network, weights: Array
) -> None:
    W, weights[bias_span] = method.draw_weights()
    weights[weight_span] = W.ravel(order="F")


def _initialize_uniform(weight_span: slice, bias_span: slice, _: Network, weights: Array) -> None:
    weight_count = weight_span.stop - weight_span.start
    values = draw_symmetric_uniform(weight_count + bias_span.stop - bias_span.start, 1).ravel()
    weights[weight_span], weights[bias_span] = values[:weight_count], values[weight_count:]


def _initialize_each(keys: list[ComponentKey], net: Network, weights: Array) -> None:
    """Apply the initFcn of each weight matrix and bias in `keys`."""
    for key in keys:
        matrix, function = net.weight_slices[key].get_matrix(weights), net.components[key].initFcn
        if function in DATA_INITIALIZERS:
            if matrix.size:
                matrix[:] = _compute_weights_from_data(net, key)
        elif initializer := WEIGHT_INITIALIZERS[function]:
            ranges = [(1.0, 1.0)] if key[0] == "b" else _get_source_ranges(net, key)
            matrix[:] = initializer(len(matrix), np.reshape(ranges, (-1, 2)))


def _compute_weights_from_data(net: Network, key: ComponentKey) -> Array:
    layer, function = net.layers[key[1]], net.components[key].initFcn
    if function == "initsompc" and key[0] == "IW":
        port = net.get_source(key)
        x = (
            port.apply_processing(port.exampleInput)
            if port.exampleInput.size
            else port.processedRange
        )
        positions = layer.positions if layer.positions.size else np.arange(layer.size)[None]
        return np.tile(map_to_principal_components(positions, x), len(net.components[key].delays))
    if function == "initlvq" and key[0] == "LW" and (port := net.outputs[key[1]]):
        t = port.exampleOutput if port.exampleOutput.size else np.ones((layer.size, 1))
        return build_class_matrix(
            net.weight_slices[key].column_count, np.nansum(np.maximum(t, 0), axis=1)
        )
    raise ValueError(
        f"{function} cannot initialize this weight. 'initsompc' is for input weights, and "
        "'initlvq' for the layer weights into an output."
    )


def _get_source_ranges(net: Network, key: ComponentKey) -> list[tuple[float, float]]:
    """Return the input range of each column of the weight matrix `key` in `net`.

    An unbounded range is replaced by [0, 1] or [-1, 1].
    """
    source = net.get_source(key)
    if key[0] == "IW":
        ranges = source.processedRange.tolist()
    else:
        ranges = [TRANSFER_FUNCTIONS[source.transferFcn].output] * source.size
    bounded_ranges = [
        (low, high) if -math.inf < low <= high < math.inf else (0.0 if low >= 0 else -1.0, 1.0)
        for low, high in ranges
    ]
    return bounded_ranges * len(net.components[key].delays)
