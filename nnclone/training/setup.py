"""The setup of one `train` call: the network, the data, and its division into three subsets."""

import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Array, has_true, is_finite
from ..core.struct import Struct
from ..core.validation import to_indices
from ..data.division import SPLIT_FUNCTIONS
from ..engine.graph import SUBSET, TRAINING, Graph, Problem, allocate_aligned
from ..engine.losses import LOSSES
from ..engine.recurrent.forward import simulate_time_steps
from ..jit.simd import pad_to_lanes
from ..network.functions.initialization import configure_if_needed
from ..network.functions.performance import (
    BUILTIN_PERFORMANCE_FUNCTIONS,
    LossSpec,
    align_error_weights,
    broadcast_error_weights,
    create_loss_spec,
)
from ..network.model.input_warnings import warn_once
from ..network.model.named_rows import align_to_ports, record_row_names
from ..network.model.network import Network
from ..network.model.user_transfer import TRANSFER_FUNCTIONS
from ..network.simulation.plan import cache_by_plan, get_plan, get_port_sizes, get_transfer_names
from ..network.simulation.signals import (
    Signals,
    is_empty,
    parse_inputs_and_targets,
    parse_signals,
    reject_infinite,
    stack_rows,
)
from ..network.simulation.sim import (
    History,
    build_history,
    read_taps,
    require_sizes,
    warn_unused_states,
)
from .sample_packing import exclude_missing_values, gather_columns

NO_INDICES = np.empty(0, np.intp)


def _warn_of_missing_sequence(net: Network) -> None:
    if not net.plan.direct_arguments and net.numInputDelays:
        warn_once(
            "P is a matrix, so its columns are separate samples of one time step, and the input "
            "delays read only zeros. For a time series, convert it with con2seq, and use preparets."
        )


class Dataset:
    """Inputs and targets, validated against the network, which is configured if necessary."""

    def __init__(self, net: Network, P: Any, T: Any, Pi: Any = None, Ai: Any = None) -> None:
        input_sizes, output_sizes = get_port_sizes(net)
        self.net, self.t = net, None
        P, T = align_to_ports(net, "inputs", P, "P"), align_to_ports(net, "outputs", T, "T")
        warn_unused_states(net, Pi, Ai)
        has_targets = not is_empty(T)
        if has_targets and (rule := _find_unsupervised_rule(net)):
            warn_once(f"{rule} learns from the inputs alone; the targets are not used.")
            has_targets = False
        if not has_targets:
            self.x: Signals = parse_signals(P, input_sizes, "P")
        else:
            self.x, self.t = parse_inputs_and_targets(P, T, input_sizes, output_sizes)
        if not self.x.sample_count * self.x.step_count:
            raise ValueError("P has no samples; expected at least one column.")
        if not net.plan.direct_arguments:
            configure_if_needed(net, self.x, self.t)
            require_sizes(net)
            input_sizes = get_port_sizes(net)[0]
            for j, (size, x) in enumerate(zip(input_sizes, self.x.arrays, strict=True), 1):
                if size != len(x):
                    raise ValueError(
                        f"Input {j} is the fed-back output, so it needs the targets' "
                        f"{size} row(s), not {len(x)}. preparets arranges the data."
                    )
        record_row_names(net, P, T if self.t else None)
        if self.x.form != "cell" and self.x.sample_count > 1 and is_empty(Pi):
            _warn_of_missing_sequence(net)
        self.column_count = self.x.sample_count * self.x.step_count
        self._states = Pi, Ai
        self.may_have_nan = False  # in the taps and targets that have been built so far

    def _check_values(self, array: Array, name: str) -> None:
        if not is_finite(array):
            reject_infinite(array, name)
            self.may_have_nan = True

    @cached_property
    def history(self) -> History:
        return build_history(self.net, self.x, *self._states)[0]

    def has_layer_states(self) -> bool:
        """Return whether Ai has a nonzero value. The network must have layer delays."""
        if is_empty(self._states[1]):
            return False
        width = self.net.numLayerDelays * self.x.sample_count
        return any(key[0] == "LW" and x[:, :width].any() for key, x in self.history.items())

    def build_taps(self) -> Array:
        """Return the engine's inputs: processed and delayed, a column per sample and time step."""
        return _scale_taps(self.net, self.build_unscaled_taps(), out=None)

    def build_unscaled_taps(self) -> Array:
        """Return the taps without input scaling, so `_scale_taps` can scale a copy in place."""
        plan = get_plan(self.net)
        if plan.direct_arguments:
            x, records = self.x.arrays[0], plan.direct_arguments[3]
            self._check_values(x, "P")
            return x if len(records) == len(x) else x[records["row"]]
        self.may_have_nan = True
        if plan.recurrent and plan.graph and np.isnan(self.history.state_buffer.values).any():
            # Zero weights cannot overflow, so this only propagates the NaN.
            simulate_time_steps(
                plan.graph, self.history.state_buffer, np.zeros(len(self.net.weights))
            )
        return stack_rows(
            read_taps(plan, self.history, self.x, range(self.x.step_count)), self.column_count
        )

    @cached_property
    def targets(self) -> Array:
        if self.t is None:
            raise TypeError(f"{self.net.trainFcn} needs targets: train(net, p, t).")
        targets = stack_rows(self.t.arrays, self.column_count)
        self._check_values(targets, "T")
        return targets


