"""The configurations of a comparison: a network for each combination of the varied settings."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.releases import get_current_release
from nnclone.core.suggestions import find_closest_match, format_suggestion
from nnclone.data.division import Split
from nnclone.data.random.streams import use_local_stream
from nnclone.data.row_names import format_items
from nnclone.network.functions.initialization import initialize_weights
from nnclone.network.functions.performance import PERFORMANCE_FUNCTIONS
from nnclone.network.model.input_warnings import warn_once
from nnclone.network.model.network import Network
from nnclone.network.model.parameters import (
    TRAINING_FIELDS,
    Parameters,
    create_default_parameters,
)
from nnclone.training.algorithm import BUILTIN_MODULES, Algorithm, get_algorithm
from nnclone.training.progress import LEARNING_RULE_TRAINERS

from .architecture import LAYER_FIELD_PATTERN, Settings, resize_layers, set_transfer_functions
from .evaluation import EvaluationData
from .scoring.baseline import fit_linear_regression, fit_logistic_regression
from .settings import MAX_CONFIGURATION_COUNT, STRUCTURE_FIELDS, format_label, parse_vary

UNREACHABLE_MAX_FAIL = 2**31 - 1
STOP_FIELDS = ("epochs", "goal", "time")  # the same for all, whatever each function's default
DISPLAY_FIELDS = ("show", "showWindow", "showCommandLine")
type FitFunction = Callable[[Array, Array], Any]


@dataclass(frozen=True)
class Configuration:
    """One combination of settings, with the network and data that a worker needs to train it."""

    settings: Settings
    algorithm: Algorithm  # pickled, so that a worker registers a user-defined one
    release: str
    net: Network
    initializer_net: Network  # `net`, or a copy with the caller's transfer functions
    evaluation: EvaluationData
    fit_function: FitFunction | None = None  # builds the model from samples, instead of `train`

    @property
    def is_baseline(self) -> bool:
        return self.fit_function in (fit_linear_regression, fit_logistic_regression)

    @cached_property
    def is_compiled(self) -> bool:
        """Return whether the network's functions are built in, so training releases the GIL."""
        return self.net.trainFcn in BUILTIN_MODULES and not self.net.get_python_functions()

    @property
    def trains_on_validation_set(self) -> bool:
        """Return whether `train` would add the validation samples to the training set."""
        return self.net.trainFcn == "trainbr" and self.net.trainParam.max_fail in (0, math.inf)

    def create_initial_network(self, seed: int, split: Split | None = None) -> Network:
        """Return a copy of the network with the initial weights of `seed`, prepared for `split`."""
        net = self._copy_for_split(self.net, split)
        is_shared = self.initializer_net is self.net
        initializer_net = net if is_shared else self._copy_for_split(self.initializer_net, split)
        with use_local_stream(seed):
            initialize_weights(initializer_net)
        if not is_shared:
            net.weights = initializer_net.weights
            net.initial_weights = initializer_net.initial_weights
        return net

    def _copy_for_split(self, net: Network, split: Split | None) -> Network:
        net = net.copy()
        if split is not None:
            self.evaluation.apply_split(net, split)
        return net


