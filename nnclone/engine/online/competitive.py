"""Online learning in a competitive layer. Every rule has the form ``dw = rate * (p - w)``.

The rules differ in the neurons that they update: the winner, its neighbors too, or the runner-up.
A single sample updates the weights directly. A group of samples is first summed by winner, so that
each neighborhood is visited once.
"""

from typing import Any, NamedTuple

import numpy as np

from nnclone.jit.decorators import inline_kernel, internal_kernel, kernel, with_compiled_methods
from nnclone.jit.simd import (
    LANES,
    broadcast,
    broadcast_item,
    load,
    reduce_sum,
    sqrt,
    store,
    vectorize_formula,
)

from ..graph import create_record_type
from .rules import (
    BATCH_MAP,
    LVQ1,
    LVQ2,
    MAP,
    NEIGHBOR_WEIGHT,
    get_batch_radius,
    get_map_schedule,
    get_min_distance_ratio,
    invert_conscience,
    sum_differences,
)

BIAS, CONSCIENCE, NEIGHBORHOOD = range(3)
SQUARED_DISTANCES, LANE_MAXIMA = range(2)
UNROLL_WIDTH = 4 * LANES  # neurons whose accumulators fit in registers

# The floats are the rules' learnParam, learncon's rate, and two properties of the lattice.
SETTINGS = create_record_type(
    "rule neuron_count has_bias step",
    "lr window order_lr order_steps tune_lr tune_nd init_neighborhood steps conscience "
    "max_distance distance_tolerance",
)

select_above = vectorize_formula(lambda x, limit, above, below: np.where(x > limit, above, below))


@with_compiled_methods
class CompetitiveState(NamedTuple):
    settings: np.ndarray
    w: np.ndarray  # a row for each input, and a column for each neuron
    neuron_values: np.ndarray  # rows BIAS, CONSCIENCE and NEIGHBORHOOD; padding has bias -inf
    distances: np.ndarray  # between the neurons; inf in the padding
    neuron_classes: np.ndarray  # each neuron's class
    x: np.ndarray  # a row for each sample
    classes: np.ndarray  # the class of each sample; -1 excludes the sample
    winners: np.ndarray  # the winner of each sample's last presentation
    scratch: np.ndarray  # rows SQUARED_DISTANCES and LANE_MAXIMA; thread-local, like `sums`
    sums: np.ndarray  # a row for each neuron: the sum of its samples, then their count
    totals: np.ndarray  # `sums` over each neuron's neighborhood, in the layout of w

    def learn_groups(self, columns: np.ndarray, group_ends: np.ndarray) -> None:
        present_groups(self, columns, group_ends)

    def export_weights(self, weights: np.ndarray) -> float:
        copy_weights(self, weights)
        return 0.0

    def compute_loss(self, columns: np.ndarray) -> float:
        return accumulate_winners(self, columns, False)


@inline_kernel
def _compute_squared_distances(state: CompetitiveState, p: np.ndarray) -> None:
    w, n, width = state.w, state.scratch, state.w.shape[1]
    for i in range(0, width - UNROLL_WIDTH + 1, UNROLL_WIDTH):
        s0, s1, s2, s3 = broadcast(0.0), broadcast(0.0), broadcast(0.0), broadcast(0.0)
        for j in range(len(p)):
            value = broadcast_item(p, j)
            d0, d1 = load(w, j, i) - value, load(w, j, i + LANES) - value
            d2, d3 = load(w, j, i + 2 * LANES) - value, load(w, j, i + 3 * LANES) - value
            s0, s1, s2, s3 = s0 + d0 * d0, s1 + d1 * d1, s2 + d2 * d2, s3 + d3 * d3
        store(n, SQUARED_DISTANCES, i, s0)
        store(n, SQUARED_DISTANCES, i + LANES, s1)
        store(n, SQUARED_DISTANCES, i + 2 * LANES, s2)
        store(n, SQUARED_DISTANCES, i + 3 * LANES, s3)
    for i in range(width - width % UNROLL_WIDTH, width, LANES):
        s0 = broadcast(0.0)
        for j in range(len(p)):
            d0 = load(w, j, i) - broadcast_item(p, j)
            s0 += d0 * d0
        store(n, SQUARED_DISTANCES, i, s0)


