"""The compiled epoch loop that all online learners share."""

from functools import cache
from typing import Protocol

import numpy as np

from nnclone.core.arrays import Array
from nnclone.jit.decorators import Kernel

from ..stopping import RUNNING, TrainingState, record_epoch


class OnlineState(Protocol):
    """A learner's weights and data, as a named tuple decorated by `with_compiled_methods`."""

    def learn_groups(self, columns: np.ndarray, group_ends: np.ndarray) -> None:
        """Make one update for each group of `columns`; group k ends at ``group_ends[k]``."""

    def export_weights(self, weights: Array) -> float:
        """Copy the weights to `weights` in getwb order; return the regularization term."""

    def compute_loss(self, columns: np.ndarray) -> float:
        """Return the unscaled loss of the samples in `columns`."""


def run_epochs(
    state: OnlineState,
    orders: np.ndarray,
    group_ends: np.ndarray,
    subsets: tuple[np.ndarray, np.ndarray, np.ndarray],
    loss_scales: Array,
    training_state: TrainingState,
    weights: Array,
    trainable: np.ndarray,
    w: Array,
) -> int:
    """Run an epoch for each row of `orders` until a report or a stop; return the epoch count.

    `weights` is a buffer for all the weights, and `w` for the weights at the indices `trainable`.
    """
    for epoch in range(len(orders)):
        state.learn_groups(orders[epoch], group_ends)
        penalty = state.export_weights(weights)
        perfs = (
            loss_scales[0] * state.compute_loss(subsets[0]) + penalty,
            loss_scales[1] * state.compute_loss(subsets[1]) + penalty,
            loss_scales[2] * state.compute_loss(subsets[2]) + penalty,
        )
        for i in range(len(trainable)):
            w[i] = weights[trainable[i]]
        is_report_due = record_epoch(training_state, w, w[:0], perfs, (0.0, 0.0, 0.0))
        if is_report_due or training_state.status[0].stop != RUNNING:
            return epoch + 1
    return len(orders)


@cache
def get_epoch_kernel(state_class: type) -> Kernel:
    """Return the `run_epochs` kernel for `state_class`.

    Each class needs a separate kernel, because an entry point has one signature.
    """
    return Kernel(run_epochs)
