"""The learner that prepares a dot-product network and its data for `engine.online.dense`."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.validation import Indices
from nnclone.engine.losses import LOSSES
from nnclone.engine.online import dense as kernels
from nnclone.engine.online.dense import GAIN, LOSS_WEIGHT, OFFSET, DenseState, Samples
from nnclone.engine.online.rules import DENSE_RULES, INSTAR, OUTSTAR, PLAIN, A, E, S
from nnclone.engine.parallel.thread_pool import (
    get_chunk_count,
    get_chunk_slice,
    map_chunks,
)
from nnclone.engine.transfer import TRANSFER
from nnclone.jit.simd import LANES, pad_to_lanes
from nnclone.network.functions.performance import LossSpec, create_loss_spec
from nnclone.network.model.interface import ComponentKey
from nnclone.network.simulation.plan import get_plan
from nnclone.network.simulation.signals import stack_rows

from ..run.base import Run
from ..setup import NO_INDICES, Dataset, TrainingSetup
from .base import (
    NO_OUTPUTS,
    CompiledLearner,
    allocate_filled,
    format_component_name,
    get_learning_components,
)

BIAS_SLOT = 0  # the slot that a bias reads


class LearningRule(NamedTuple):
    """The learning function and parameters of one weight matrix or bias."""

    function: str
    lr: float = 1.0
    mc: float = 0.0
    dr: float = 0.0


def get_learning_rules(net: Any) -> dict[ComponentKey, LearningRule]:
    return {
        key: LearningRule(
            component.learnFcn,
            **{x: component.learnParam[x] for x in component.learnParam.get_declared_fields()},
        )
        for key, component in get_learning_components(net).items()
    }


class DenseLearner(CompiledLearner[DenseState]):
    """The learner for backpropagation and the perceptron, Widrow-Hoff and Hebbian rules."""

    def __init__(
        self, setup: TrainingSetup, rules: Mapping[ComponentKey, LearningRule] | None = None
    ) -> None:
        super().__init__(setup)
        rules = rules or get_learning_rules(setup.net)
        _validate_rules(setup, rules)
        self.loss_spec = LossSpec("squared", True, 0.0, None)
        if setup.dataset.t:
            self.loss_spec = create_loss_spec(
                setup.performFcn, setup.performParam, len(setup.dataset.targets)
            )
        self.sources: list[Any] = []
        self.state = self._create_state(rules)
        self.has_samples = bool(self.state.samples.known_counts[self.subsets[0]].any())
        self.column_work = 3.0 * self.state.w.shape[1] + 300

    def present_groups(
        self, columns: Indices, group_ends: Indices, outputs: Array | None = None
    ) -> None:
        self._reserve_signal_rows(group_ends)
        outputs = NO_OUTPUTS if outputs is None else outputs
        kernels.present_groups.call_unchecked(self.state, columns, group_ends, outputs)

    def get_weights(self) -> Array:
        kernels.copy_weights.call_unchecked(self.state, self._weights)
        return self._weights

    def compute_performance(self, subset: int) -> float:
        columns = self.subsets[subset]
        chunk_count = get_chunk_count(len(columns) * self.column_work / 3)

        def run_chunk(chunk: int, worker_index: int) -> float:
            state = self.state
            if worker_index:
                z, output_values = state.z[: kernels.SIGNAL_COUNT], state.output_values
                state = state._replace(z=z.copy(), output_values=output_values.copy())
            samples = columns[get_chunk_slice(len(columns), chunk, chunk_count)]
            return kernels.present_groups.call_unchecked(state, samples, NO_INDICES, NO_OUTPUTS)

        perf = self.loss_scales[subset] * sum(map_chunks(run_chunk, chunk_count))
        if self.loss_spec.regularization:
            perf += self.loss_spec.compute_decay(len(w := self.get_weights())) * (w @ w)
        return perf

    def run_epochs(self, run: Run, orders: Indices, group_ends: Indices) -> int:
        self._reserve_signal_rows(group_ends)
        return super().run_epochs(run, orders, group_ends)

    @cached_property
    def loss_scales(self) -> Array:  # type: ignore[override]
        if not self.setup.dataset.t:
            return np.array([0.0, np.nan, np.nan])
        scales = []
        for columns in self.subsets:
            if count := self.state.samples.known_counts[columns].sum():
                count += self._constant_counts[columns].sum()
            scales.append(self.loss_spec.compute_scale(count))
        return np.array(scales, float)

    def _reserve_signal_rows(self, group_ends: Indices) -> None:
        row_count = kernels.SIGNAL_COUNT * max(
            group_ends[0], (group_ends[1:] - group_ends[:-1]).max(initial=0)
        )
        if row_count > len(self.state.z):
            self.state = self.state._replace(z=_allocate_signals(row_count, self.state.z.shape[1]))

    def _create_state(self, rules: Mapping[ComponentKey, LearningRule]) -> DenseState:
        net, loss_spec = self.setup.net, self.loss_spec
        plan, layers = get_plan(net), net.get_components("layers")
        first_slots, slot_count = {}, LANES
        for i in plan.wiring.order:
            first_slots[i], slot_count = slot_count, slot_count + pad_to_lanes(layers[i].size)
        decay = loss_spec.compute_decay(len(net.weights))
        output_vectors, output_values, lanes, slot_count = self._assign_output_lanes(
            first_slots, slot_count
        )
        neuron_mask, layer_records, offset = np.zeros((1, slot_count)), [], 0
        matrices: list[tuple[float, ...]] = []
        w = allocate_filled(
            2,
            sum(
                pad_to_lanes(weight_slice.row_count) * weight_slice.column_count
                for weight_slice in net.weight_slices.values()
            ),
        )
        for i, first in first_slots.items():
            size, name, start = layers[i].size, layers[i].transferFcn, len(matrices)
            neuron_mask[0, first : first + size] = 1
            for key, weight_slice in net.weight_slices.items():
                if key[1] == i:
                    matrix_view = w[
                        0, offset : offset + pad_to_lanes(size) * weight_slice.column_count
                    ]
                    matrix_view.reshape(weight_slice.column_count, pad_to_lanes(size))[:, :size] = (
                        weight_slice.get_matrix(net.weights).T
                    )
                    source = (
                        self._get_source_index(key),
                        first_slots[key[2]] if key[0] == "LW" else BIAS_SLOT,
                    )
                    location = (
                        *source,
                        weight_slice.column_count,
                        offset,
                        weight_slice.offset,
                        key[0] == "LW",
                    )
                    matrices.append((*location, *_encode_rule(rules.get(key), decay), 0.0, 1.0))
                    offset += len(matrix_view)
            # The derivative of cross-entropy through logsig is y - t, even if y rounds to 0 or 1.
            is_logistic = loss_spec.loss == "binary" and name == "logsig"
            has_fused_loss = is_logistic and self._is_unprocessed_output(i)
            function = list(TRANSFER).index(name), TRANSFER[name].normalization
            layer_records.append(
                (first, size, pad_to_lanes(size), *function, has_fused_loss, start, len(matrices))
            )
        needs_gradient = any(DENSE_RULES[rule.function][0] == S for rule in rules.values())
        settings = (
            list(LOSSES).index(loss_spec.loss),
            loss_spec.mean,
            needs_gradient,
            1 - loss_spec.regularization,
            decay,
        )
        return DenseState(
            np.array(layer_records, kernels.LAYER),
            np.array(matrices, kernels.MATRIX),
            output_vectors,
            np.array([settings], kernels.SETTINGS),
            w,
            _allocate_signals(kernels.SIGNAL_COUNT, slot_count),
            neuron_mask,
            output_values,
            lanes,
            np.arange(slot_count, dtype=np.uint32),
            self._pack_samples(lanes, output_values.shape[1]),
        )

    def _is_unprocessed_output(self, i: int) -> bool:
        net = self.setup.net
        port = net.components.get(("outputs", i, 1))
        is_read = any(key[0] == "LW" and key[2] == i for key in net.weight_slices)
        return bool(port) and not is_read and not port.get_fitted_steps()  # type: ignore[union-attr]

    def _get_source_index(self, key: ComponentKey) -> int:
        """Return the index in `sources` of the taps that the matrix `key` reads, or -1 if none."""
        if key[0] != "IW":
            return -1
        taps = [(key[2], delay) for delay in self.setup.net.components[key].delays.tolist()]
        if taps not in self.sources:
            self.sources.append(taps)
        return self.sources.index(taps)

    def _assign_output_lanes(
        self, first_slots: dict[int, int], slot_count: int
    ) -> tuple[Any, Array, Indices, int]:
        """Assign a SIMD lane to each output.

        Constant outputs receive new slots, numbered from `slot_count`.
        """
        net, plan = self.setup.net, get_plan(self.setup.net)
        graph: Any = plan.graph
        location_by_row = {0: (0, 0)}  # for each row of the graph: its slot and layer index
        for layer_index, (i, first) in enumerate(first_slots.items()):
            row, size = plan.wiring.first_rows[i], net.components["layers", i, 1].size
            location_by_row |= {row + k: (first + k, layer_index) for k in range(size)}
        output_vectors: dict[tuple[int, int], int] = {}
        lanes = []
        for row in graph.outputs["row"].tolist():
            slot, layer_index = location_by_row[row] if row else (slot_count, 0)
            if not row:
                slot_count += 1
            lane = LANES * output_vectors.setdefault(
                (slot - slot % LANES, layer_index), len(output_vectors)
            )
            lanes.append(lane + slot % LANES)
        output_values = np.zeros((4, LANES * len(output_vectors)))
        output_values[GAIN, lanes] = graph.outputs["gain"]
        output_values[OFFSET, lanes] = graph.outputs["offset"]
        output_values[LOSS_WEIGHT, lanes] = np.ravel(self.loss_spec.compute_row_weights(net))
        return (
            np.array(list(output_vectors), kernels.OUTPUT_VECTOR),
            output_values,
            np.array(lanes, np.intp),
            pad_to_lanes(slot_count),
        )

    def _pack_samples(self, target_lanes: Indices, lane_count: int) -> Samples:
        """Return the samples of all the datasets, with target row k in ``target_lanes[k]``."""
        setup, datasets, count = self.setup, self.datasets, self.column_count
        starts, rows, values, is_finite = self._compress_inputs(datasets, count)
        self._constant_counts = np.zeros(count, np.intp)
        if not setup.dataset.t:
            zeros = np.zeros((count, lane_count))
            return Samples(starts, rows, values, zeros, zeros, is_finite.astype(np.intp))
        t = np.hstack([dataset.targets for dataset in datasets])
        error_weights = np.ones_like(t)
        if not setup.has_uniform_sample_weights():
            if setup.net.divideMode in ("value", "all") and len(setup.indices[0]) < t.size:
                raise ValueError(
                    f"{setup.net.trainFcn} presents whole samples, so it cannot divide them by "
                    "value. Set net.divideMode = 'sample'."
                )
            columns = np.arange(setup.dataset.column_count)
            error_weights[:, columns] = setup.get_error_weights(0, columns)
        # The kernel skips a sample with a NaN input, but its constant outputs count, as in perform.
        is_constant = get_plan(setup.net).output_graph.outputs["row"] == 0
        self._constant_counts = (~np.isnan(t[is_constant]) & ~is_finite).sum(axis=0)
        unknown = np.isnan(t) | ~is_finite
        t[unknown] = error_weights[unknown] = 0
        targets, weights = np.zeros((2, count, lane_count))
        targets[:, target_lanes], weights[:, target_lanes] = t.T, error_weights.T
        known_counts = len(t) - unknown.sum(axis=0)
        return Samples(starts, rows, values, targets, weights, known_counts)

    def _compress_inputs(self, datasets: list[Dataset], count: int) -> tuple[np.ndarray, ...]:
        tap_rows, row = {}, 0
        for tap in get_plan(self.setup.net).wiring.taps:
            tap_rows[tap.source, tap.delay], row = slice(row, row + tap.size), row + tap.size
        taps = [dataset.build_taps() for dataset in datasets]
        input_count = sum(tap_rows[x].stop - tap_rows[x].start for s in self.sources for x in s)
        capacity = input_count * count + 1  # unused pages are never committed
        rows = np.empty(capacity, np.uint32)
        values = np.empty(capacity)
        is_finite = np.ones(count, bool)
        starts = np.zeros((max(len(self.sources), 1), count + 1), np.intp)
        for k, source in enumerate(self.sources):
            starts[k, 0], q = starts[k - 1, -1] if k else 0, 0
            for x in taps:
                x = stack_rows([x[tap_rows[tap]] for tap in source], x.shape[1])
                _get_compress_kernel()(x, starts[k, q:], rows, values, is_finite[q:])
                q += x.shape[1]
        return starts, rows, values, is_finite


@cache
def _get_compress_kernel() -> Any:
    any_layout = np.empty((2, 3))[:, ::2]
    any_layout.flags.writeable = False
    lists = np.empty(0, np.intp), np.empty(0, np.uint32), np.empty(0), np.empty(0, bool)
    return kernels.compress_columns.get_entry_point(any_layout, *lists)


def _allocate_signals(row_count: int, slot_count: int) -> Array:
    z = allocate_filled(row_count, slot_count)
    z[A :: kernels.SIGNAL_COUNT, BIAS_SLOT] = 1
    return z


def _encode_rule(rule: LearningRule | None, weight_decay: float) -> tuple[float, ...]:
    if rule is None:
        return -1, PLAIN, False, 0.0, 0.0, 0.0
    signal, form = DENSE_RULES[rule.function]
    decay = rule.dr + (2 * rule.lr * weight_decay if signal == S else 0)
    return signal, form, rule.mc > 0 or form in (INSTAR, OUTSTAR), rule.lr, decay, rule.mc


def _validate_rules(setup: TrainingSetup, rules: Mapping[ComponentKey, LearningRule]) -> None:
    net = setup.net
    names = ", ".join(sorted({rule.function for rule in rules.values()}))
    if get_plan(net).recurrent:
        raise ValueError(f"{names} cannot train a network with layer delays.")
    setup.require_engine_graph(names)
    for key, rule in rules.items():
        signal = DENSE_RULES[rule.function][0]
        if signal != A and not setup.dataset.t:
            raise TypeError(f"{rule.function} needs targets, a column for each sample.")
        if signal == E and ("outputs", key[1], 1) not in net.components:
            raise ValueError(
                f"{format_component_name(key)} has {rule.function}, which needs its layer's "
                f"errors, but layer {key[1]} is hidden. Use 'learngd' there, or set learn = False."
            )