def create_configurations(
    net: Network,
    p: Any,
    t: Any,
    vary: Any,
    test: Any,
    states: tuple[Any, ...] = (),
    *,
    folds: Any = None,
    baseline: bool = False,
) -> list[Configuration]:
    """Validate the arguments, and return a configuration for each combination in `vary`.

    The last setting changes fastest.
    """
    net = net.copy()
    net.tr = None
    grid, models = parse_vary(vary)
    with use_local_stream(0):
        evaluation = EvaluationData(net, p, t, test, states, folds, _select_error_name(net, models))
        networks = {label: _prepare_model(label, x, net, evaluation) for label, x in models.items()}
    if (count := math.prod(map(len, grid.values()))) > MAX_CONFIGURATION_COUNT:
        raise ValueError(
            f"vary makes {count:,} combinations; the limit is {MAX_CONFIGURATION_COUNT:,}."
        )
    used_fields, algorithms = set[str](), {}
    for base_net in networks.values() or [net]:
        for name in grid.get("trainFcn", [base_net.trainFcn]):
            algorithms[name] = get_algorithm(name)
            used_fields |= _get_used_fields(base_net, name)
    grid = {
        _resolve_field_name(name, used_fields, algorithms): values for name, values in grid.items()
    }
    shared_parameters = _get_explicit_parameters(net, STOP_FIELDS)
    for name in sorted({*net.trainParam.get_unused_fields()} - used_fields - {*DISPLAY_FIELDS}):
        if close_match := find_closest_match(name, used_fields):
            warn_once(
                f"No configuration uses trainParam.{name} (did you mean {close_match}?); ignored, "
                "as in MATLAB."
            )
    configurations, skipped_labels = [], []
    for values in itertools.product(*grid.values()):
        settings = dict(zip(grid, values, strict=True))
        model, base_net = (
            models.get(settings.get("net", "")),
            networks.get(settings.get("net", ""), net),
        )
        initializer_net = resize_layers(base_net, settings)
        configured_net = initializer_net.copy()
        if any(name.endswith("transferFcn") for name in settings):
            set_transfer_functions(configured_net, settings)
        else:
            initializer_net = configured_net
        _set_performance_function(configured_net, settings)
        explicit_parameters = shared_parameters | _get_explicit_parameters(base_net)
        _set_training_parameters(configured_net, settings, explicit_parameters)
        if not _honors_performance_settings(configured_net, settings):
            skipped_labels.append(format_label(settings))
            continue
        algorithm = algorithms[configured_net.trainFcn]
        configurations.append(
            Configuration(
                settings,
                algorithm,
                get_current_release().name,
                configured_net,
                initializer_net,
                evaluation,
                None if isinstance(model, Network) else model,
            )
        )
    if skipped_labels:
        message = (
            f"Cannot train {format_items(map(repr, skipped_labels))}: trainlm and trainbr need "
            "squared errors, and trainbr sets its own regularization."
        )
        if not configurations:
            raise ValueError(f"{message} Use a trainFcn such as trainscg.")
        warn_once(f"{message} The other combinations are compared.")
    if baseline:
        configurations.append(_create_baseline(configurations[0]))
    _equalize_training_sets(configurations)
    return configurations


def _create_baseline(template: Configuration) -> Configuration:
    name, function = "linear regression", fit_linear_regression
    if template.evaluation.is_classification:
        name, function = "logistic regression", fit_logistic_regression
    return replace(template, settings={"baseline": name}, fit_function=function)


def _equalize_training_sets(configurations: list[Configuration]) -> None:
    """Exclude the validation samples from training if there are several `configurations`.

    Those samples are needed for model selection.
    """
    for configuration in configurations if len(configurations) > 1 else ():
        if configuration.trains_on_validation_set:
            # A finite max_fail keeps the validation set; this value is never reached.
            configuration.net.trainParam.max_fail = UNREACHABLE_MAX_FAIL


def _select_error_name(net: Network, models: dict[str, Any]) -> str | None:
    """Return 'mse' if `net` uses cross-entropy and any of `models` may not output probabilities."""
    gives_probabilities = all(
        isinstance(x, Network) and x.layers[x.numLayers].transferFcn in ("softmax", "logsig")
        for x in models.values()
    )
    return "mse" if net.performFcn.endswith("crossentropy") and not gives_probabilities else None


