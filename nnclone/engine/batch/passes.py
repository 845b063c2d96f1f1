"""The forward and backward passes, and the performance and gradient computed from them."""

import numpy as np

from nnclone.jit.decorators import allocating_kernel, inline_kernel, internal_kernel, kernel
from nnclone.jit.simd import (
    LANES,
    broadcast,
    create_dispatch,
    load,
    reduce_sum,
    store,
    vectorize_formula,
)

from ..activations import apply_activation, backpropagate_activation
from ..graph import BatchBuffers, Graph, Problem, allocate_aligned
from ..linalg.matmul import add_outer, add_product, fill_rows
from ..losses import LOSSES

apply_loss = create_dispatch(function.formula for function in LOSSES.values())
apply_loss_derivative = create_dispatch(function.derivative for function in LOSSES.values())
is_infinite = vectorize_formula(lambda x: np.where(np.abs(x) == np.inf, 1.0, 0.0))


@internal_kernel
def run_forward_pass(graph: Graph, w: np.ndarray, n: np.ndarray, a: np.ndarray, width: int) -> None:
    """Compute n = W a + b and a = f(n) for every layer, from the inputs in `a`."""
    fill_rows(a, 0, 1, width, 1.0)
    for i in range(len(graph.layers)):
        layer = graph.layers[i]
        fill_rows(a, layer.first - 1, layer.first, width, 1.0)
        for k in range(layer.link_start, layer.link_stop):
            link = graph.links[k]
            neurons, sources = (layer.first, layer.count), (link.first, link.count)
            layout = (link.offset, 1, layer.count)
            overwrite = k == layer.link_start
            add_product(n, neurons, w, layout, a, sources, width, graph.gemm_address, overwrite)
        apply_activation(layer, n, a, width)


@internal_kernel
def run_backward_pass(
    graph: Graph, w: np.ndarray, buffers: BatchBuffers, g: np.ndarray, width: int
) -> None:
    """Backpropagate the sensitivities, s = F'(n) W' s; add s a' to `g` unless `g` is empty."""
    n, a, s = buffers
    for i in range(len(graph.layers) - 1, -1, -1):
        layer = graph.layers[i]
        backpropagate_activation(layer, n, a, s, width)
        for k in range(layer.link_start, layer.link_stop):
            link = graph.links[k]
            neurons, sources = (layer.first, layer.count), (link.first, link.count)
            if len(g):
                add_outer(
                    s, neurons, g, (link.offset, layer.count), a, sources, width, graph.gemm_address
                )
            if link.first > graph.input_count:
                layout = (link.offset, layer.count, 1)
                add_product(s, sources, w, layout, s, neurons, width, graph.gemm_address, False)


@inline_kernel
def load_inputs(problem: Problem, start: int, width: int, a: np.ndarray) -> None:
    for row in range(problem.graph.input_count):
        for q in range(0, width, LANES):
            store(a, row + 1, q, load(problem.samples, row, start + q))


@inline_kernel
def get_chunk_bounds(
    problem: Problem, subset: int, chunk: int, chunk_count: int
) -> tuple[int, int]:
    """Return the start and stop columns of chunk number `chunk` of `subset`."""
    start = problem.subsets[subset].start
    vector_count = (problem.subsets[subset].stop - start) // LANES
    first, last = vector_count * chunk // chunk_count, vector_count * (chunk + 1) // chunk_count
    return start + first * LANES, start + last * LANES


@kernel
def evaluate_chunk(
    problem: Problem,
    buffers: BatchBuffers,
    subset: int,
    chunk: int,
    chunk_count: int,
    w: np.ndarray,
    g: np.ndarray,
) -> float:
    """Return the partial performance of `chunk` at `w`; store the gradient in a nonempty `g`."""
    graph, samples, scale = problem.graph, problem.samples, problem.subsets[subset].scale
    n, a, s = buffers
    output_count = len(graph.outputs)
    for i in range(len(g)):
        g[i] = 0.0
    losses = broadcast(0.0)
    start, stop = get_chunk_bounds(problem, subset, chunk, chunk_count)
    while start < stop:
        width = min(a.shape[1], stop - start)
        load_inputs(problem, start, width, a)
        run_forward_pass(graph, w, n, a, width)
        if len(g):
            fill_rows(s, graph.input_count + 1, graph.row_count, width, 0.0)
        for k in range(output_count):
            output = graph.outputs[k]
            for q in range(0, width, LANES):
                y = load(a, output.row, q) * output.gain + output.offset
                t = load(samples, graph.input_count + k, start + q)
                weight = load(samples, graph.input_count + output_count + k, start + q)
                losses += weight * apply_loss(problem.loss, y, t)
                store(
                    s,
                    output.row,
                    q,
                    weight * (scale * output.gain) * apply_loss_derivative(problem.loss, y, t),
                )
        if len(g):
            run_backward_pass(graph, w, buffers, g, width)
        start += width
    perf = scale * reduce_sum(losses)
    if chunk == 0 and problem.decay:
        for i in range(len(w)):
            perf += problem.decay * w[i] * w[i]
        for i in range(len(g)):
            g[i] += 2 * problem.decay * w[i]
    return perf


@allocating_kernel
def simulate_columns(
    layers: np.ndarray,
    links: np.ndarray,
    outputs: np.ndarray,
    inputs: np.ndarray,
    w: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    start: int,
    stop: int,
) -> bool:
    """Fill columns `start` to `stop` of `y` with the outputs; return whether `x` has no infinity.

    The graph is passed as separate arrays, because unboxing a tuple costs more than one sample.
    """
    last_layer = layers[len(layers) - 1]
    row_count = last_layer.first + last_layer.count
    graph = Graph(layers, links, outputs, len(inputs), row_count, 0)
    capacity = LANES if stop - start <= LANES else 9 * LANES
    a, infinities = allocate_aligned(graph.row_count, capacity), broadcast(0.0)
    while start < stop:
        sample_count = min(capacity, stop - start)
        width = (sample_count + LANES - 1) // LANES * LANES
        for j in range(len(inputs)):
            source = inputs[j]
            store(a, j + 1, width - LANES, 0.0)
            vectorized_count = sample_count // LANES * LANES if x.strides[1] == x.itemsize else 0
            for q in range(0, vectorized_count, LANES):
                store(a, j + 1, q, load(x, source.row, start + q))
            for q in range(vectorized_count, sample_count):
                a[j + 1, np.uintp(q)] = x[np.uintp(source.row), np.uintp(start + q)]
        for j in range(len(inputs)):
            origin, gain, offset = inputs[j].origin, inputs[j].gain, inputs[j].offset
            for q in range(0, width, LANES):
                infinities += is_infinite(load(a, j + 1, q))
                store(a, j + 1, q, (load(a, j + 1, q) - origin) * gain + offset)
        run_forward_pass(graph, w, a, a, width)
        for k in range(len(outputs)):
            row, gain, offset = outputs[k].row, outputs[k].gain, outputs[k].offset
            values = y[k, start : start + sample_count]
            for q in range(sample_count):
                values[q] = a[row, q] * gain + offset
        start += sample_count
    return reduce_sum(infinities) == 0
