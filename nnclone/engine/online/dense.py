"""Online learning in a network of dot-product layers.

Every rule has the form ``dW = rate * u p' - decay * W``, where p is the input of a weight matrix
and u is a signal of its layer. Unlike the batch passes, these kernels vectorize over a layer's
*neurons*. They skip zero inputs, and fold the decay into one scale factor for each matrix.
"""

from typing import Any, NamedTuple

import numpy as np

from nnclone.jit.decorators import inline_kernel, kernel, with_compiled_methods
from nnclone.jit.simd import (
    LANES,
    broadcast,
    broadcast_item,
    load,
    reduce_sum,
    store,
    vectorize_formula,
)

from ..activations import (
    NO_NORMALIZATION,
    SOFTMAX,
    apply_transfer_derivative,
    apply_transfer_formula,
    exp,
)
from ..batch.passes import apply_loss, apply_loss_derivative
from ..graph import create_record_type
from .rules import INSTAR, NORMALIZED, PLAIN, A, E, N, S

SIGNAL_COUNT = 4  # rows of z for each sample of a group: N, A, S and E
GAIN, OFFSET, LOSS_WEIGHT, LAST_OUTPUT = range(4)  # rows of output_values
UNROLL_WIDTH = 4 * LANES  # neurons whose accumulators fit in registers

# first, width: its slots in a signal. has_fused_loss: the derivative of the loss in n is y - t.
LAYER = create_record_type(
    "first count width transfer normalization has_fused_loss matrix_start matrix_stop"
)
# A matrix reads input list `source`, or if that is -1, `count` slots from `first`. It is stored
# column-major in w from `offset`, and in getwb's vector from `flat_offset`. signal -1: frozen.
MATRIX = create_record_type(
    "source first count offset flat_offset reads_layer signal form buffered",
    "rate decay mc current_mc scale",
)
OUTPUT_VECTOR = create_record_type("slot layer")  # lanes of outputs
SETTINGS = create_record_type("loss averages needs_gradient", "loss_weight weight_decay")

apply_mask = vectorize_formula(lambda mask, x: np.where(mask > 0, x, 0.0))
absolute = vectorize_formula(lambda x: abs(x))
# Arithmetic on denormal numbers is slow.
flush_denormals = vectorize_formula(lambda x: np.where(abs(x) < 1e-290, 0.0, x))


class Samples(NamedTuple):
    """The nonzero inputs in compressed sparse column form, and the targets in output-lane order."""

    starts: np.ndarray  # for each source and sample
    rows: np.ndarray
    values: np.ndarray
    targets: np.ndarray
    weights: np.ndarray  # of the errors
    known_counts: np.ndarray  # known targets of each sample; a sample with none is skipped


@with_compiled_methods
class DenseState(NamedTuple):
    layers: np.ndarray
    matrices: np.ndarray
    output_vectors: np.ndarray
    settings: np.ndarray
    w: np.ndarray  # two rows: the weights divided by their matrix's scale, and pending changes
    z: np.ndarray  # the signals
    neuron_mask: np.ndarray  # one row: 1 in a neuron's slot, 0 in padding
    output_values: np.ndarray  # a column for each output lane
    target_lanes: np.ndarray  # each target row's lane
    index_range: np.ndarray  # 0, 1, 2...
    samples: Samples

    def learn_groups(self, columns: np.ndarray, group_ends: np.ndarray) -> None:
        present_groups(self, columns, group_ends, self.output_values[:0])

    def export_weights(self, weights: np.ndarray) -> float:
        return copy_weights(self, weights)

    def compute_loss(self, columns: np.ndarray) -> float:
        if not len(columns):
            return 0.0
        return present_groups(self, columns, columns[:0], self.output_values[:0])


@kernel
def compress_columns(
    x: np.ndarray, starts: np.ndarray, rows: np.ndarray, values: np.ndarray, is_finite: np.ndarray
) -> None:
    """Append each column's nonzero elements of `x` to `rows` and `values`, from ``starts[0]``."""
    index = np.uintp(starts[0])
    for q in range(x.shape[1]):
        for j in range(x.shape[0]):
            rows[index], values[index] = j, x[j, q]
            index += np.uintp(x[j, q] != 0)
        starts[q + 1] = index
        column_values, nonfinite_count = values[starts[q] : starts[q + 1]], 0
        for j in range(len(column_values)):
            nonfinite_count += not abs(column_values[j]) < np.inf
        is_finite[q] &= nonfinite_count == 0


