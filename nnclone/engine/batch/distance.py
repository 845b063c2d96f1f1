"""The forward pass of a network whose first layer computes distances.

Samples are processed in small blocks, so the full center-by-sample matrix is never stored.
"""

from typing import NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.jit.decorators import allocating_kernel, inline_kernel
from nnclone.jit.simd import LANES, broadcast, broadcast_item, load, sqrt, store

from ..activations import apply_activation
from ..graph import Graph, allocate_aligned, create_record_type
from ..linalg.matmul import fill_rows
from ..parallel.thread_pool import get_chunk_count, map_chunks
from .passes import run_forward_pass

# The offsets of the centers and biases in w (-1: no bias); is_product is 1 for netprod.
# If is_gaussian is 1, the net input is -(b d)^2, which needs no root, and the transfer is softmax.
DISTANCE_LAYER = create_record_type("center_offset bias_offset is_product is_gaussian", "sign")


class DistancePlan(NamedTuple):
    layers: np.ndarray
    links: np.ndarray
    distance_layer: np.ndarray  # one DISTANCE_LAYER
    output_rows: np.ndarray  # the rows of the output layers


def simulate_distance_plan(distance_plan: DistancePlan, w: Array, x: Array) -> Array:
    """Return the stacked outputs of the output layers for the processed inputs `x`."""
    x, sample_count = np.ascontiguousarray(x), x.shape[1]
    x = x if x.flags.writeable else x.copy()  # the kernel has one signature
    y = np.empty((len(distance_plan.output_rows), sample_count))
    kernel = _simulate_columns.get_entry_point(*distance_plan, w, x, y, 0, 0)
    chunk_count = get_chunk_count(
        sample_count * (2 * len(w) + 30 * distance_plan.layers.item(0)[1])
    )

    def run_chunk(chunk: int, worker_index: int) -> None:
        kernel(
            *distance_plan,
            w,
            x,
            y,
            sample_count * chunk // chunk_count,
            sample_count * (chunk + 1) // chunk_count,
        )

    list(map_chunks(run_chunk, chunk_count))
    return y


@inline_kernel
def _compute_squared_distances(
    n: Array, first: int, count: int, w: Array, offset: int, a: Array, input_count: int, width: int
) -> None:
    """Store in `n` the squared distance from each input column of `a` to each of `count` centers.

    Centers are processed four at a time; the last is repeated to complete a group.
    """
    for i0 in range(0, count, 4):
        i1, i2, i3 = min(i0 + 1, count - 1), min(i0 + 2, count - 1), min(i0 + 3, count - 1)
        for q in range(0, width, LANES):
            s0, s1, s2, s3 = broadcast(0.0), broadcast(0.0), broadcast(0.0), broadcast(0.0)
            for j in range(input_count):
                p, index = load(a, j + 1, q), offset + j * count
                d0, d1 = p - broadcast_item(w, index + i0), p - broadcast_item(w, index + i1)
                d2, d3 = p - broadcast_item(w, index + i2), p - broadcast_item(w, index + i3)
                s0, s1, s2, s3 = s0 + d0 * d0, s1 + d1 * d1, s2 + d2 * d2, s3 + d3 * d3
            store(n, first + i0, q, s0)
            store(n, first + i1, q, s1)
            store(n, first + i2, q, s2)
            store(n, first + i3, q, s3)


@allocating_kernel
def _simulate_columns(
    layers: np.ndarray,
    links: np.ndarray,
    distance_layers: np.ndarray,
    output_rows: np.ndarray,
    w: Array,
    x: Array,
    y: Array,
    start: int,
    stop: int,
) -> None:
    layer, last_layer, distance_layer = layers[0], layers[len(layers) - 1], distance_layers[0]
    row_count = last_layer.first + last_layer.count
    dense_graph = Graph(layers[1:], links, output_rows, len(x), row_count, 0)
    capacity = LANES if stop - start <= LANES else 3 * LANES
    n = a = allocate_aligned(dense_graph.row_count, capacity)
    fill_rows(a, 0, layer.first, capacity, 1.0)
    for column in range(start, stop, capacity):
        count = min(capacity, stop - column)
        for j in range(len(x)):
            for q in range(count):
                a[j + 1, q] = x[j, column + q]
        _compute_squared_distances(
            n, layer.first, layer.count, w, distance_layer.center_offset, a, len(x), capacity
        )
        for i in range(layer.count):
            gain, offset = distance_layer.sign, 0.0
            if distance_layer.bias_offset >= 0:
                bias = w[distance_layer.bias_offset + i]
                gain, offset = (gain * bias, 0.0) if distance_layer.is_product else (gain, bias)
            for q in range(0, capacity, LANES):
                squares = load(n, layer.first + i, q)
                if distance_layer.is_gaussian:
                    store(n, layer.first + i, q, squares * gain * -gain)
                else:
                    store(n, layer.first + i, q, sqrt(squares) * gain + offset)
        apply_activation(layer, n, a, capacity)
        run_forward_pass(dense_graph, w, n, a, capacity)
        for k in range(len(output_rows)):
            outputs, values = y[k, column : column + count], a[output_rows[k]]
            for q in range(count):
                outputs[q] = values[q]
