"""The public learning functions for competitive layers. Each has the form dW = rate (p' - W)."""

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.struct import Struct
from nnclone.data.topology import LINK_TOLERANCE
from nnclone.engine.online.rules import (
    NEIGHBOR_WEIGHT,
    get_batch_radius,
    get_map_schedule,
    get_min_distance_ratio,
    invert_conscience,
    sum_differences,
)

from .learning import define_learning_function


def _sum_weighted_differences(W: Array, P: Array, rates: Array) -> Array:
    return sum_differences(rates @ P.T, rates.sum(axis=1, keepdims=True), W)


def _include_neighbors(A: Array, D: Array, radius: float) -> Array:
    return (1 - NEIGHBOR_WEIGHT) * A + NEIGHBOR_WEIGHT * ((radius + LINK_TOLERANCE >= D) @ A)


def _advance_step(LS: Struct) -> int:
    LS.step = np.ravel(LS.get("step", 0)).item() + 1
    return LS.step - 1


@define_learning_function
def learnk(W: Array, P: Array, A: Array, lr: float) -> Array:
    """Return Kohonen's change dW = lr (p' - W) for the neurons whose output is nonzero."""
    return lr * _sum_weighted_differences(W, P, 1.0 * (A != 0))


@define_learning_function
def learncon(W: Array, A: Array, lr: float) -> Array:
    """Return the bias change of the conscience rule: b = e/c, with c = (1 - lr) c + lr a.

    Pass the biases as W. c is a neuron's win frequency, so a neuron that rarely wins gets a larger
    bias until it does.
    """
    with np.errstate(divide="ignore"):
        conscience = (1 - lr) * invert_conscience(W) + lr * A.mean(axis=1, keepdims=True)
        return invert_conscience(conscience) - W


@define_learning_function
def learnsom(
    W: Array,
    P: Array,
    A: Array,
    D: Array,
    LS: Struct,
    order_lr: float,
    order_steps: int,
    tune_lr: float,
    tune_nd: float,
) -> Array:
    """Return the SOM weight change: lr (p' - W) for the winner, half for its neighbors in `D`.

    Over `order_steps`, lr decreases from `order_lr` to `tune_lr`, and the neighborhood radius from
    the whole map to 1. After that the radius is `tune_nd`, and lr decreases as 1/step.
    """
    phases = order_lr, order_steps, tune_lr, tune_nd
    lr, radius = get_map_schedule.python(_advance_step(LS), D.max(), phases)
    return lr * _sum_weighted_differences(W, P, _include_neighbors(A, D, radius))


@define_learning_function
def learnsomb(
    W: Array, P: Array, A: Array, D: Array, LS: Struct, init_neighborhood: float, steps: int
) -> Array:
    """Return the batch SOM change, which moves each neuron to its neighborhood's sample mean.

    The samples that the neuron itself won have double weight. Over `steps` the radius decreases
    from
    `init_neighborhood` to 1. After that the radius is 0, as in k-means.
    """
    radius = get_batch_radius.python(_advance_step(LS), init_neighborhood, steps)
    rates = _include_neighbors(A, D, radius)
    totals = rates.sum(axis=1, keepdims=True)
    return _sum_weighted_differences(W, P, rates / np.where(totals == 0, 1, totals))


@define_learning_function
def learnlv1(W: Array, P: Array, A: Array, gA: Array, lr: float) -> Array:
    """Return the LVQ1 change: the winner moves toward the sample, or away from it if gA < 0."""
    return lr * _sum_weighted_differences(W, P, np.where(gA < 0, -A, A))


@define_learning_function
def learnlv2(W: Array, P: Array, N: Array, gA: Array, lr: float, window: float) -> Array:
    """Return the LVQ2.1 change: a wrong winner moves away, and a correct runner-up moves closer.

    It needs gA < 0 for the winner and gA > 0 for the runner-up, at distances -N whose ratio exceeds
    (1 - window)/(1 + window). Use it to refine a network trained by `learnlv1`.
    """
    rates, q = np.zeros_like(N), np.arange(N.shape[1])
    winner, runner_up = np.argsort(-N, axis=0, kind="stable")[[0, min(1, len(N) - 1)]]
    is_in_window = abs(N[winner, q]) > abs(N[runner_up, q]) * get_min_distance_ratio(window)
    rates[runner_up, q] = is_in_window & (gA[winner, q] < 0) & (gA[runner_up, q] > 0)
    rates[winner, q] = -rates[runner_up, q]
    return lr * _sum_weighted_differences(W, P, rates)
