"""The Gauss-Newton matrix J'J, computed without storing the Jacobian J.

The derivative of output k with respect to the weight from source j to neuron i is s_k[i] a[j], so
an element of J'J is

    sum over samples of (sum over k of s_k[i] s_k[i']) (a[j] a[j']),

a matrix product of *neuron pairs* by *source pairs*. The outputs are summed before that product,
so they cost almost nothing. Within one link both kinds of pair are symmetric, which halves the
work again.
"""

from functools import lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from nnclone.jit.decorators import inline_kernel, kernel, passed_by_reference
from nnclone.jit.simd import LANES, broadcast, load, sqrt, store

from ..graph import (
    LAYER,
    LINK,
    TRAINING,
    BatchBuffers,
    Graph,
    Problem,
    allocate_aligned,
    create_record_type,
)
from ..linalg.matmul import add_outer, fill_rows
from .passes import get_chunk_bounds, load_inputs, run_backward_pass, run_forward_pass

# Two rows of a block, and their terms in the flat index of an element of J'J and of its transpose.
PAIR = create_record_type("row other_row index transposed_index")
# A range of neuron pairs times a range of source pairs, and the offset of the product.
TILE = create_record_type("neurons neuron_count sources source_count offset symmetric")
MAX_NEURON_PAIRS, MAX_SOURCE_PAIRS = 512, 128  # so that a tile stays in the cache


@passed_by_reference
class Tiling(NamedTuple):
    pairs: np.ndarray
    tiles: np.ndarray
    size: int  # of all the tiles' products


@passed_by_reference
class PairBuffers(NamedTuple):
    """The work arrays for the pair products of one block of samples."""

    sensitivities: np.ndarray  # s_k for each output k in turn, without the input rows
    neurons: np.ndarray
    sources: np.ndarray


def _list_pairs(
    first_list: np.ndarray, second_list: np.ndarray, symmetric: bool, weight_count: int
) -> np.ndarray:
    """Return every pair of (row, index) entries from `first_list` and `second_list`.

    If `symmetric`, return only the upper triangle.
    """
    count, other_count = len(first_list), len(second_list)
    i, j = (
        np.triu_indices(count)
        if symmetric
        else np.divmod(np.arange(count * other_count), other_count)
    )
    (row, index), (other_row, other_index) = first_list[i].T, second_list[j].T
    flat_indices = index * weight_count + other_index, other_index * weight_count + index
    return np.column_stack([row, other_row, *flat_indices])


def get_tiling(graph: Graph) -> Tiling:
    return _build_tiling(graph.layers.tobytes(), graph.links.tobytes(), graph.input_count)


@lru_cache(16)
def _build_tiling(layers: bytes, links: bytes, input_count: int) -> Tiling:
    endpoints = []  # each link's neurons and sources
    for layer in np.frombuffer(layers, LAYER):
        for link in np.frombuffer(links, LINK)[layer.link_start : layer.link_stop]:
            i, j = np.arange(layer.count), np.arange(link.count)
            neurons = np.column_stack([layer.first + i - input_count - 1, link.offset + i])
            endpoints.append((neurons, np.column_stack([link.first + j, j * layer.count])))
    weight_count = sum(len(neurons) * len(sources) for neurons, sources in endpoints)
    pairs, tiles, pair_count, size = [], [], 0, 0
    for first_list, second_list in combinations_with_replacement(endpoints, 2):
        ranges, symmetric = [], first_list is second_list
        for side, limit in enumerate([MAX_NEURON_PAIRS, MAX_SOURCE_PAIRS]):
            pairs.append(_list_pairs(first_list[side], second_list[side], symmetric, weight_count))
            stop = pair_count + len(pairs[-1])
            ranges.append(
                [(first, min(limit, stop - first)) for first in range(pair_count, stop, limit)]
            )
            pair_count = stop
        for neuron_range, source_range in product(*ranges):
            tiles.append((*neuron_range, *source_range, size, symmetric))
            size += neuron_range[1] * source_range[1]
    return Tiling(
        np.concatenate(pairs).astype(np.int64).view(PAIR).ravel(), np.array(tiles, TILE), size
    )


def allocate_sensitivity_buffer(graph: Graph, width: int) -> np.ndarray:
    return allocate_aligned(len(graph.outputs) * (graph.row_count - graph.input_count - 1), width)


def allocate_pair_buffers(graph: Graph, tiling: Tiling, width: int) -> PairBuffers:
    counts = (min(limit, len(tiling.pairs)) for limit in (MAX_NEURON_PAIRS, MAX_SOURCE_PAIRS))
    return PairBuffers(
        allocate_sensitivity_buffer(graph, width),
        *(allocate_aligned(count, width) for count in counts),
    )


