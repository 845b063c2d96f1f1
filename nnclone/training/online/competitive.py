"""The learner that prepares a competitive layer and its data for `engine.online.competitive`."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.validation import Indices
from nnclone.data.topology import LINK_TOLERANCE
from nnclone.engine.online import competitive as kernels
from nnclone.engine.online.competitive import BIAS, CONSCIENCE, CompetitiveState
from nnclone.engine.online.rules import (
    COMPETITIVE_RULES,
    FROZEN,
    LVQ1,
    LVQ2,
    MAP,
    invert_conscience,
)
from nnclone.engine.parallel.thread_pool import (
    get_chunk_count,
    get_chunk_slice,
    map_chunks,
)
from nnclone.jit.simd import LANES, pad_to_lanes
from nnclone.network.functions.performance import create_loss_spec
from nnclone.network.model.network import Network
from nnclone.network.simulation.plan import get_plan
from nnclone.network.simulation.signals import stack_rows

from ..setup import NO_INDICES, TrainingSetup
from .base import CompiledLearner, allocate_filled, format_component_name, get_learning_components

WEIGHTS, BIASES, CLASSES = ("IW", 1, 1), ("b", 1, 1), ("LW", 2, 1)
MAX_INPUT_MAGNITUDE = 1e150


class CompetitiveLearner(CompiledLearner[CompetitiveState]):
    """The learner for Kohonen's rule with a conscience, self-organizing maps, and LVQ."""

    def __init__(self, setup: TrainingSetup) -> None:
        super().__init__(setup)
        net, components = setup.net, get_learning_components(setup.net)
        self.name = (components.get(WEIGHTS) or next(iter(components.values()))).learnFcn
        _validate_network(net, components, self.name)
        self.rule = COMPETITIVE_RULES.index(self.name) if WEIGHTS in components else FROZEN
        self.is_supervised = self.rule in (LVQ1, LVQ2)
        self.state = self._create_state(components, self.datasets)
        self.has_samples = bool((self.state.classes[self.subsets[0]] >= 0).any())
        if self.is_supervised:
            self.loss_scales = self._compute_error_costs()
        else:
            self.subsets = NO_INDICES, NO_INDICES, NO_INDICES
            self.loss_scales = np.array([0.0, np.nan, np.nan])
        self.column_work = 3.0 * self.state.w.size + 20 * self.state.w.shape[1] + 300

    def present_groups(
        self, columns: Indices, group_ends: Indices, outputs: Array | None = None
    ) -> None:
        state = self.state
        if len(group_ends) == 1 and len(columns) > 1:
            self._accumulate_winners(columns, accumulate=True)
            kernels.apply_batch_update.call_unchecked(state)
        else:
            kernels.present_groups.call_unchecked(state, columns, group_ends)
        if outputs is not None:
            winners = state.winners[columns]
            outputs[:, columns] = np.where(winners < 0, np.nan, 0.0)
            has_winner = winners >= 0
            outputs[state.neuron_classes[winners[has_winner]], columns[has_winner]] = 1

    def get_weights(self) -> Array:
        kernels.copy_weights.call_unchecked(self.state, self._weights)
        return self._weights

    def compute_performance(self, subset: int) -> float:
        error_count = self._accumulate_winners(self.subsets[subset], accumulate=False)
        return self.loss_scales[subset] * error_count

    def _accumulate_winners(self, columns: Indices, accumulate: bool) -> int:
        state, count = self.state, len(columns)
        chunk_count, error_count = get_chunk_count(count * self.column_work / 1.5), 0
        kernel = kernels.accumulate_winners.get_entry_point(state, columns, accumulate)

        def run_chunk(chunk: int, worker_index: int) -> tuple[int, Array]:
            local_state = state._replace(
                scratch=allocate_filled(*state.scratch.shape), sums=np.zeros_like(state.sums)
            )
            chunk_columns = columns[get_chunk_slice(count, chunk, chunk_count)]
            return kernel(local_state, chunk_columns, accumulate), local_state.sums

        for chunk_errors, sums in map_chunks(run_chunk, chunk_count):
            error_count += chunk_errors
            state.sums[:] += sums
        return error_count

    def _create_state(self, components: dict[Any, Any], datasets: list[Any]) -> CompetitiveState:
        net, weight_slice = self.setup.net, self.setup.net.weight_slices[WEIGHTS]
        neuron_count = weight_slice.row_count
        input_count = weight_slice.column_count
        width = pad_to_lanes(weight_slice.row_count)
        w = allocate_filled(input_count, width)
        neuron_values = allocate_filled(3, width)
        distances = np.empty((0, 0))
        w[:, :neuron_count] = weight_slice.get_matrix(net.weights).T
        neuron_values[BIAS, :neuron_count] = (
            net.weights[:neuron_count] if BIASES in net.weight_slices else 0
        )
        neuron_values[BIAS, neuron_count:] = -np.inf
        values: dict[str, float] = {
            "rule": self.rule,
            "neuron_count": neuron_count,
            "has_bias": BIASES in net.weight_slices,
        }
        if WEIGHTS in components:
            values |= {
                x: components[WEIGHTS].learnParam[x]
                for x in components[WEIGHTS].learnParam.get_declared_fields()
            }
        if BIASES in components:
            with np.errstate(divide="ignore"):
                neuron_values[CONSCIENCE] = invert_conscience(neuron_values[BIAS])
            values["conscience"] = components[BIASES].learnParam.lr
        if self.rule >= MAP:
            distances = allocate_filled(neuron_count, width, np.inf)
            distances[:, :neuron_count] = net.layers[1].distances
            values["max_distance"] = net.layers[1].distances.max()
            values["distance_tolerance"] = LINK_TOLERANCE
        fields: Any = kernels.SETTINGS.names
        settings = np.array([tuple(values.get(name, 0) for name in fields)], kernels.SETTINGS)
        x = np.array(
            stack_rows([dataset.build_taps().T for dataset in datasets], input_count), order="C"
        )
        classes = (
            self._get_target_classes(datasets) if self.is_supervised else np.zeros(len(x), np.intp)
        )
        if (
            largest := max(np.fmax.reduce(x, None), -np.fmin.reduce(x, None))
        ) > MAX_INPUT_MAGNITUDE:
            raise ValueError(f"P reaches {largest:g}, so distances overflow. Scale the data.")
        if np.isnan(x.min()):
            classes[np.isnan(x).any(axis=1)] = -1
        neuron_classes = np.arange(width)
        if CLASSES in net.weight_slices:
            neuron_classes[:neuron_count] = (
                net.weight_slices[CLASSES].get_matrix(net.weights).argmax(axis=0)
            )
        buffers = (
            allocate_filled(2, width + LANES),
            np.zeros((neuron_count, input_count + 1)),
            allocate_filled(input_count + 1, width),
        )
        return CompetitiveState(
            settings,
            w,
            neuron_values,
            distances,
            neuron_classes,
            x,
            classes,
            np.full(len(x), -1),
            *buffers,
        )

    def _get_target_classes(self, datasets: list[Any]) -> Indices:
        t = np.hstack([dataset.targets for dataset in datasets])
        unknown = np.isnan(t).any(axis=0)
        if len(t) < 2 or not _is_one_hot(t[:, ~unknown]):
            raise ValueError(
                f"{self.name} needs targets with a row for each class, and in each column one 1 "
                "among zeros. Use ind2vec to convert class numbers."
            )
        return np.where(unknown, -1, t.argmax(axis=0))

    def _compute_error_costs(self) -> Array:
        """Return the cost of one misclassified sample in the performance of each subset."""
        setup, output_count = self.setup, self.setup.net.output.size
        loss_spec = create_loss_spec(setup.performFcn, setup.performParam, output_count)
        if not (loss_spec.is_plain_error_loss() and setup.has_uniform_sample_weights()):
            raise ValueError(
                f"{self.name} only counts the samples that are in the wrong class. Use 'mse', "
                "'sse', 'mae' or 'sae', with no performParam, error weights or division by value."
            )
        known_counts = [
            np.count_nonzero(self.state.classes[columns] >= 0) for columns in self.subsets
        ]
        return np.array(
            [2 * loss_spec.compute_scale(output_count * count) for count in known_counts]
        )


