"""Export of a network without delays, and its processing steps, as an ONNX model."""

import json
from functools import reduce
from typing import Any

import numpy as np

from nnclone.core.struct import Struct
from nnclone.data.processing import PROCESSES, get_affine_coefficients, get_unknown_row_layout
from nnclone.engine.transfer import Normalization
from nnclone.network.functions.weight_functions import NET_INPUT_FUNCTIONS
from nnclone.network.model.network import Network
from nnclone.network.model.user_transfer import TRANSFER_FUNCTIONS
from nnclone.network.simulation.distance import get_evaluated_transfer
from nnclone.network.simulation.plan import get_plan

from .onnx_graph import GraphBuilder, Tensor


def serialize_onnx_model(net: Network, has_sample_rows: bool) -> bytes:
    """Return `net` as ONNX bytes. `has_sample_rows` transposes the inputs and outputs."""
    if net.numInputDelays + net.numLayerDelays:
        raise ValueError(
            "genFunction writes .onnx only for networks without delays. "
            "A .py or .m file supports delays."
        )
    graph, metadata = GraphBuilder(), {}

    def declare_port(prefix: str, number: int, port_count: int, port: Any) -> tuple[str, list]:
        name = f"{prefix}{number}" if port_count > 1 else prefix
        if port.rowNames:
            metadata[f"{name}_names"] = json.dumps(port.rowNames, ensure_ascii=False)
        return name, ["samples", port.size] if has_sample_rows else [port.size, "samples"]

    def orient_samples(x: Tensor) -> Tensor:
        return graph.add_node("Transpose", x, perm=[1, 0]) if has_sample_rows else x

    signals = {}
    for j, port in net.get_components("inputs").items():
        x = orient_samples(graph.add_input(*declare_port("x", j, net.numInputs, port)))
        for function, settings in port.get_fitted_steps():
            x = _apply_step(function, settings, x)
        signals["IW", j] = x
    for i in get_plan(net).wiring.order:
        signals["LW", i] = _trace_layer(graph, net, i, signals)
    for number, (i, port) in enumerate(net.get_components("outputs").items(), 1):
        y = signals["LW", i]
        for function, settings in reversed(port.get_fitted_steps()):
            y = _reverse_step(function, settings, y)
        graph.add_output(*declare_port("y", number, net.numOutputs, port), orient_samples(y))
    return graph.serialize(net.name or "network", metadata)


def _apply_step(function: str, settings: Struct, x: Any) -> Tensor:
    if function in ("mapminmax", "mapstd"):
        xoffset, gain, yoffset = (c[:, None] for c in get_affine_coefficients(settings))
        return (x - xoffset) * gain + yoffset
    if function == "removeconstantrows":
        return x.take_rows(settings.keep)
    if function == "processpca":
        return np.reshape(settings.transform, (settings.yrows, -1)) @ x
    if function != "fixunknowns":
        raise ValueError(f"genFunction cannot write {function!r}.")
    means, order = get_unknown_row_layout(settings)
    is_missing = np.isnan(x)
    filled_inputs = np.where(is_missing, means[:, None], x)
    return x.graph.add_node("Concat", filled_inputs, 1 - is_missing, axis=0).take_rows(order)


def _reverse_step(function: str, settings: Struct, y: Any) -> Tensor:
    if function in ("mapminmax", "mapstd"):
        xoffset, gain, yoffset = (c[:, None] for c in get_affine_coefficients(settings))
        return (y - yoffset) / gain + xoffset
    if function == "processpca":
        return np.reshape(settings.transform, (settings.yrows, -1)).T @ y
    if function != "removeconstantrows":
        raise ValueError(f"genFunction cannot write {function!r} for an output.")
    constants = PROCESSES[function].reverse(np.zeros((settings.yrows, 1)), settings)
    rows = np.full(len(constants), settings.yrows)  # a removed row reads an appended row of zeros
    rows[np.ravel(settings.keep).astype(np.intp)] = np.arange(settings.yrows)
    padded_outputs = y.graph.add_node("Pad", y, np.array([0, 0, 1, 0], np.int64))
    return padded_outputs.take_rows(rows) + constants


def _trace_layer(graph: GraphBuilder, net: Network, i: int, signals: dict[Any, Tensor]) -> Tensor:
    terms: list[Any] = []
    keys = [key for key in net.weight_slices if key[1] == i]
    if all(key[0] == "b" for key in keys):
        raise ValueError(f"genFunction cannot write layer {i}: it sums no weighted inputs.")
    for key in keys:
        weight_type, _, j = key
        name = f"b{i}" if weight_type == "b" else f"{weight_type}{i}_{j}"
        term = graph.add_constant(net.weight_slices[key].get_matrix(net.weights), name)
        if weight_type != "b":
            term = _trace_weight_function(
                net.components[key].weightFcn, term, signals[weight_type, j]
            )
        terms.append(term)
    layer = net.layers[i]
    n = reduce(NET_INPUT_FUNCTIONS[layer.netInputFcn], terms)
    return _trace_transfer(get_evaluated_transfer(net, i), n, layer.size)


def _trace_weight_function(function: str, w: Any, p: Any) -> Any:
    if function == "dotprod":
        return w @ p
    if function == "normprod":
        return w @ p / p.reduce("ReduceSum", 0)
    difference = w.graph.add_node("Unsqueeze", w, np.array([2], np.int64)) - p  # S x R x Q
    if function == "mandist":
        return abs(difference).reduce("ReduceSum", 1, keepdims=False)
    if function == "boxdist":
        distance = abs(difference).reduce("ReduceMax", 1, keepdims=False)
        return _propagate_nan(distance, p)
    distance = np.sqrt((difference * difference).reduce("ReduceSum", 1, keepdims=False))
    return -distance if function == "negdist" else distance


def _trace_transfer(name: str, n: Any, size: int) -> Tensor:
    graph, function = n.graph, TRANSFER_FUNCTIONS[name]
    if name == "tansig":
        return graph.add_node("Tanh", n)
    try:
        a = graph.to_double(function.formula(n))
    except (TypeError, AttributeError) as error:
        raise ValueError(f"genFunction cannot write {name!r} to ONNX: {error}.") from None
    if function.normalization == Normalization.SOFT:
        return graph.add_node("Softmax", a, axis=0)
    if function.normalization == Normalization.HARD:
        winner = graph.cast_to_double(graph.add_node("ArgMax", a, axis=0))
        return _propagate_nan(winner == np.arange(size)[:, None], a)
    return a


def _propagate_nan(result: Any, source: Any) -> Any:
    """Return `result`, with NaN in each column in which `source` contains NaN."""
    nan_count = source.graph.to_double(np.isnan(source)).reduce("ReduceSum", 0)
    return np.where(nan_count > 0, np.nan, result)