@inline_kernel
def _find_best_neuron(state: CompetitiveState) -> int:
    """Return the index of the first neuron that maximizes bias - distance.

    Without biases, squared distances give the same neuron, so no square root is computed.
    """
    best, best_indices, has_bias = broadcast(-np.inf), broadcast(0.0), state.settings[0].has_bias
    for i in range(0, state.w.shape[1], LANES):
        d = load(state.scratch, SQUARED_DISTANCES, i)
        n = load(state.neuron_values, BIAS, i) - (sqrt(d) if has_bias else d)
        best_indices, best = select_above(n, best, i, best_indices), select_above(n, best, n, best)
    store(state.scratch, LANE_MAXIMA, 0, best)
    store(state.scratch, LANE_MAXIMA, LANES, best_indices)
    maxima, maximum, best_neuron = state.scratch[LANE_MAXIMA], -np.inf, np.inf
    for k in range(LANES):
        maximum = max(maximum, maxima[k])
    for k in range(LANES):
        best_neuron = min(best_neuron, maxima[LANES + k] + k if maxima[k] == maximum else np.inf)
    return int(best_neuron)


@internal_kernel
def _select_winner(state: CompetitiveState, q: int) -> tuple[int, float, int]:
    """Return the winner for sample `q`, the sign of its update, and the runner-up to update.

    The runner-up is -1 if only the winner is updated.
    """
    settings = state.settings[0]
    _compute_squared_distances(state, state.x[q])
    winner = state.winners[q] = _find_best_neuron(state)
    if settings.rule != LVQ1 and settings.rule != LVQ2:
        return winner, 1.0, -1
    is_correct = state.neuron_classes[winner] == state.classes[q]
    if settings.rule == LVQ1:
        return winner, 1.0 if is_correct else -1.0, -1
    if not is_correct:
        squares = state.scratch[SQUARED_DISTANCES]
        nearest, squares[winner] = squares[winner], np.inf
        runner_up, min_ratio = _find_best_neuron(state), get_min_distance_ratio(settings.window)
        if (
            state.neuron_classes[runner_up] == state.classes[q]
            and nearest > min_ratio * min_ratio * squares[runner_up]
        ):
            return winner, -1.0, runner_up
    return winner, 0.0, -1


@inline_kernel
def _advance_schedule(settings: Any) -> tuple[float, float]:
    """Return the learning rate and the neighborhood radius, and increment ``settings.step``."""
    lr, radius, step = settings.lr, 0.0, settings.step
    if settings.rule == MAP:
        phases = settings.order_lr, settings.order_steps, settings.tune_lr, settings.tune_nd
        lr, radius = get_map_schedule(step, settings.max_distance, phases)
    elif settings.rule == BATCH_MAP:
        lr, radius = 1.0, get_batch_radius(step, settings.init_neighborhood, settings.steps)
    settings.step += 1
    return lr, radius + settings.distance_tolerance


@inline_kernel
def _set_neighborhood(state: CompetitiveState, winner: int, radius: float) -> None:
    """Set the NEIGHBORHOOD row to 1 for `winner`, 1/2 within `radius` of it, and 0 elsewhere."""
    for i in range(0, state.w.shape[1], LANES):
        weight = select_above(load(state.distances, winner, i), radius, 0.0, NEIGHBOR_WEIGHT)
        store(state.neuron_values, NEIGHBORHOOD, i, weight)
    state.neuron_values[NEIGHBORHOOD, winner] = 1.0


@inline_kernel
def _move_neuron(state: CompetitiveState, neuron: int, rate: float, p: np.ndarray) -> None:
    for j in range(len(p) if rate else 0):
        state.w[j, np.uintp(neuron)] += rate * (p[j] - state.w[j, np.uintp(neuron)])


@inline_kernel
def _decay_conscience(state: CompetitiveState) -> None:
    retention = 1 - state.settings[0].conscience
    for i in range(0, state.w.shape[1], LANES):
        store(
            state.neuron_values, CONSCIENCE, i, retention * load(state.neuron_values, CONSCIENCE, i)
        )


@inline_kernel
def _set_biases(state: CompetitiveState) -> None:
    for i in range(0, state.w.shape[1], LANES):
        conscience = load(state.neuron_values, CONSCIENCE, i)
        store(state.neuron_values, BIAS, i, invert_conscience(conscience))


