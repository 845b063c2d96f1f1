"""Derivatives through the layer delays.

Given its tap values, each time step is a static network. Its backward pass also gives the
derivatives with respect to the taps, which connect the time steps.
"""

from typing import NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.jit.decorators import allocating_kernel, inline_kernel, kernel
from nnclone.jit.simd import LANES, load, store

from ..batch.passes import apply_loss_derivative, run_backward_pass, run_forward_pass
from ..graph import BatchBuffers, Graph
from ..linalg.matmul import add_product, fill_rows
from ..online.rules import apply_momentum
from .forward import BLOCK_SAMPLE_COUNT, StateBuffer, advance_time_steps, load_taps

THROUGH_TAPS = -1  # as the graph's input_count, it extends the backward pass into the taps


class Objective(NamedTuple):
    """The targets, error weights and loss function that define the performance.

    The performance is the sum of weights * loss(outputs, targets), over all time steps.
    """

    targets: Array
    weights: Array
    loss: int


@kernel
def gather_feedback(states: StateBuffer, columns: np.ndarray, samples: Array, start: int) -> None:
    """Copy the feedback taps' values at `columns` into `samples`, from column `start`."""
    for j in range(len(states.taps)):
        tap = states.taps[j]
        values = states.values[tap.row, states.origin - tap.delay * states.sample_count :]
        for q in range(len(columns) if tap.neuron else 0):
            samples[j, start + q] = values[columns[q]]


@inline_kernel
def _load_padded_taps(states: StateBuffer, column: int, count: int, a: Array, width: int) -> None:
    """Load `count` columns of taps into `a`, and pad `a` to `width` columns.

    The padding repeats the first sample, so that its values are finite.
    """
    load_taps(states, column, count, a)
    for row in range(1, len(states.taps) + 1):
        for q in range(count, width):
            a[row, q] = a[row, 0]


