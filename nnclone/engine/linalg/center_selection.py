"""Greedy selection of radial centers by orthogonal least squares (Chen, Cowan and Grant, 1991).

The targets, and each candidate's responses to the samples, are kept orthogonal to the responses of
the selected centers. This incremental QR factorization gives each candidate's error reduction
without fitting it.
"""

import numpy as np

from nnclone.core.arrays import Array
from nnclone.jit.decorators import inline_kernel, kernel
from nnclone.jit.simd import LANES, broadcast, load, pad_to_lanes, reduce_sum, store

from ..graph import allocate_aligned
from ..losses import EPS
from ..parallel.thread_pool import MAX_CHUNK_WORK


class CenterSelector:
    """The state of a greedy selection of radial centers.

    `order` lists the candidate indices, starting with the selected centers. ``errors[k]`` is the
    sum of squared errors with k centers.
    """

    def __init__(self, responses: Array, t: Array) -> None:
        sample_count, output_count = len(responses), len(t)
        # The rows are the targets, the bias input (ones), and the candidates.
        self._rows = rows = allocate_aligned(
            output_count + 1 + sample_count, pad_to_lanes(sample_count)
        )
        rows[:output_count, :sample_count] = t
        rows[output_count] = 1
        rows[output_count + 1 :, :sample_count] = responses
        rows[:, sample_count:] = 0
        self._target_energies = (t * t).sum(axis=1)
        self.order, self.selected_count = np.arange(sample_count), 0
        self.errors = np.empty(sample_count + 1)
        self.errors[0] = np.square(t - t.sum(axis=1, keepdims=True) / sample_count).sum()

    def select_next_centers(self, max_count: int, goal: float) -> None:
        """Add centers up to `max_count`, or until the SSE is below `goal`.

        A call returns early after MAX_CHUNK_WORK multiply-adds, so that Ctrl-C is handled.
        """
        work = self._rows.size * (3 + len(self._target_energies))
        stop = min(max_count, self.selected_count + 1 + int(MAX_CHUNK_WORK // work))
        arguments = (
            self._rows,
            self._target_energies,
            self.order,
            self.errors,
            self.selected_count,
            stop,
            goal,
        )
        self.selected_count = _select_centers.call_unchecked(*arguments)


@inline_kernel
def _dot_rows(rows: Array, row: int, other_row: int) -> float:
    even, odd, width = broadcast(0.0), broadcast(0.0), rows.shape[1]
    for q in range(0, width - LANES, 2 * LANES):
        even += load(rows, row, q) * load(rows, other_row, q)
        odd += load(rows, row, q + LANES) * load(rows, other_row, q + LANES)
    if width % (2 * LANES):
        even += load(rows, row, width - LANES) * load(rows, other_row, width - LANES)
    return reduce_sum(even + odd)


@inline_kernel
def _project_out(rows: Array, row: int, unit: int) -> None:
    coefficient = _dot_rows(rows, row, unit)
    for q in range(0, rows.shape[1], LANES):
        store(rows, row, q, load(rows, row, q) - coefficient * load(rows, unit, q))


@inline_kernel
def _compute_residual_sse(rows: Array, bias_row: int, tolerance: float) -> float:
    """Return the sum of squares of the targets in `rows`, after projecting out row `bias_row`."""
    length, errors = _dot_rows(rows, bias_row, bias_row), broadcast(0.0)
    for k in range(bias_row):
        coefficient = _dot_rows(rows, k, bias_row) / length if length > tolerance else 0.0
        for q in range(0, rows.shape[1], LANES):
            e = load(rows, k, q) - coefficient * load(rows, bias_row, q)
            errors += e * e
    return reduce_sum(errors)


@kernel
def _select_centers(
    rows: Array,
    target_energies: Array,
    order: np.ndarray,
    errors: Array,
    selected_count: int,
    stop: int,
    goal: float,
) -> int:
    bias_row = len(target_energies)
    tolerance = len(order) * (4 * EPS) ** 2 * len(order)  # squared rounding error
    while selected_count < stop:
        pivot_row = bias_row + 1 + selected_count
        best, best_gain, best_length = pivot_row, -1.0, 0.0
        for row in range(pivot_row, len(rows)):
            if selected_count:
                _project_out(rows, row, pivot_row - 1)
            length, gain = _dot_rows(rows, row, row), 0.0
            for k in range(bias_row):
                if target_energies[k]:
                    # The fraction of this target's energy that the candidate explains.
                    fraction = _dot_rows(rows, row, k) ** 2 / (length * target_energies[k])
                    gain += fraction * fraction
            if length > tolerance and gain > best_gain:
                best, best_gain, best_length = row, gain, length
        scale = 1 / np.sqrt(best_length) if best_length else 0.0
        for q in range(0, rows.shape[1], LANES):
            unit = load(rows, best, q) * scale
            store(rows, best, q, load(rows, pivot_row, q))
            store(rows, pivot_row, q, unit)
        order[selected_count], order[best - bias_row - 1] = (
            order[best - bias_row - 1],
            order[selected_count],
        )
        for row in range(bias_row + 1):
            _project_out(rows, row, pivot_row)
        selected_count += 1
        errors[selected_count] = _compute_residual_sse(rows, bias_row, tolerance)
        if errors[selected_count] < goal and selected_count > 1:
            break
    return selected_count
