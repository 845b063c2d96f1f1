"""The implementation of `RunProtocol` for compiled optimizers."""

from typing import Any, NamedTuple

import numpy as np

from ..jit.callbacks import invoke_callback
from ..jit.decorators import (
    allocating_method,
    inline_kernel,
    with_compiled_methods,
)
from .batch.gauss_newton import PairBuffers, Tiling
from .graph import TEST, TRAINING, VALIDATION, BatchBuffers, Problem, allocate_aligned
from .linalg.cholesky import count_small_system_parameters, solve_small_system
from .parallel.spin_worker import compute_curvature, evaluate_subset
from .stopping import RUNNING, TrainingState, record_epoch


@inline_kernel
def finish_epoch(run: Any, w: np.ndarray, perf: float, g: np.ndarray, extra_states: Any) -> bool:
    """Score the held-out subsets at `w` and record the epoch; return whether training continues."""
    perfs = (perf, run.score(VALIDATION, w), run.score(TEST, w))
    if record_epoch(run.training_state, w, g, perfs, extra_states):
        run.report_progress()
    return run.training_state.status[0].stop == RUNNING


@with_compiled_methods
class CompiledRun(NamedTuple):
    problem: Problem
    buffers: BatchBuffers
    training_state: TrainingState
    tiling: Tiling
    pair_buffers: PairBuffers
    mailbox: np.ndarray  # shared with the spin worker

    def evaluate(self, subset: int, w: np.ndarray, g: np.ndarray) -> float:
        return evaluate_subset(self.problem, self.buffers, self.mailbox, subset, w, g)

    def score(self, subset: int, w: np.ndarray) -> float:
        if not self.problem.subsets[subset].count:
            return np.nan
        return self.evaluate(subset, w, w[:0])

    def performance(self, w: np.ndarray) -> float:
        return self.score(TRAINING, w)

    @allocating_method
    def gradient(self, w: np.ndarray) -> tuple[float, np.ndarray]:
        g = allocate_aligned(len(w))
        return self.evaluate(TRAINING, w, g), g

    def continues(
        self,
        w: np.ndarray,
        perf: float,
        g: np.ndarray,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
    ) -> bool:
        return finish_epoch(self, w, perf, g, (x, y, z))

    def report_progress(self) -> None:
        invoke_callback(self.training_state.status[0].callback_address)

    def stop(self, reason: int) -> None:
        self.training_state.status[0].requested_stop = reason

    def errors(self) -> tuple[int, float]:
        return self.problem.subsets[TRAINING].count, self.problem.subsets[TRAINING].scale

    @allocating_method
    def curvature(self, w: np.ndarray) -> np.ndarray:
        problem, buffers, _, tiling, pair_buffers, mailbox = self
        return compute_curvature(problem, buffers, tiling, pair_buffers, mailbox, w)

    @allocating_method
    def step(
        self, h: np.ndarray, w: np.ndarray, g: np.ndarray, damping: float, decay: float
    ) -> np.ndarray:
        step = -0.5 * g - decay * w
        solve_small_system(h, damping + decay, step)
        return step

    def determined(self, h: np.ndarray, shift: float) -> float:
        return count_small_system_parameters(h, shift)
