"""The forward pass of a network with layer delays, one time step after another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.jit.decorators import allocating_kernel, inline_kernel
from nnclone.jit.simd import LANES

from ..activations import apply_activation
from ..batch.passes import run_forward_pass
from ..graph import Graph, create_record_type
from ..parallel.thread_pool import MAX_CHUNK_WORK, get_chunk_count, map_chunks

# One input row of the graph. `neuron` is the block row that it feeds back, or 0 if none.
TAP_ROW = create_record_type("row delay neuron")

BLOCK_SAMPLE_COUNT = 3 * LANES  # samples in a block


class StateBuffer(NamedTuple):
    """The values of every signal at every time step.

    The rows are the processed inputs, followed by the layers' rows as in `graph`. The columns are
    the delay states, followed by the samples of each time step. A tap reads a row at an earlier
    step.
    """

    values: Array
    taps: np.ndarray
    sample_count: int
    origin: int  # the first column of time step 0


def iterate_chunks(count: int, item_work: float) -> Iterator[tuple[int, int]]:
    """Split ``range(count)`` into (start, stop) ranges short enough to handle Ctrl-C promptly."""
    length = int(MAX_CHUNK_WORK / 4 // (item_work + 1)) + 1
    return ((first, min(first + length, count)) for first in range(0, count, length))


def estimate_step_work(graph: Graph, w: Array, sample_count: int) -> int:
    """Return the approximate number of multiply-adds in one time step."""
    return (sample_count + LANES) * (len(w) + 20 * graph.row_count)


def simulate_time_steps(graph: Graph, states: StateBuffer, w: Array) -> None:
    """Compute the layers' rows of `states`. Samples are independent, so they run in parallel."""
    step_count = (states.values.shape[1] - states.origin) // max(states.sample_count, 1)
    block_count = -(-states.sample_count // BLOCK_SAMPLE_COUNT)
    work = estimate_step_work(graph, w, states.sample_count)
    kernel = advance_time_steps.get_entry_point(graph, states, w, 0, 0, 0, 0)
    chunk_count = min(get_chunk_count(work * step_count), block_count)

    def run_chunk(chunk: int, worker_index: int) -> None:
        start, stop = (
            BLOCK_SAMPLE_COUNT * (block_count * k // chunk_count) for k in (chunk, chunk + 1)
        )
        kernel(graph, states, w, start, min(stop, states.sample_count), *step_range)

    for step_range in iterate_chunks(step_count, work / max(chunk_count, 1)):  # noqa: B007  (run_chunk reads it)
        list(map_chunks(run_chunk, chunk_count))


@inline_kernel
def load_taps(states: StateBuffer, column: int, count: int, a: Array) -> bool:
    """Copy `count` columns of tap values from `column` into `a`; return whether `a` changed."""
    has_changed = False
    for j in range(len(states.taps)):
        tap = states.taps[j]
        start = states.origin + column - tap.delay * states.sample_count
        for q in range(np.uintp(count)):  # unsigned, to skip the negative-index check
            value = states.values[np.uintp(tap.row), np.uintp(start) + q]
            has_changed |= value != a[j + 1, q]
            a[j + 1, q] = value
    return has_changed


@inline_kernel
def _run_single_sample_pass(graph: Graph, w: Array, n: Array, a: Array, sums: Array) -> None:
    """Run the forward pass for one sample, where `run_forward_pass` would use one SIMD lane."""
    a[0, 0] = 1.0
    for layer in graph.layers:
        a[layer.first - 1, 0] = 1.0
        for i in range(layer.count):
            sums[i] = 0.0
        for link in graph.links[layer.link_start : layer.link_stop]:
            for j in range(link.count):
                source, index = a[link.first + j, 0], np.uintp(link.offset + j * layer.count)
                for i in range(np.uintp(layer.count)):
                    sums[i] += w[index + i] * source
        for i in range(layer.count):
            n[layer.first + i, 0] = sums[i]
        apply_activation(layer, n, a, LANES)


@allocating_kernel
def advance_time_steps(
    graph: Graph,
    states: StateBuffer,
    w: Array,
    first_sample: int,
    stop_sample: int,
    first_step: int,
    stop_step: int,
) -> None:
    """Simulate samples `first_sample` to `stop_sample` over steps `first_step` to `stop_step`."""
    shape = (graph.row_count, LANES if stop_sample - first_sample <= LANES else BLOCK_SAMPLE_COUNT)
    n, a, sums = np.zeros(shape), np.zeros(shape), np.empty(graph.row_count)
    shift = len(states.values) - graph.row_count
    for sample in range(first_sample, stop_sample, BLOCK_SAMPLE_COUNT):
        count = min(BLOCK_SAMPLE_COUNT, stop_sample - sample)
        for ts in range(first_step, stop_step):
            column = ts * states.sample_count + sample
            # If the taps are unchanged, so are the outputs.
            if load_taps(states, column, count, a) or ts == first_step:
                if states.sample_count == 1:
                    _run_single_sample_pass(graph, w, n, a, sums)
                else:
                    run_forward_pass(graph, w, n, a, -(-count // LANES) * LANES)
            for row in range(graph.input_count + 2, graph.row_count):
                for q in range(np.uintp(count)):
                    states.values[row + shift, np.uintp(states.origin + column) + q] = a[row, q]
