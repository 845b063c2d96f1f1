"""Conversion of a network to the engine's execution plan.

The engine has no time dimension. Each delayed signal that a weight reads is a *tap*, and the taps,
stacked, are the engine's input. A static network has one tap: its input, with no delay.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.data.processing import get_affine_coefficients
from nnclone.engine.graph import INPUT, LAYER, LINK, OUTPUT, Graph
from nnclone.engine.transfer import TRANSFER

from ..model.interface import NetworkLike


class Tap(NamedTuple):
    kind: str  # 'IW' reads an input, 'LW' a layer
    source: int
    delay: int
    size: int


class Wiring(NamedTuple):
    order: list[int]  # the layers, each after those that it reads without delay
    taps: list[Tap]
    first_rows: dict[int, int]  # of each layer, in the engine's block
    graph: Graph  # with no outputs


class Plan:
    """Data derived from a network, which `get_plan` fills in lazily. Network copies share it."""

    is_built = False
    wiring: Wiring
    has_user_transfer: bool
    output_graph: Graph  # the wiring with its outputs, whatever the layers compute
    graph: Graph | None  # output_graph, or None if some layer is not a sum of dot products
    input_sizes: list[int]  # in the user's units, like the next
    output_sizes: list[int]
    output_layers: list[int]
    recurrent: bool
    is_static: bool  # whether the only tap is the one input, with no delay
    scales_outputs: bool  # whether the graph itself reverses the output processing
    tap_records: np.ndarray  # the INPUT records that pass the taps unchanged
    distance_plan: Any = ...  # a DistancePlan or None, once `numpy_forward` has set it
    direct_arguments: tuple[Any, ...] | None = None  # kernel arguments for sim's fast path

    def __init__(self) -> None:
        self.results: dict[Any, Any] = {}  # by function; see `cache_by_plan`

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"results": {}}


def cache_by_plan[N: NetworkLike, T](function: Callable[[N], T]) -> Callable[[N], T]:
    """Store the result of ``function(net)`` in ``net.plan``, until a component changes.

    The result must depend on neither the weights, the network's own properties, learnFcn,
    learnParam nor rowNames, and the caller must not modify it.
    """

    @wraps(function)
    def wrapper(net: N) -> T:
        results = net.plan.results
        if function not in results:
            results[function] = function(net)
        return results[function]

    return wrapper


@cache_by_plan
def get_port_sizes(net: NetworkLike) -> tuple[list[int], list[int]]:
    """Return the sizes of the unprocessed inputs and targets of `net`."""
    inputs, outputs = net.get_components("inputs"), net.get_components("outputs")
    return [port.size for port in inputs.values()], [port.size for port in outputs.values()]


@cache_by_plan
def get_max_delays(net: NetworkLike) -> dict[str, int]:
    """Return the maximum input weight delay and the maximum layer weight delay of `net`."""
    max_delays = {"IW": 0, "LW": 0}
    for key in net.weight_slices:
        if key[0] != "b":
            max_delays[key[0]] = max([max_delays[key[0]], *net.components[key].delays.tolist()])
    return max_delays


@cache_by_plan
def get_transfer_names(net: NetworkLike) -> dict[int, str]:
    """Return the `transferFcn` of each layer of `net`, by layer number."""
    return {i: layer.transferFcn for i, layer in net.get_components("layers").items()}


def get_plan(net: NetworkLike) -> Plan:
    plan = net.plan
    if plan.is_built:
        return plan
    inputs, layers, outputs = (net.get_components(kind) for kind in ("inputs", "layers", "outputs"))
    weight_specs = []
    has_only_dot_products = all(layer.netInputFcn == "netsum" for layer in layers.values())
    for key, weight_slice in net.weight_slices.items():
        delays = () if key[0] == "b" else tuple(net.components[key].delays.tolist())
        weight_specs.append((*key, *weight_slice, delays))
        has_only_dot_products &= key[0] == "b" or net.components[key].weightFcn == "dotprod"
    # The engine cannot run a user-defined function, so its layer record is a placeholder.
    plan.has_user_transfer = any(layer.transferFcn not in TRANSFER for layer in layers.values())
    layer_specs = tuple(
        (layer.size, layer.transferFcn if layer.transferFcn in TRANSFER else "purelin")
        for layer in layers.values()
    )
    plan.wiring = wiring = _build_wiring(layer_specs, tuple(weight_specs))
    plan.input_sizes, plan.output_sizes = get_port_sizes(net)
    plan.output_layers = list(outputs)
    plan.recurrent = any(tap.kind == "LW" for tap in wiring.taps)

    output_records = [
        _create_output_records(port, wiring.first_rows[i]) for i, port in outputs.items()
    ]
    plan.scales_outputs = all(rows is not None for rows in output_records)
    if not plan.scales_outputs:
        output_records = [
            _create_identity_output_records(layers[i].size, wiring.first_rows[i]) for i in outputs
        ]
    records = np.array([row for rows in output_records for row in rows or ()], OUTPUT)
    plan.output_graph = wiring.graph._replace(outputs=records)
    is_compilable = has_only_dot_products and not plan.has_user_transfer
    plan.graph = plan.output_graph if is_compilable and outputs else None
    plan.tap_records = _create_identity_input_records(wiring.graph.input_count)

    plan.is_static = len(inputs) == 1 and [tap[:3] for tap in wiring.taps] == [("IW", 1, 0)]
    is_configured = all(port.is_configured() for port in (*inputs.values(), *outputs.values()))
    has_neurons = all(size for size, _ in layer_specs)
    if plan.graph and plan.is_static and is_configured and has_neurons and plan.scales_outputs:
        rows = _create_input_records(inputs[1])
        plan.direct_arguments = None if rows is None else (*plan.graph[:3], rows)
    plan.is_built = True
    return plan


@lru_cache(256)
def _build_wiring(
    layer_specs: tuple[tuple[int, str], ...], weight_specs: tuple[tuple[Any, ...], ...]
) -> Wiring:
    """Build the engine's wiring from `layer_specs` and `weight_specs`.

    They hold each layer's size and function, and each weight's slice and delays.
    """
    dependencies: dict[int, list[int]] = {i: [] for i in range(1, len(layer_specs) + 1)}
    tap_rows: dict[Tap, int] = {}
    row = 1
    for kind, i, j, _, _, column_count, delays in weight_specs:
        for delay in delays:
            tap = Tap(kind, j, delay, column_count // len(delays))
            if kind == "LW" and delay == 0:
                dependencies[i].append(j)
            elif tap not in tap_rows:
                tap_rows[tap], row = row, row + tap.size
    try:
        order = list(TopologicalSorter(dependencies).static_order())
    except CycleError as cycle:
        raise ValueError(
            f"Layers {cycle.args[1]} feed each other with no delay. "
            "Give one of those weights a delay: net.layerWeights[i, j].delays = [1]."
        ) from None

    input_count, first_rows = row - 1, {}
    for i in order:
        first_rows[i], row = row + 1, row + 1 + layer_specs[i - 1][0]
    layers: list[tuple[int, ...]] = []
    links: list[tuple[int, int, int]] = []
    for i in order:
        size, name = layer_specs[i - 1]
        segments = []  # first row, row count and offset of each link
        for kind, layer, j, offset, _, column_count, delays in weight_specs:
            if layer == i and kind == "b":
                segments.append((0, 1, offset))
            for k, delay in enumerate(delays if layer == i else ()):
                tap = Tap(kind, j, delay, column_count // len(delays))
                first_row = tap_rows[tap] if tap in tap_rows else first_rows[j]
                segments.append((first_row, tap.size, offset + k * tap.size * size))
        start = len(links)
        links += _merge_links(segments, set(first_rows.values()), input_count)
        function = list(TRANSFER).index(name), TRANSFER[name].normalization
        layers.append((first_rows[i], size, *function, start, len(links)))
    graph = Graph(
        np.array(layers, LAYER), np.array(links, LINK), np.empty(0, OUTPUT), input_count, row
    )
    return Wiring(order, list(tap_rows), first_rows, graph)


def _merge_links(
    segments: list[Any], layer_rows: set[int], input_count: int
) -> list[tuple[int, int, int]]:
    """Merge the `segments` whose rows are contiguous; their weights are always contiguous."""
    links: list[tuple[int, int, int]] = []
    for first_row, size, offset in segments:
        previous_link = links[-1] if links else (-1, 0, 0)
        if (
            previous_link[:2] == (0, 1) and first_row in layer_rows
        ):  # a bias takes the layer's row of ones
            links[-1] = (first_row - 1, size + 1, previous_link[2])
        elif previous_link[0] + previous_link[1] == first_row <= input_count:
            links[-1] = (previous_link[0], previous_link[1] + size, previous_link[2])
        elif size:
            links.append((first_row, size, offset))
    return links or [(0, 0, 0)]  # a layer that reads nothing has net input 0


def _get_affine_processing(port: Any) -> tuple[np.ndarray, Array, Array, Array] | None:
    """Return the processing of `port` as ``(x[rows] - origin)*gain + offset``, or None."""
    rows, scaling = np.arange(port.size), None
    for name, settings in port.get_fitted_steps():
        if name == "removeconstantrows" and scaling is None:
            rows = rows[np.asarray(settings["keep"], np.intp).ravel()]
        elif name in ("mapminmax", "mapstd"):
            origin, gain, offset = get_affine_coefficients(settings)
            if scaling:
                origin, gain, offset = (
                    scaling[0],
                    scaling[1] * gain,
                    (scaling[2] - origin) * gain + offset,
                )
            scaling = origin, gain, offset
        else:
            return None
    return rows, *(scaling or (np.zeros(len(rows)), np.ones(len(rows)), np.zeros(len(rows))))


@lru_cache(64)
def _create_identity_input_records(size: int) -> np.ndarray:
    return np.array([(row, 0.0, 1.0, 0.0) for row in range(size)], INPUT)


def _create_input_records(port: Any) -> np.ndarray | None:
    if not port.get_fitted_steps():
        return _create_identity_input_records(port.size)
    affine = _get_affine_processing(port)
    return affine and np.array(list(zip(*(x.tolist() for x in affine), strict=True)), INPUT)  # type: ignore[return-value]


def _create_identity_output_records(size: int, first_row: int) -> list[tuple[int, float, float]]:
    return [(first_row + k, 1.0, 0.0) for k in range(size)]


def _create_output_records(port: Any, first_row: int) -> list[tuple[int, float, float]] | None:
    if not port.get_fitted_steps():
        return _create_identity_output_records(port.size, first_row)
    if (affine := _get_affine_processing(port)) is None:
        return None
    records = [(0, 0.0, 0.0)] * port.size
    if port.processedSize < port.size:  # a removed row has gain 0 and a constant offset
        constants = port.reverse_processing(np.zeros((port.processedSize, 1)))[:, 0].tolist()
        records = [(0, 0.0, constant) for constant in constants]
    for k, (row, origin, gain, offset) in enumerate(
        zip(*(x.tolist() for x in affine), strict=True)
    ):
        records[row] = (first_row + k, 1 / gain, origin - offset / gain)
    return records
