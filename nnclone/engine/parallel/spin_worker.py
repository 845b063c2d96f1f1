"""A spinning worker thread that gives a compiled run a second core.

Waking a thread takes as long as a pass over a thousand samples, so the worker spins throughout the
run. The main thread submits the second half of each pass, and computes that half itself if the
worker has not claimed it. The split depends only on the problem, so both give the same result.
"""

import numpy as np

from nnclone.jit.callbacks import invoke_callback
from nnclone.jit.decorators import (
    allocating_internal_kernel,
    inline_kernel,
    internal_kernel,
    kernel,
)
from nnclone.jit.registry import defer_registration

from ..batch.gauss_newton import PairBuffers, Tiling, assemble_curvature, compute_tile_products
from ..batch.passes import evaluate_chunk
from ..graph import TRAINING, BatchBuffers, Problem, allocate_aligned

# The threads share a float array, the *mailbox*. STATE is alone in its cache line.
# The weights are followed by the second half's performance, and its gradient or tile products.
STATE, MIN_SPLIT_COLUMNS, YIELD_ADDRESS, SUBSET, TASK, WEIGHTS = 0, 8, 9, 10, 11, 12
STOPPED, IDLE, SUBMITTED, CLAIMED, DONE = range(5)
PERFORMANCE, GRADIENT, CURVATURE = range(3)
MAX_SPIN_COUNT = 20_000  # polls, after which the main thread yields its core to the worker


def swap_state(mailbox: np.ndarray, expected: int, new: int) -> int:
    """Set the state of `mailbox` to `new` if it equals `expected`; return the previous state.

    In compiled code the operation is atomic.
    """
    old = int(mailbox[STATE])
    mailbox[STATE] = new if old == expected else old
    return old


defer_registration("lowering", "define_swap", swap_state)


@inline_kernel
def _get_chunk_count(mailbox: np.ndarray, problem: Problem, subset: int) -> int:
    column_count = problem.subsets[subset].stop - problem.subsets[subset].start
    return 2 if column_count >= mailbox[MIN_SPLIT_COLUMNS] else 1


@inline_kernel
def _submit_task(mailbox: np.ndarray, w: np.ndarray, subset: int, task: int) -> None:
    for i in range(len(w)):
        mailbox[WEIGHTS + i] = w[i]
    mailbox[SUBSET], mailbox[TASK] = subset, task
    swap_state(mailbox, IDLE, SUBMITTED)


@inline_kernel
def _collect_task(mailbox: np.ndarray) -> bool:
    """Cancel the task in `mailbox` if it is unclaimed, or else wait for it to finish.

    Return whether the worker ran the task.
    """
    spin_count = 0
    while swap_state(mailbox, SUBMITTED, IDLE) == CLAIMED:
        spin_count += 1
        if spin_count > MAX_SPIN_COUNT:
            invoke_callback(int(mailbox[YIELD_ADDRESS]))
    return swap_state(mailbox, DONE, IDLE) == DONE


@internal_kernel
def evaluate_subset(
    problem: Problem,
    buffers: BatchBuffers,
    mailbox: np.ndarray,
    subset: int,
    w: np.ndarray,
    g: np.ndarray,
) -> float:
    """Apply `evaluate_chunk` to all of `subset`."""
    chunk_count, perf = _get_chunk_count(mailbox, problem, subset), 0.0
    if chunk_count == 2:
        _submit_task(mailbox, w, subset, GRADIENT if len(g) else PERFORMANCE)
    results = mailbox[WEIGHTS + len(w) :]
    for chunk in range(chunk_count):
        if chunk and _collect_task(mailbox):
            perf += results[0]
        else:
            partial = results[1 : 1 + len(g)] if chunk else g
            perf += evaluate_chunk(problem, buffers, subset, chunk, chunk_count, w, partial)
    for i in range(len(g) * (chunk_count - 1)):
        g[i] += results[1 + i]
    return perf


@allocating_internal_kernel
def compute_curvature(
    problem: Problem,
    buffers: BatchBuffers,
    tiling: Tiling,
    pair_buffers: PairBuffers,
    mailbox: np.ndarray,
    w: np.ndarray,
) -> np.ndarray:
    """Apply `compute_tile_products` to the whole training set, and return the assembled matrix."""
    products, h = allocate_aligned(tiling.size), allocate_aligned(len(w), len(w))
    chunk_count = _get_chunk_count(mailbox, problem, TRAINING)
    results = mailbox[WEIGHTS + len(w) + 1 :][: tiling.size]
    if chunk_count == 2:
        _submit_task(mailbox, w, TRAINING, CURVATURE)
    for chunk in range(chunk_count):
        if not (chunk and _collect_task(mailbox)):
            partial = results if chunk else products
            compute_tile_products(
                problem, buffers, tiling, pair_buffers, chunk, chunk_count, w, partial
            )
    for i in range(len(products) * (chunk_count - 1)):
        products[i] += results[i]
    assemble_curvature(problem, tiling, products, h)
    return h


@kernel
def serve_tasks(
    problem: Problem, buffers: BatchBuffers, mailbox: np.ndarray, weight_count: int
) -> bool:
    """Run the performance and gradient tasks that are submitted to `mailbox`.

    Return False when the state is STOPPED, or True after claiming a CURVATURE task.
    """
    w, results = mailbox[WEIGHTS : WEIGHTS + weight_count], mailbox[WEIGHTS + weight_count :]
    while True:
        state = swap_state(mailbox, SUBMITTED, CLAIMED)
        if state == STOPPED or (state == SUBMITTED and mailbox[TASK] == CURVATURE):
            return state == SUBMITTED
        if state == SUBMITTED:
            g = results[1 : 1 + weight_count] if mailbox[TASK] == GRADIENT else results[:0]
            results[0] = evaluate_chunk(problem, buffers, int(mailbox[SUBSET]), 1, 2, w, g)
            swap_state(mailbox, CLAIMED, DONE)
        else:
            invoke_callback(int(mailbox[YIELD_ADDRESS]))


@kernel
def serve_curvature_tasks(
    problem: Problem,
    buffers: BatchBuffers,
    mailbox: np.ndarray,
    weight_count: int,
    tiling: Tiling,
    pair_buffers: PairBuffers,
) -> None:
    """Run all tasks that are submitted to `mailbox`, including CURVATURE tasks.

    It is separate from `serve_tasks` so that first-order optimizers do not compile the curvature.
    """
    w = mailbox[WEIGHTS : WEIGHTS + weight_count]
    results = mailbox[WEIGHTS + weight_count + 1 :][: tiling.size]
    while serve_tasks(problem, buffers, mailbox, weight_count):
        compute_tile_products(problem, buffers, tiling, pair_buffers, 1, 2, w, results)
        swap_state(mailbox, CLAIMED, DONE)
