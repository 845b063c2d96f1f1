"""The stopping test that follows every epoch of every training function."""

import math
from typing import NamedTuple

import numpy as np

from ..jit.decorators import kernel, passed_by_reference
from .graph import create_record_type

RUNNING, GOAL, EPOCHS, TIME, GRADIENT, MU, STEP, VALIDATION, DIVERGED, INTERRUPTED = range(10)
STATES = ("perf", "vperf", "tperf", "gradient", "val_fail")  # then up to 3 of the optimizer's

STATUS = create_record_type(
    # epoch: the next one. buffered_epochs: those that the driver has not collected.
    # report_interval: epochs between reports. requested_stop: the reason passed to `run.stop`.
    integer_fields="epoch buffered_epochs report_interval stop requested_stop best_epoch val_fail "
    "callback_address",
    float_fields="best_vperf epochs goal min_grad max_fail gradient_unit",
)


@passed_by_reference
class TrainingState(NamedTuple):
    status: np.ndarray  # one STATUS
    history: np.ndarray  # a row for each of STATES, and a column for each buffered epoch
    last: np.ndarray  # the weights of the last epoch that was finite
    best: np.ndarray  # the weights with the lowest validation performance


@kernel
def record_epoch(
    training_state: TrainingState,
    w: np.ndarray,
    g: np.ndarray,
    perfs: tuple[float, float, float],
    extra_states: tuple[float, float, float],
) -> bool:
    """Record one epoch and test the stop conditions; return whether a progress report is due."""
    status = training_state.status[0]
    perf, vperf, tperf = perfs
    sum_of_squares, is_finite = 0.0, True
    for i in range(len(g)):
        sum_of_squares += g[i] * g[i]
    for i in range(len(w)):
        is_finite &= abs(w[i]) < math.inf
    gradient = math.sqrt(sum_of_squares) * status.gradient_unit
    if not (is_finite and math.isfinite(perf + gradient)):
        status.stop = DIVERGED
        return False

    for i in range(len(w)):
        training_state.last[i] = w[i]
    if vperf < status.best_vperf:
        status.best_vperf, status.best_epoch, status.val_fail = vperf, status.epoch, 0
        for i in range(len(w)):
            training_state.best[i] = w[i]
    elif vperf > status.best_vperf:
        status.val_fail += 1

    row = (perf, vperf, tperf, gradient, float(status.val_fail)) + extra_states
    for i in range(len(training_state.history)):
        training_state.history[i, status.buffered_epochs] = row[i]

    if perf <= status.goal:
        status.stop = GOAL
    elif status.epoch >= status.epochs:
        status.stop = EPOCHS
    elif gradient <= status.min_grad:
        status.stop = GRADIENT
    elif status.requested_stop != RUNNING:
        status.stop = status.requested_stop
    elif status.val_fail >= status.max_fail:
        status.stop = VALIDATION
    status.epoch += 1
    status.buffered_epochs += 1
    return status.buffered_epochs >= status.report_interval and status.stop == RUNNING