def _clip_step_indices(
    index_lists: dict[str, Any], step_count: int, delay_count: int
) -> dict[str, Any]:
    """Return `index_lists` without the indices that exceed `step_count` by up to `delay_count`.

    Scripts often index the whole series, although ``preparets`` removes the initial delay steps.
    """
    arrays = {name: to_indices(x, name) for name, x in index_lists.items()}
    excess_count = max(x.max(initial=0) for x in arrays.values()) + 1 - step_count
    if not 0 < excess_count <= delay_count:
        return index_lists
    warnings.warn(
        f"divideParam lists {excess_count} time step(s) beyond the last ({step_count}); "
        "they are ignored.",
        stacklevel=2,
    )
    return {name: x[x < step_count] for name, x in arrays.items()}


class TrainingSetup:
    """The network, data and options of one `train` call.

    `net` is the copy being trained. `indices` holds the training, validation and test indices.
    """

    def __init__(
        self,
        net: Network,
        dataset: Dataset,
        validation_data: Any = None,
        test_data: Any = None,
        is_divided: bool = True,
    ) -> None:
        self.net, self.dataset = net, dataset
        self.arguments: dict[str, Any] = {}  # for the algorithm, besides the fields of trainParam
        self.performFcn, self.performParam = net.performFcn, net.performParam
        self.inactive_weight_count = 0  # removed by `remove_inactive_weights`
        self.gradient_unit, self.stops_early = 1.0, True
        self.tracks_best_epoch = True  # False: the last weights are kept, and best_epoch stays 0
        self.unmeasured_states: list[str] = []  # states that the algorithm has no value for
        self.explicit_datasets = [
            _parse_explicit_dataset(net, validation_data, "VV"),
            _parse_explicit_dataset(net, test_data, "TV"),
        ]
        if not is_empty(test_data) and self.explicit_datasets[1] is None:
            raise TypeError("Argument 7 of train is TV: a struct or dict with the fields P and T.")
        self.error_weights = None
        if not (self.explicit_datasets[0] or is_empty(validation_data)):
            names = [
                name for port in net.get_components("outputs").values() for name in port.rowNames
            ]
            self.error_weights = align_error_weights(validation_data, names)
        self.divideFcn = (
            is_divided and not any(self.explicit_datasets) and net.divideFcn
        ) or "dividetrain"
        self.indices = self._divide_samples()
        if not len(self.indices[0]):
            raise ValueError(
                f"{self.divideFcn} leaves none of the {dataset.column_count} samples to train on. "
                "Change net.divideParam, or set net.divideFcn = ''."
            )

    def _divide_samples(self) -> list[np.ndarray]:
        x, mode = self.dataset.x, self.net.divideMode
        item_count = {"sample": x.sample_count, "time": x.step_count}.get(
            mode, self.dataset.column_count
        )
        if mode in ("value", "all"):
            item_count = self.dataset.targets.size
        if self.divideFcn == "dividetrain" or mode == "none":
            self.divideFcn = "dividetrain"
            return [np.arange(item_count), NO_INDICES, NO_INDICES]
        parameters = self.net.divideParam
        arguments = {name: parameters[name] for name in parameters.get_declared_fields()}
        if self.divideFcn == "divideind" and mode == "time" and x.step_count > 1:
            arguments = _clip_step_indices(arguments, x.step_count, self.net.numInputDelays)
        return list(SPLIT_FUNCTIONS[self.divideFcn](item_count, **arguments))

    def train_on_validation_set(self) -> None:
        training, validation, test = self.indices
        if len(validation):
            self.indices = [np.union1d(training, validation), NO_INDICES, test]
        self.stops_early = False

    def get_columns(self, subset: int) -> np.ndarray:
        """Return the columns of the dataset that have an element in `subset`."""
        x, mode, indices = self.dataset.x, self.net.divideMode, self.indices[subset]
        if mode == "sample" and x.step_count > 1:
            return (np.arange(x.step_count)[:, None] * x.sample_count + indices).ravel()
        if mode == "time" and x.sample_count > 1:
            return (indices[:, None] * x.sample_count + np.arange(x.sample_count)).ravel()
        if mode in ("value", "all"):
            return np.unique(indices // len(self.dataset.targets))
        return indices

    def has_user_performance(self) -> bool:
        return bool(self.performFcn) and self.performFcn not in BUILTIN_PERFORMANCE_FUNCTIONS

    def has_uniform_sample_weights(self) -> bool:
        """Return whether each sample is entirely in one subset, with no error weights."""
        return self.error_weights is None and self.net.divideMode not in ("value", "all")

    def build_mask(self, subset: int) -> Array:
        """Return an array shaped like the targets: 1 in `subset`, and NaN outside it."""
        row_count, column_count = self.dataset.targets.shape
        mask = np.empty((column_count, row_count))
        is_complete = subset == TRAINING and self.divideFcn == "dividetrain"
        mask.fill(1.0 if is_complete else np.nan)
        if len(self.indices[subset]) and not is_complete:
            if self.net.divideMode in ("value", "all"):
                mask.ravel()[self.indices[subset]] = 1
            else:
                mask[self.get_columns(subset)] = 1
        return mask.T

    def require_engine_graph(self, function_name: str) -> Graph:
        """Return the engine's graph, or raise an error if `function_name` cannot train it."""
        if get_plan(self.net).graph is None:
            raise ValueError(
                f"{function_name} needs layers of 'dotprod' weights, 'netsum' inputs and built-in "
                "transfer functions. A batch function such as 'traingd' supports the others."
            )
        return self._require_output_graph()

    def _require_output_graph(self) -> Graph:
        net, plan = self.net, get_plan(self.net)
        if plan.graph is None and (unsupported_part := _find_nondifferentiable_part(net)):
            raise ValueError(
                f"{net.trainFcn} needs a gradient, and cannot differentiate {unsupported_part}. "
                "Layers of 'dotprod' weights, 'netsum' inputs and built-in transfer functions "
                "always have one."
            )
        if not plan.scales_outputs:
            raise ValueError(
                f"Training cannot reverse the output processing {net.output.processFcns}. Apply "
                "processpca or fixunknowns to the targets yourself, and train on the result."
            )
        return plan.output_graph

    def get_subsets(self) -> list[tuple[Dataset, np.ndarray]]:
        """Return the dataset and the column indices of each of the three subsets."""
        return [
            (explicit_dataset, np.arange(explicit_dataset.column_count))
            if explicit_dataset
            else (self.dataset, self.get_columns(subset))
            for subset, explicit_dataset in enumerate([None, *self.explicit_datasets])
        ]

    def get_datasets(self) -> list[Dataset]:
        """Return the dataset, then VV and TV if they were passed."""
        return [self.dataset, *filter(None, self.explicit_datasets)]

    def get_concatenated_columns(self) -> list[np.ndarray]:
        """Return the columns of each subset in the concatenation of `get_datasets`."""
        subsets, offset = [self.get_columns(k) for k in range(3)], self.dataset.column_count
        for subset, dataset in enumerate(self.explicit_datasets, 1):
            if dataset:
                subsets[subset] = np.arange(offset, offset := offset + dataset.column_count)
        return subsets

    @cached_property
    def problem(self) -> Problem:
        """Return the three subsets as a `Problem`, in the engine's layout."""
        net, graph, datasets = self.net, self._require_output_graph(), self.get_datasets()
        R, K = graph.input_count, len(self.dataset.targets)
        if self.has_user_performance():  # `UserPerformanceRun` applies it to this problem
            loss_spec = LossSpec("squared", False, 0.0, None)
        else:
            loss_spec = create_loss_spec(self.performFcn, self.performParam, K)
        subset_columns, bounds, stop = self.get_concatenated_columns(), [], 0
        for columns in subset_columns:
            bounds.append((stop, stop := stop + pad_to_lanes(len(columns))))
        samples = allocate_aligned(R + 2 * K, stop)
        inputs, weights = samples[:R], samples[R + K :]
        x, t = self.dataset.build_unscaled_taps(), self.dataset.targets
        for dataset in datasets[1:]:
            x, t = np.hstack([x, dataset.build_unscaled_taps()]), np.hstack([t, dataset.targets])
        gather_columns(samples, x, t, subset_columns, bounds)
        _scale_taps(net, inputs, out=inputs)
        weights[:] = loss_spec.compute_row_weights(net)
        is_uniform = self.has_uniform_sample_weights()
        may_have_nan = not is_uniform or any(dataset.may_have_nan for dataset in datasets)
        subsets = []
        for subset, (start, stop) in enumerate(bounds):
            columns, target_count = subset_columns[subset], 0
            if count := len(columns):
                weights[:, start + count : stop] = 0
                if not is_uniform and not (subset and self.explicit_datasets[subset - 1]):
                    weights[:, start : start + count] *= self.get_error_weights(subset, columns)
                target_count = K * count
                if may_have_nan and has_true(np.isnan(buffer := samples[:, start:stop])):
                    target_count -= exclude_missing_values(graph, buffer, count)
            subsets.append((start, stop, target_count, loss_spec.compute_scale(target_count)))
        if not subsets[0][2]:
            raise ValueError(
                "Every training sample has NaN in its inputs or targets; none is left."
            )
        loss, decay = list(LOSSES).index(loss_spec.loss), loss_spec.compute_decay(len(net.weights))
        return Problem(graph, samples, np.array(subsets, SUBSET), loss, decay)

    def get_error_weights(self, subset: int, columns: np.ndarray) -> Any:
        """Return the error weights of `columns` of the dataset; NaN for values outside `subset`."""
        weights: Any = 1.0
        if self.error_weights is not None:
            shape, sample_count = self.dataset.targets.shape, self.dataset.x.sample_count
            weights = broadcast_error_weights(self.error_weights, shape, sample_count)[:, columns]
        if self.net.divideMode in ("value", "all"):
            weights = weights * self.build_mask(subset)[:, columns]
        return weights

    def warn_of_unreachable_targets(self) -> None:
        """Warn if targets are outside the output range, as with classic newff's tansig."""
        net, targets = self.net, self.dataset.t.arrays if self.dataset.t else ()
        for i, t in zip(get_plan(net).output_layers, targets, strict=False):
            name = get_transfer_names(net)[i]
            low, high = TRANSFER_FUNCTIONS[name].output
            if low == -np.inf:
                continue
            port = net.components["outputs", i, 1]
            scaled = port.apply_processing(t)
            minimum, maximum = np.fmin.reduce(scaled, None), np.fmax.reduce(scaled, None)
            if minimum < low - 1e-9 or maximum > high + 1e-9:
                scaling = "Once scaled, the" if port.get_fitted_steps() else "The"
                warnings.warn(
                    f"{scaling} targets span [{minimum:g}, {maximum:g}], but the {name} output "
                    f"layer gives only [{low:g}, {high:g}]. {_get_target_hint(name, t)}",
                    stacklevel=3,
                )


def _get_target_hint(transfer_name: str, targets: Array) -> str:
    """Return the likely fix for `targets` that the output layer's function cannot produce."""
    values = set(np.unique(targets[~np.isnan(targets)]).tolist())
    if transfer_name in ("hardlim", "logsig") and values == {-1, 1}:
        return (
            f"Use {'hardlims' if transfer_name == 'hardlim' else 'tansig'!r} there, "
            "or targets of 0 and 1."
        )
    if (
        len(targets) == 1
        and 1 < len(values) <= targets.size / 2
        and values == {*range(1, len(values) + 1)}
    ):
        return "If they are class labels, train on ind2vec(t); otherwise use 'purelin' there."
    return "Use 'purelin' there, or scale the targets."


def _find_nondifferentiable_part(net: Network) -> str:
    """Describe the component of `net` that `NumpyRun` cannot differentiate, or return ''."""
    if net.plan.recurrent:
        return "layer delays combined with distance, product or user-defined layers"
    function_names = {net.components[key].weightFcn for key in net.weight_slices if key[0] != "b"}
    function_names |= {layer.transferFcn for layer in net.layers}
    return " or ".join(map(repr, sorted(function_names & {"compet", "mandist", "boxdist"})))


def _find_unsupervised_rule(net: Network) -> str | None:
    """Return the learning function of `net`, if it is one layer that uses no targets."""
    if net.numLayers != 1 or net.plan.direct_arguments:
        return None
    name = getattr(net.components.get(("IW", 1, 1)), "learnFcn", "")
    return name if name in ("learnk", "learnsom", "learnsomb") else None


def _parse_explicit_dataset(net: Network, value: Any, name: str) -> Dataset | None:
    """Parse toolbox 4's VV or TV. Return None if `value` is empty or is not a struct."""
    if is_empty(value):
        return None
    if isinstance(value, tuple) and len(value) == 2 and np.ndim(value[0]):
        raise TypeError(f"{name} is a pair; expected a struct or dict: {{'P': p2, 'T': t2}}.")
    if not (isinstance(value, Mapping) or hasattr(value, "P")):
        return None
    fields = Struct(value if isinstance(value, Mapping) else vars(value))
    if "P" not in fields or "T" not in fields:
        raise TypeError(f"{name} has the fields {list(fields)}; expected P and T.")
    try:
        return Dataset(net, fields.P, fields.T, fields.get("Pi"), fields.get("Ai"))
    except ValueError as error:
        raise ValueError(f"In {name}: {error}") from None


@cache_by_plan
def _get_tap_scaling(net: Network) -> list[Array] | None:
    """Return the origin, gain and offset of a static network's inputs, or None for no scaling."""
    arguments = get_plan(net).direct_arguments
    if not arguments or not net.input.get_fitted_steps():
        return None
    return [arguments[3][name][:, None].copy() for name in ("origin", "gain", "offset")]


def _scale_taps(net: Network, taps: Array, out: Array | None) -> Array:
    """Apply the input scaling of `net` to `taps` from `Dataset.build_unscaled_taps`.

    Pass `taps` as `out` to scale in place, or None to leave `taps` unchanged.
    """
    if scaling := _get_tap_scaling(net):
        origin, gain, offset = scaling
        taps = np.subtract(taps, origin, out=out)
        taps *= gain
        taps += offset
    return taps