def _prepare_model(label: str, model: Any, net: Network, evaluation: EvaluationData) -> Network:
    """Return a configured copy of `model` if it is a network, or `net` if it is a fit function."""
    if not isinstance(model, Network):
        if evaluation.is_sequence:
            raise ValueError(f"vary['net'] has the function {label!r}; sequences need networks.")
        return net
    if not model.trainFcn:
        raise ValueError(
            f"vary['net'] has {label!r}, which has no trainFcn. Pass the function that designs it, "
            "such as lambda p, t: newrb(p, t, 0.01), so that it sees only the training samples."
        )
    model = model.copy()
    model.tr = None
    try:
        evaluation.configure_network(model)
    except ValueError as error:
        raise ValueError(f"In vary['net'], {label!r}: {error}") from None
    return model


def _get_learning_parameters(net: Network, trainFcn: str) -> list[Parameters]:
    if trainFcn not in LEARNING_RULE_TRAINERS:
        return []
    return [net.components[key].learnParam for key in net.weight_slices]


def _get_used_fields(net: Network, trainFcn: str) -> set[str]:
    groups = [
        create_default_parameters("training", trainFcn),
        *_get_learning_parameters(net, trainFcn),
    ]
    return {field for group in groups for field in group.get_declared_fields()} - {*DISPLAY_FIELDS}


def _resolve_field_name(name: str, used_fields: set[str], algorithms: Iterable[str]) -> str:
    if name in STRUCTURE_FIELDS or LAYER_FIELD_PATTERN.fullmatch(name):
        return name
    for field in used_fields:
        if field.lower() == name.lower().removesuffix("_"):
            return field
    if name.lower() in ("dividefcn", "learnfcn", "initfcn"):
        raise ValueError(f"compare cannot vary {name}. Set it on the network, and compare again.")
    owner_functions = [function for function, fields in TRAINING_FIELDS.items() if name in fields]
    hint = (
        f"It belongs to {', '.join(owner_functions)}."
        if owner_functions and name not in DISPLAY_FIELDS
        else format_suggestion(name, [*STRUCTURE_FIELDS, *sorted(used_fields)])
    )
    raise ValueError(
        f"Varying {name!r} would change nothing: it is not used by {', '.join(algorithms)}. {hint}"
    )


def _get_explicit_parameters(net: Network, required_fields: Iterable[str] = ()) -> Settings:
    """Return the fields of ``net.trainParam`` that are non-default or in `required_fields`."""
    defaults = create_default_parameters("training", net.trainFcn)
    return {
        name: value
        for name, value in net.trainParam.items()
        if name in required_fields
        or name not in defaults
        or not np.array_equal(value, defaults[name])
    }


def _set_performance_function(net: Network, settings: Settings) -> None:
    if "performFcn" in settings:
        previous_parameters, net.performFcn = net.performParam.copy(), settings["performFcn"]
        for name in {*previous_parameters.get_declared_fields()} & {
            *net.performParam.get_declared_fields()
        }:
            net.performParam[name] = previous_parameters[name]
    if "regularization" in settings:
        if "regularization" not in net.performParam.get_declared_fields():
            raise ValueError(f"{net.performFcn} has no regularization field to vary. Use 'mse'.")
        net.performParam.regularization = settings["regularization"]


def _honors_performance_settings(net: Network, settings: Settings) -> bool:
    """Return False if `train` would replace the performFcn or regularization in `settings`."""
    if net.trainFcn == "trainbr" and settings.get("regularization"):
        return False
    if net.trainFcn not in ("trainlm", "trainbr") or "performFcn" not in settings:
        return True
    loss = PERFORMANCE_FUNCTIONS[net.performFcn].loss
    return loss == "squared" or (loss == "user-defined" and net.trainFcn == "trainlm")


def _set_training_parameters(
    net: Network, settings: Settings, explicit_parameters: Settings
) -> None:
    net.trainFcn = settings.get("trainFcn", net.trainFcn)
    for parameters in (net.trainParam, *_get_learning_parameters(net, net.trainFcn)):
        for name, value in (explicit_parameters | settings).items():
            if name in parameters.get_declared_fields():
                parameters[name] = value
    net.trainParam.show = math.nan