def _is_one_hot(columns: Array) -> bool:
    return bool(((columns == 0) | (columns == 1)).all() and (columns.sum(axis=0) == 1).all())


def _validate_network(net: Network, components: dict[Any, Any], name: str) -> None:
    for key, component in components.items():
        expected_key = BIASES if component.learnFcn == "learncon" else WEIGHTS
        if key != expected_key:
            raise ValueError(
                f"{format_component_name(key)} has {component.learnFcn}, which can train only "
                f"{format_component_name(expected_key)}."
            )
    layer, is_lvq = net.layers[1], name in ("learnlv1", "learnlv2")
    functions = (
        net.components[WEIGHTS].weightFcn if WEIGHTS in net.weight_slices else "",
        layer.netInputFcn,
    )
    if (*functions, layer.transferFcn) != ("negdist", "netsum", "compet"):
        raise ValueError(
            f"{name} needs a first layer of 'negdist' weights, 'netsum' and 'compet', as "
            "competlayer, selforgmap and lvqnet make."
        )
    if not net.weight_slices[WEIGHTS].column_count:
        raise ValueError(f"{name} got IW[1, 1] with no columns; expected an input row and a delay.")
    if is_lvq:
        is_valid = net.weight_slices.keys() == {WEIGHTS, CLASSES} and not get_plan(net).recurrent
        is_valid = is_valid and net.weight_slices[CLASSES].column_count == layer.size
        is_valid = (
            is_valid
            and net.layers[2].transferFcn == "purelin"
            and not net.output.get_fitted_steps()
        )
        if not (is_valid and get_plan(net).output_layers == [2] and _is_one_hot(net.LW[2, 1])):
            raise ValueError(
                f"{name} needs two layers with no biases, as lvqnet and newlvq make. Each column "
                "of LW[2, 1] has one 1 among zeros, in the row of that neuron's class."
            )
    elif net.numLayers > 1 or not net.weight_slices.keys() <= {WEIGHTS, BIASES}:
        raise ValueError(f"{name} trains a network of one layer, which reads one input.")
    if name in ("learnsom", "learnsomb") and not layer.distances.size:
        raise ValueError(
            f"{name} needs the distances between neurons. Set net.layers[1].topologyFcn and "
            "distanceFcn, for example to 'hextop' and 'linkdist'."
        )