@kernel
def compute_output_sensitivities(
    problem: Problem,
    buffers: BatchBuffers,
    w: np.ndarray,
    start: int,
    width: int,
    sensitivities: np.ndarray,
) -> None:
    """Fill `sensitivities` for each output, for `width` samples from column `start`.

    Each backward pass starts from the square root of the output's error weight.
    """
    graph = problem.graph
    n, a, s = buffers
    first, output_count = graph.input_count + 1, len(graph.outputs)
    load_inputs(problem, start, width, a)
    run_forward_pass(graph, w, n, a, width)
    for k in range(output_count):
        output = graph.outputs[k]
        fill_rows(s, first, graph.row_count, width, 0.0)
        for q in range(0, width, LANES):
            weight = load(problem.samples, graph.input_count + output_count + k, start + q)
            store(s, output.row, q, sqrt(weight) * output.gain)
        run_backward_pass(graph, w, buffers, w[:0], width)
        for row in range(first, graph.row_count):
            for q in range(0, width, LANES):
                store(
                    sensitivities, k * (graph.row_count - first) + row - first, q, load(s, row, q)
                )


@inline_kernel
def _multiply_pairs(
    pairs: np.ndarray, rows: np.ndarray, group_count: int, out: np.ndarray, width: int
) -> None:
    """Store in `out` the product of each pair of `rows`, summed over `group_count` groups."""
    group_size = len(rows) // group_count
    for p in range(len(pairs)):
        row, other_row = pairs[p].row, pairs[p].other_row
        if group_count == 1:
            for q in range(0, width, LANES):
                store(out, p, q, load(rows, row, q) * load(rows, other_row, q))
            continue
        for q in range(0, width, LANES):
            total = broadcast(0.0)
            for k in range(group_count):
                total += load(rows, k * group_size + row, q) * load(
                    rows, k * group_size + other_row, q
                )
            store(out, p, q, total)


@kernel
def compute_tile_products(
    problem: Problem,
    buffers: BatchBuffers,
    tiling: Tiling,
    pair_buffers: PairBuffers,
    chunk: int,
    chunk_count: int,
    w: np.ndarray,
    products: np.ndarray,
) -> None:
    """Fill `products` with one chunk's partial sums of the elements of J'J, in tile order."""
    for i in range(len(products)):
        products[i] = 0.0
    output_count = len(problem.graph.outputs)
    start, stop = get_chunk_bounds(problem, TRAINING, chunk, chunk_count)
    while start < stop:
        width = min(buffers.a.shape[1], stop - start)
        compute_output_sensitivities(problem, buffers, w, start, width, pair_buffers.sensitivities)
        loaded_neurons = -1
        for t in range(len(tiling.tiles)):
            tile = tiling.tiles[t]
            if tile.neurons != loaded_neurons:
                loaded_neurons = tile.neurons
                pairs = tiling.pairs[loaded_neurons : loaded_neurons + tile.neuron_count]
                _multiply_pairs(
                    pairs, pair_buffers.sensitivities, output_count, pair_buffers.neurons, width
                )
            pairs = tiling.pairs[tile.sources : tile.sources + tile.source_count]
            _multiply_pairs(pairs, buffers.a, 1, pair_buffers.sources, width)
            neurons, sources = (0, tile.neuron_count), (0, tile.source_count)
            add_outer(
                pair_buffers.neurons,
                neurons,
                products,
                (tile.offset, tile.neuron_count),
                pair_buffers.sources,
                sources,
                width,
                problem.graph.gemm_address,
            )
        start += width


@kernel
def assemble_curvature(
    problem: Problem, tiling: Tiling, products: np.ndarray, h: np.ndarray
) -> None:
    """Fill `h` with half the Gauss-Newton Hessian: J'J/N for mse, plus weight decay."""
    flat_h = h.reshape(-1)
    scale, pairs, offset = problem.subsets[TRAINING].scale, tiling.pairs, np.uintp(0)
    for t in range(len(tiling.tiles)):
        tile = tiling.tiles[t]
        first, count, symmetric = (
            np.uintp(tile.neurons),
            np.uintp(tile.neuron_count),
            tile.symmetric,
        )
        for p in range(tile.sources, tile.sources + tile.source_count):
            # Unsigned indices need no test for a negative value.
            j, transposed_j = np.uintp(pairs[p].index), np.uintp(pairs[p].transposed_index)
            for x in range(first, first + count):
                i, transposed_i = np.uintp(pairs[x].index), np.uintp(pairs[x].transposed_index)
                entry = scale * products[offset]
                flat_h[i + j] = flat_h[transposed_i + transposed_j] = entry
                if symmetric:
                    flat_h[i + transposed_j] = flat_h[transposed_i + j] = entry
                offset += np.uintp(1)
    for k in range(len(h)):
        h[k, k] += problem.decay