@allocating_kernel
def backpropagate_through_time(
    graph: Graph,
    states: StateBuffer,
    objective: Objective,
    w: Array,
    tap_sensitivities: Array,
    g: Array,
    first: int,
    stop: int,
    group_size: int,
) -> None:
    """Backpropagate through time (Werbos, 1990) over columns `first` to `stop`, in reverse groups.

    `tap_sensitivities` passes derivatives from later steps to earlier ones; if it is empty, the
    gradient is Elman's. The gradient is added to `g`, unless `g` is empty.
    """
    shape = (graph.row_count, LANES if group_size <= LANES else BLOCK_SAMPLE_COUNT)
    n, a, s, scratch = np.empty(shape), np.zeros(shape), np.empty(shape), np.zeros((2, shape[1]))
    input_count = THROUGH_TAPS if len(tap_sensitivities) else graph.input_count
    full_graph = Graph(graph.layers, graph.links, graph.outputs, input_count, graph.row_count, 0)
    for end in range(stop, first, -group_size):
        for column in range(end - group_size, end, BLOCK_SAMPLE_COUNT):
            count = min(BLOCK_SAMPLE_COUNT, end - column)
            width = -(-count // LANES) * LANES
            _load_padded_taps(states, column, count, a, width)
            run_forward_pass(graph, w, n, a, width)
            fill_rows(s, 0, graph.row_count, width, 0.0)
            for k in range(len(graph.outputs)):
                output = graph.outputs[k]
                for q in range(count):
                    scratch[0, q] = objective.targets[k, column + q]
                for q in range(0, width, LANES):
                    y = load(a, output.row, q) * output.gain + output.offset
                    store(
                        scratch, 1, q, apply_loss_derivative(objective.loss, y, load(scratch, 0, q))
                    )
                for q in range(count):
                    s[output.row, q] = (
                        objective.weights[k, column + q] * output.gain * scratch[1, q]
                    )
            for j in range(len(tap_sensitivities)):
                tap = states.taps[j]
                later_column = column + tap.delay * states.sample_count
                for q in range(
                    min(count, tap_sensitivities.shape[1] - later_column) if tap.neuron else 0
                ):
                    s[tap.neuron, q] += tap_sensitivities[j, later_column + q]
            run_backward_pass(full_graph, w, BatchBuffers(n, a, s), g, width)
            for j in range(len(tap_sensitivities)):
                for q in range(count):
                    tap_sensitivities[j, column + q] = s[j + 1, q]


@inline_kernel
def _compute_direct_derivatives(graph: Graph, a: Array, s: Array, lane: int, out: Array) -> None:
    """Store in `out` the weight derivatives for one `lane` of `s`, with the taps held constant."""
    for layer in graph.layers:
        for link in graph.links[layer.link_start : layer.link_stop]:
            for i in range(layer.count):
                sensitivity = s[layer.first + i, lane]
                for j in range(link.count):
                    out[np.uintp(link.offset + i + j * layer.count)] = (
                        sensitivity * a[link.first + j, 0]
                    )


@allocating_kernel
def compute_jacobian_rows(
    graph: Graph,
    states: StateBuffer,
    seeds: np.ndarray,
    w: Array,
    history: Array,
    rows: Array,
    first: int,
) -> None:
    """Fill `rows` with the Jacobian by real-time recurrent learning (Williams and Zipser, 1989).

    Index ``q*step_count + ts`` is sample q at step ts, and `rows` starts at index `first`.
    `seeds` lists the block rows to differentiate: the outputs, then the other fed-back neurons.
    `history` is a ring buffer of their derivatives at the most recent steps.
    """
    seed_count, output_count = len(seeds), len(graph.outputs)
    step_count = (states.values.shape[1] - states.origin) // states.sample_count
    depth, capacity = len(history) // seed_count, -(-seed_count // LANES) * LANES
    shape = (graph.row_count, capacity)
    n, a, s = np.empty(shape), np.zeros(shape), np.empty(shape)
    full_graph = Graph(graph.layers, graph.links, graph.outputs, THROUGH_TAPS, graph.row_count, 0)
    seed_index_by_row, flat = np.empty(graph.row_count, np.intp), s.reshape(-1)
    for k in range(seed_count):
        seed_index_by_row[seeds[k]] = k
    for index in range(len(rows) // output_count):
        sample, ts = divmod(first + index, step_count)
        _load_padded_taps(states, ts * states.sample_count + sample, 1, a, capacity)
        run_forward_pass(graph, w, n, a, capacity)
        fill_rows(s, 0, graph.row_count, capacity, 0.0)
        for k in range(seed_count):  # all lanes have the same sample and different seeds
            s[seeds[k], k] = 1.0
        run_backward_pass(full_graph, w, BatchBuffers(n, a, s), w[:0], capacity)
        current_row, j = ts % depth * seed_count, 0
        for k in range(seed_count):
            _compute_direct_derivatives(graph, a, s, k, history[current_row + k])
        while j < len(states.taps):
            tap = states.taps[j]
            run_length = _count_contiguous_taps(states.taps, seed_index_by_row, j)
            if tap.neuron and tap.delay <= ts:
                past_row = (ts - tap.delay) % depth * seed_count + seed_index_by_row[tap.neuron]
                layout, width = ((j + 1) * capacity, 1, capacity), history.shape[1]
                add_product(
                    history,
                    (current_row, seed_count),
                    flat,
                    layout,
                    history,
                    (past_row, run_length),
                    width,
                    0,
                    False,
                )
            j += run_length
        for k in range(output_count):
            gain, row = graph.outputs[k].gain, rows[index * output_count + k]
            for i in range(len(w)):
                row[i] = gain * history[current_row + k, i]


@inline_kernel
def _count_contiguous_taps(taps: np.ndarray, seed_index_by_row: np.ndarray, j: int) -> int:
    """Return how many taps from index `j` read consecutive seeds at the same delay."""
    run_length = 1
    while taps[j].neuron and j + run_length < len(taps):
        tap = taps[j + run_length]
        has_same_delay = tap.neuron and tap.delay == taps[j].delay
        if (
            not has_same_delay
            or seed_index_by_row[tap.neuron] != seed_index_by_row[taps[j].neuron] + run_length
        ):
            break
        run_length += 1
    return run_length


@allocating_kernel
def learn_time_steps(
    graph: Graph,
    states: StateBuffer,
    objective: Objective,
    w: Array,
    parameters: Array,
    steps: np.ndarray,
    next_step: int,
) -> None:
    """Update `w` by Elman's gradient after each of `steps`. Steps before `next_step` have run.

    The rows of `parameters` hold each weight's rate, decay, momentum, current momentum (0 at first)
    and last change.
    """
    g, no_sensitivities, zero = np.empty(len(w)), np.empty((0, 0)), np.intp(0)
    for ts in steps:
        advance_time_steps(
            graph,
            states,
            w,
            zero,
            states.sample_count,
            next_step if next_step <= ts else zero,
            ts + 1,
        )
        next_step, column = ts + 1, ts * states.sample_count
        for i in range(len(w)):
            g[i] = 0.0
        backpropagate_through_time(
            graph,
            states,
            objective,
            w,
            no_sensitivities,
            g,
            column,
            column + states.sample_count,
            states.sample_count,
        )
        for i in range(len(w)):
            step, mc = parameters[0, i] * g[i] + parameters[1, i] * w[i], parameters[3, i]
            parameters[3, i], parameters[4, i] = (
                parameters[2, i],
                apply_momentum(mc, parameters[4, i], -step),
            )
            w[i] += parameters[4, i]
