"""The general forward pass in NumPy, for any weight function and net input function."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.batch.distance import simulate_distance_plan

from ..functions.transfer import apply_transfer
from ..functions.weight_functions import NET_INPUT_FUNCTIONS, WEIGHT_FUNCTIONS
from ..model.interface import ComponentKey, NetworkLike
from .distance import create_distance_plan
from .plan import cache_by_plan, get_plan
from .signals import split_rows, stack_rows

MAX_BLOCK_ELEMENTS = 2**20  # neuron outputs stored at one time


class LayerActivations(NamedTuple):
    inputs: dict[ComponentKey, Array]  # the input of each weight matrix
    terms: dict[ComponentKey, Array]  # the bias and the weighted inputs
    n: Array
    a: Array


@cache_by_plan
def _get_output_layer_sizes(net: NetworkLike) -> list[int]:
    return [net.components["layers", i, 1].size for i in get_plan(net).output_layers]


def simulate_output_layers(net: NetworkLike, taps: list[Array], column_count: int) -> list[Array]:
    """Return the outputs of the network's output layers for `column_count` columns of `taps`."""
    plan = get_plan(net)
    if plan.distance_plan is ...:
        plan.distance_plan = create_distance_plan(net, plan)
    sizes = _get_output_layer_sizes(net)
    if plan.distance_plan:
        return split_rows(simulate_distance_plan(plan.distance_plan, net.weights, taps[0]), sizes)
    y = [np.empty((size, column_count)) for size in sizes]
    width = max(MAX_BLOCK_ELEMENTS // plan.wiring.graph.row_count, 1)
    for start in range(0, column_count, width):
        block = slice(start, start + width)
        a = simulate_layers(net, [tap[:, block] for tap in taps], min(width, column_count - start))
        for i, output in zip(plan.output_layers, y, strict=True):
            output[:, block] = a[i]
    return y


def simulate_layers(net: NetworkLike, taps: list[Array], column_count: int) -> dict[int, Array]:
    """Return each layer's output, by layer number, for the tap values `taps`."""
    return {
        i: layer.a for i, layer in compute_activations(net, net.weights, taps, column_count).items()
    }


def compute_activations(
    net: NetworkLike, w: Array, taps: list[Array], column_count: int
) -> dict[int, LayerActivations]:
    """Return each layer's activations for the weights `w`, in evaluation order."""
    wiring, layers = get_plan(net).wiring, {}
    signals = {tap[:3]: values for tap, values in zip(wiring.taps, taps, strict=True)}
    for i in wiring.order:
        layer, inputs = net.components["layers", i, 1], {}
        terms = {
            key: weight_slice.get_matrix(w)
            for key, weight_slice in net.weight_slices.items()
            if key[1] == i
        }
        for key in terms:
            if key[0] != "b":
                weight = net.components[key]
                delayed = [signals[key[0], key[2], d] for d in weight.delays.tolist()]
                inputs[key] = stack_rows(delayed, column_count)
                terms[key] = WEIGHT_FUNCTIONS[weight.weightFcn](terms[key], inputs[key])
        n = reduce(NET_INPUT_FUNCTIONS[layer.netInputFcn], terms.values()) if terms else np.zeros(1)
        n = np.broadcast_to(n, (layer.size, column_count))
        layers[i] = LayerActivations(inputs, terms, n, apply_transfer(layer.transferFcn, n))
        signals["LW", i, 0] = layers[i].a
    return layers