@inline_kernel
def _learn_sample(state: CompetitiveState, q: int) -> None:
    settings, w, p = state.settings[0], state.w, state.x[q]
    winner, sign, runner_up = _select_winner(state, q)
    lr, radius = _advance_schedule(settings)
    if settings.rule == MAP:
        _set_neighborhood(state, winner, radius)
        for i in range(0, w.shape[1], LANES):
            rate = lr * load(state.neuron_values, NEIGHBORHOOD, i)
            for j in range(len(p) if reduce_sum(rate) else 0):
                store(w, j, i, load(w, j, i) + rate * (broadcast_item(p, j) - load(w, j, i)))
    else:
        _move_neuron(state, winner, sign * lr, p)
        _move_neuron(state, runner_up, lr if runner_up >= 0 else 0.0, p)
    if settings.conscience:
        _decay_conscience(state)
        state.neuron_values[CONSCIENCE, winner] += settings.conscience
        _set_biases(state)


@inline_kernel
def _accumulate_sample(sums: np.ndarray, sign: float, p: np.ndarray) -> None:
    for j in range(len(p)):
        sums[j] += sign * p[j]
    sums[len(p)] += sign


@kernel
def accumulate_winners(state: CompetitiveState, columns: np.ndarray, accumulate: bool) -> int:
    """Find the winners for `columns`, adding to `sums` if `accumulate`; return the error count."""
    error_count = 0
    for q in columns:
        if state.classes[q] >= 0:
            winner, sign, runner_up = _select_winner(state, q)
            error_count += state.neuron_classes[winner] != state.classes[q]
            if accumulate:
                _accumulate_sample(state.sums[winner], sign, state.x[q])
                if runner_up >= 0:
                    _accumulate_sample(state.sums[runner_up], 1.0, state.x[q])
    return error_count


@inline_kernel
def _accumulate_neighborhood_totals(state: CompetitiveState, radius: float) -> None:
    """Add each winner's `sums` to the `totals` of its neighborhood, and reset `sums`."""
    totals, input_count = state.totals, len(state.w)
    for winner in range(state.settings[0].neuron_count):
        sums = state.sums[winner]
        if state.settings[0].rule < MAP:
            for j in range(input_count + 1):
                totals[j, winner] = sums[j]
        elif sums[input_count]:
            _set_neighborhood(state, winner, radius)
            for i in range(0, totals.shape[1], LANES):
                rate = load(state.neuron_values, NEIGHBORHOOD, i)
                for j in range(input_count + 1 if reduce_sum(rate) else 0):
                    store(totals, j, i, load(totals, j, i) + rate * broadcast_item(sums, j))
        for j in range(input_count + 1):
            sums[j] = 0.0


@kernel
def apply_batch_update(state: CompetitiveState) -> None:
    """Make one weight update from the accumulated `sums`."""
    settings, w, input_count, sample_count = state.settings[0], state.w, len(state.w), 0.0
    for neuron in range(settings.neuron_count if settings.conscience else 0):
        sample_count += state.sums[neuron, input_count]
    if sample_count:
        _decay_conscience(state)
        for neuron in range(settings.neuron_count):
            state.neuron_values[CONSCIENCE, neuron] += (
                settings.conscience * state.sums[neuron, input_count] / sample_count
            )
        _set_biases(state)
    lr, radius = _advance_schedule(settings)
    _accumulate_neighborhood_totals(state, radius)
    for i in range(0, w.shape[1], LANES):
        total_weight = load(state.totals, input_count, i)
        for j in range(input_count):
            old, weighted_sum = load(w, j, i), load(state.totals, j, i)
            if settings.rule == BATCH_MAP:
                store(w, j, i, select_above(total_weight, 0.0, weighted_sum / total_weight, old))
            else:
                store(w, j, i, old + lr * sum_differences(weighted_sum, total_weight, old))
            store(state.totals, j, i, 0.0)
        store(state.totals, input_count, i, 0.0)


@kernel
def present_groups(state: CompetitiveState, columns: np.ndarray, group_ends: np.ndarray) -> None:
    """Make one update for each group of `columns`."""
    start = 0
    for end in group_ends:
        if end - start > 1 or state.settings[0].rule == BATCH_MAP:
            accumulate_winners(state, columns[start:end], end > start)
            apply_batch_update(state)
        elif state.classes[columns[start]] >= 0:
            _learn_sample(state, columns[start])
        start = end


@kernel
def copy_weights(state: CompetitiveState, weights: np.ndarray) -> None:
    """Copy the competitive layer's biases and weights to the start of `weights`, in getwb order."""
    neuron_count, has_bias = state.settings[0].neuron_count, state.settings[0].has_bias
    for j in range(-has_bias, len(state.w)):
        source = state.neuron_values[BIAS] if j < 0 else state.w[j]
        target = weights[(j + has_bias) * neuron_count :]
        for i in range(neuron_count):
            target[i] = source[i]