@inline_kernel
def _get_sparse_input(state: DenseState, matrix: Any, row: int, q: int) -> tuple[Any, Any]:
    """Return the column indices and values of the input of `matrix` for sample `q`."""
    if matrix.source < 0:
        first, count = matrix.first, matrix.count
        return state.index_range[:count], state.z[row + A, first : first + count]
    start, stop = state.samples.starts[matrix.source, q], state.samples.starts[matrix.source, q + 1]
    return state.samples.rows[start:stop], state.samples.values[start:stop]


@inline_kernel
def _add_product(
    state: DenseState, layer: Any, matrix: Any, row: int, columns: Any, p: Any
) -> None:
    """Add the product of `matrix` and its input `p` to the net input of `layer`: n += W p."""
    w, z, width, scale, count = state.w, state.z, layer.width, matrix.scale, len(p)
    for i in range(0, width - UNROLL_WIDTH + 1, UNROLL_WIDTH):
        n0, n1, n2, n3 = broadcast(0.0), broadcast(0.0), broadcast(0.0), broadcast(0.0)
        first, slot = matrix.offset + i, layer.first + i
        for j in range(count):
            index, value = first + columns[j] * width, broadcast_item(p, j)
            n0 += load(w, 0, index) * value
            n1 += load(w, 0, index + LANES) * value
            n2 += load(w, 0, index + 2 * LANES) * value
            n3 += load(w, 0, index + 3 * LANES) * value
        store(z, row, slot, load(z, row, slot) + scale * n0)
        store(z, row, slot + LANES, load(z, row, slot + LANES) + scale * n1)
        store(z, row, slot + 2 * LANES, load(z, row, slot + 2 * LANES) + scale * n2)
        store(z, row, slot + 3 * LANES, load(z, row, slot + 3 * LANES) + scale * n3)
    for i in range(width - width % UNROLL_WIDTH, width, LANES):
        n0, n1 = broadcast(0.0), broadcast(0.0)  # two accumulators hide the latency
        first, slot = matrix.offset + i, layer.first + i
        for j in range(count // 2):
            n0 += load(w, 0, first + columns[2 * j] * width) * broadcast_item(p, 2 * j)
            n1 += load(w, 0, first + columns[2 * j + 1] * width) * broadcast_item(p, 2 * j + 1)
        if count % 2:
            n0 += load(w, 0, first + columns[count - 1] * width) * broadcast_item(p, count - 1)
        store(z, row, slot, load(z, row, slot) + scale * (n0 + n1))


@inline_kernel
def _normalize_layer(state: DenseState, layer: Any, row: int) -> None:
    z, best_slot, total = state.z, layer.first, broadcast(0.0)
    for slot in range(layer.first, layer.first + layer.count):
        best_slot = slot if z[row + A, slot] > z[row + A, best_slot] else best_slot
    maximum = z[row + A, best_slot]
    for slot in range(layer.first, layer.first + layer.width, LANES):
        weight = apply_mask(load(state.neuron_mask, 0, slot), exp(load(z, row + A, slot) - maximum))
        store(z, row + A, slot, weight if layer.normalization == SOFTMAX else weight * 0.0)
        total += weight
    for slot in range(layer.first, layer.first + layer.width, LANES):
        store(z, row + A, slot, load(z, row + A, slot) / reduce_sum(total))
    if layer.normalization != SOFTMAX:
        z[row + A, best_slot] += 1.0


@inline_kernel
def _run_forward_pass(state: DenseState, row: int, q: int) -> None:
    z = state.z
    for i in range(len(state.layers)):
        layer = state.layers[i]
        for slot in range(layer.first, layer.first + layer.width, LANES):
            store(z, row + N, slot, 0.0)
            store(z, row + S, slot, 0.0)
        for k in range(layer.matrix_start, layer.matrix_stop):
            columns, p = _get_sparse_input(state, state.matrices[k], row, q)
            _add_product(state, layer, state.matrices[k], row + N, columns, p)
        for slot in range(layer.first, layer.first + layer.width, LANES):
            a = apply_transfer_formula(layer.transfer, load(z, row + N, slot))
            store(z, row + A, slot, apply_mask(load(state.neuron_mask, 0, slot), a))
        if layer.normalization != NO_NORMALIZATION:
            _normalize_layer(state, layer, row)


@inline_kernel
def _compare_with_targets(state: DenseState, row: int, q: int, is_learning: bool) -> Any:
    """Set the errors and output sensitivities of sample `q` if `is_learning`.

    Otherwise, return the weighted losses.
    """
    settings, losses = state.settings[0], broadcast(0.0)
    for k in range(len(state.output_vectors)):
        slot, lane = state.output_vectors[k].slot, k * LANES
        gain = load(state.output_values, GAIN, lane)
        y = load(state.z, row + A, slot) * gain + load(state.output_values, OFFSET, lane)
        t, weight = load(state.samples.targets, q, lane), load(state.samples.weights, q, lane)
        store(state.output_values, LAST_OUTPUT, lane, y)
        if not is_learning:
            losses += (
                weight
                * load(state.output_values, LOSS_WEIGHT, lane)
                * apply_loss(settings.loss, y, t)
            )
            continue
        store(state.z, row + E, slot, apply_mask(absolute(gain), weight * (t - y) / gain))
        if settings.needs_gradient:
            has_fused_loss = state.layers[state.output_vectors[k].layer].has_fused_loss
            derivative = y - t if has_fused_loss else apply_loss_derivative(settings.loss, y, t)
            store(
                state.z,
                row + S,
                slot,
                weight * load(state.output_values, LOSS_WEIGHT, lane) * gain * derivative,
            )
    return losses


@inline_kernel
def _run_backward_pass(state: DenseState, row: int) -> None:
    """Compute s = F'(n) W' s, from the last layer to the first."""
    z = state.z
    for i in range(len(state.layers) - 1, -1, -1):
        layer = state.layers[i]
        first, stop, mean = layer.first, layer.first + layer.width, broadcast(0.0)
        if layer.normalization == SOFTMAX:
            for slot in range(first, stop, LANES):
                mean += load(z, row + A, slot) * load(z, row + S, slot)
        for slot in range(first, first if layer.has_fused_loss else stop, LANES):
            a, s = load(z, row + A, slot), load(z, row + S, slot)
            if layer.normalization == SOFTMAX:
                s = a * (s - reduce_sum(mean))
            store(
                z,
                row + S,
                slot,
                s * apply_transfer_derivative(layer.transfer, load(z, row + N, slot), a),
            )
        for k in range(layer.matrix_start, layer.matrix_stop):
            matrix = state.matrices[k]
            if not matrix.reads_layer:
                continue
            source_sensitivities = z[row + S, matrix.first : matrix.first + matrix.count]
            for j in range(len(source_sensitivities)):
                sums, index = broadcast(0.0), matrix.offset + j * layer.width - first
                for slot in range(first, stop, LANES):
                    sums += load(state.w, 0, index + slot) * load(z, row + S, slot)
                source_sensitivities[j] += matrix.scale * reduce_sum(sums)


@inline_kernel
def _add_outer(
    state: DenseState, layer: Any, matrix: Any, row: int, columns: Any, p: Any, rate: float
) -> None:
    """Add rate u p' to the weights, or to the pending changes if `matrix` is buffered."""
    w, z, width, w_row = state.w, state.z, layer.width, matrix.buffered
    for i in range(0, width - UNROLL_WIDTH + 1, UNROLL_WIDTH):
        first, slot = matrix.offset + i, layer.first + i
        u0, u1 = rate * load(z, row, slot), rate * load(z, row, slot + LANES)
        u2, u3 = rate * load(z, row, slot + 2 * LANES), rate * load(z, row, slot + 3 * LANES)
        for j in range(len(p)):
            index, value = first + columns[j] * width, broadcast_item(p, j)
            store(w, w_row, index, load(w, w_row, index) + u0 * value)
            store(w, w_row, index + LANES, load(w, w_row, index + LANES) + u1 * value)
            store(
                w,
                w_row,
                index + 2 * LANES,
                load(w, w_row, index + 2 * LANES) + u2 * value,
            )
            store(
                w,
                w_row,
                index + 3 * LANES,
                load(w, w_row, index + 3 * LANES) + u3 * value,
            )
    for i in range(width - width % UNROLL_WIDTH, width, LANES):
        first, u0 = matrix.offset + i, rate * load(z, row, layer.first + i)
        for j in range(len(p)):
            index = first + columns[j] * width
            store(w, w_row, index, load(w, w_row, index) + u0 * broadcast_item(p, j))


@inline_kernel
def _add_activity_decay(
    state: DenseState, layer: Any, matrix: Any, row: int, columns: Any, p: Any
) -> None:
    """Decay the weights in proportion to the neuron's output (instar) or to the input (outstar)."""
    is_instar = matrix.form == INSTAR
    for j in range(matrix.count if is_instar else len(p)):
        first = matrix.offset + (j if is_instar else np.intp(columns[j])) * layer.width
        for i in range(0, layer.width, LANES):
            activity = (
                load(state.z, row + A, layer.first + i) if is_instar else broadcast_item(p, j)
            )
            decrease = matrix.rate * activity * load(state.w, 0, first + i)
            store(state.w, 1, first + i, load(state.w, 1, first + i) - decrease)


@inline_kernel
def _update_matrix(
    state: DenseState,
    layer: Any,
    matrix: Any,
    group: np.ndarray,
    known_count: int,
) -> None:
    """Update `matrix` by the sum of its changes over the samples in `group`."""
    w, settings, stop = state.w, state.settings[0], matrix.offset + matrix.count * layer.width
    step_fraction = 1 - matrix.current_mc  # the first step has no momentum, and is a full step
    rate, decay = step_fraction * matrix.rate, step_fraction * matrix.decay
    if matrix.signal == S:
        rate *= -settings.loss_weight / (known_count if settings.averages else 1)
    if not matrix.buffered:
        matrix.scale *= 1 - decay
        if not 1e-9 < abs(matrix.scale) < 1e9:
            for index in range(matrix.offset, stop, LANES):
                store(w, 0, index, matrix.scale * load(w, 0, index))
            matrix.scale = 1.0
        rate /= matrix.scale
    for k in range(len(group)):
        if not state.samples.known_counts[group[k]]:
            continue
        row, norm = k * SIGNAL_COUNT, 1.0
        if matrix.signal == E:  # skip the samples with zero error, as most of a perceptron's are
            error_size = broadcast(0.0)
            for slot in range(layer.first, layer.first + layer.width, LANES):
                error_size += absolute(load(state.z, row + E, slot))
            if reduce_sum(error_size) == 0:
                continue
        columns, p = _get_sparse_input(state, matrix, row, group[k])
        if matrix.form == NORMALIZED:
            for j in range(len(p)):
                norm += p[j] * p[j]
            norm = np.sqrt(norm)
        elif matrix.form != PLAIN:
            _add_activity_decay(state, layer, matrix, row, columns, p)
        _add_outer(state, layer, matrix, row + matrix.signal, columns, p, rate / norm)
    if matrix.buffered:
        mc = matrix.current_mc = matrix.mc
        for index in range(matrix.offset, stop, LANES):
            change = load(w, 1, index) - decay * load(w, 0, index)
            store(w, 0, index, load(w, 0, index) + change)
            store(w, 1, index, flush_denormals(mc * change))


@kernel
def present_groups(
    state: DenseState,
    columns: np.ndarray,
    group_ends: np.ndarray,
    outputs: np.ndarray,
) -> float:
    """Learn from each group of `columns`; if `group_ends` is empty, return their summed loss.

    Unless `outputs` is empty, it receives the outputs from before each group's update.
    """
    is_learning, losses, start = len(group_ends) > 0, broadcast(0.0), 0
    for g in range(len(group_ends) if is_learning else 1):
        group, known_count = columns[start : group_ends[g] if is_learning else len(columns)], 0
        for k in range(len(group)):
            row, q = k * SIGNAL_COUNT if is_learning else 0, group[k]
            _run_forward_pass(state, row, q)
            sample_losses = _compare_with_targets(state, row, q, is_learning)
            for i in range(len(outputs)):
                outputs[i, q] = state.output_values[LAST_OUTPUT, state.target_lanes[i]]
            if state.samples.known_counts[q]:
                losses += sample_losses
                known_count += state.samples.known_counts[q]
            if is_learning and state.settings[0].needs_gradient:
                _run_backward_pass(state, row)
        for i in range(len(state.layers) if is_learning and known_count else 0):
            for k in range(state.layers[i].matrix_start, state.layers[i].matrix_stop):
                if state.matrices[k].signal >= 0:
                    _update_matrix(state, state.layers[i], state.matrices[k], group, known_count)
        start += len(group)
    return reduce_sum(losses)


@kernel
def copy_weights(state: DenseState, weights: np.ndarray) -> float:
    """Copy the weights to `weights` in getwb order; return the regularization term."""
    squares = 0.0
    for i in range(len(state.layers)):
        layer = state.layers[i]
        for k in range(layer.matrix_start, layer.matrix_stop):
            matrix = state.matrices[k]
            for j in range(matrix.count):
                target = matrix.flat_offset + j * layer.count
                index = matrix.offset + j * layer.width
                for neuron in range(layer.count):
                    value = matrix.scale * state.w[0, np.uintp(index + neuron)]
                    weights[np.uintp(target + neuron)] = value
                    squares += value * value
    return state.settings[0].weight_decay * squares if state.settings[0].weight_decay else 0.0
