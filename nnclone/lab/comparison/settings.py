"""The settings of a comparison: parsing `vary`, and formatting its values as labels."""

import itertools
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from nnclone.core.suggestions import resolve_function_name
from nnclone.io.tables import deduplicate_names
from nnclone.network.constructors.arguments import parse_layer_sizes
from nnclone.network.model.network import Network
from nnclone.network.model.parameters import (
    PERFORMANCE_FIELDS,
    TRAINING_FIELDS,
)
from nnclone.network.model.properties import parse_function_names
from nnclone.network.model.user_transfer import TRANSFER_FUNCTIONS

from .architecture import LAYER_FIELD_PATTERN

MAX_CONFIGURATION_COUNT = 10_000
STRUCTURE_FIELDS = ("net", "trainFcn", "transferFcn", "hidden", "performFcn", "regularization")
_ALIASES = {
    **{name.lower(): name for name in STRUCTURE_FIELDS},
    **dict.fromkeys(["hiddensize", "hiddensizes", "layersizes", "sizes", "size"], "hidden"),
    "network": "net",
    "regularisation": "regularization",
}


def format_label(settings: Mapping[str, Any]) -> str:
    """Format `settings` as a short label: ``traingdm, lr=0.1``."""
    return ", ".join(
        format_setting(value)
        if name.endswith("Fcn") or name in ("net", "baseline")
        else f"{name}={format_setting(value)}"
        for name, value in settings.items()
    )


def format_setting(value: Any) -> str:
    if isinstance(value, tuple):
        return "-".join(map(format_setting, value)) or "none"
    return f"{value:.10g}" if isinstance(value, float) else " ".join(str(value).split())


def _parse_models(values: Any) -> dict[str, Any]:
    """Return the networks and fit functions in `values` by label."""
    if isinstance(values, Mapping):
        labels, models = [format_setting(key) for key in values], list(values.values())
    else:
        models = list(values) if isinstance(values, list | tuple) else [values]
        labels = [_create_model_label(model) for model in models]
    for model in models:
        if not callable(model):
            raise TypeError(
                f"vary['net'] has {model!r:.40}; expected networks, or functions of (p, t) that "
                "design one, as in {'fitnet': fitnet(5), 'grnn': newgrnn}."
            )
    return dict(zip(deduplicate_names(labels), models, strict=True))


def _create_model_label(model: Any) -> str:
    if not isinstance(model, Network):
        return getattr(model, "__name__", "function").strip("<>")
    hidden = tuple(layer.size for layer in model.layers)[:-1]
    name = format_setting(model.name).removesuffix(" Neural Network") or "Network"
    return f"{name} {format_setting(hidden)}" if hidden else name


def parse_vary(vary: Any) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    """Return the values of each setting, and the model for each value of 'net'."""
    if not isinstance(vary, Mapping):
        raise TypeError(f"vary is {vary!r:.40}; expected a dict such as {{'lr': [0.01, 0.1]}}.")
    grid: dict[str, list[Any]] = {}
    models: dict[str, Any] = {}
    for key, values in vary.items():
        name = re.sub(r"(?i)^(net\.)?((train|learn|perform)Param\.)?", "", str(key))
        if match := LAYER_FIELD_PATTERN.fullmatch(name):
            name = f"layers[{match[1]}].{'size' if match[2].lower() == 'size' else 'transferFcn'}"
        name = _ALIASES.get(name.lower(), name)
        if name.lower() in map(str.lower, grid):
            raise ValueError(f"vary has {name} twice.")
        if isinstance(values, set | frozenset):
            raise TypeError(f"The values of {name} are a set, which has no order. Pass a list.")
        if name == "net":
            values = models = _parse_models(values)
        if isinstance(values, str) or not isinstance(values, Iterable):
            values = [values]
        grid[name] = [
            _normalize_value(name, value)
            for value in itertools.islice(values, MAX_CONFIGURATION_COUNT + 1)
        ]
        if not grid[name]:
            raise ValueError(f"vary has no values for {name}; expected a list of them.")
        if len(set(map(format_setting, grid[name]))) < len(grid[name]):
            raise ValueError(f"vary repeats a value of {name}: {grid[name]!s:.80}.")
    return grid, models


def _normalize_value(name: str, value: Any) -> Any:
    """Return `value` of the setting `name` in a canonical, hashable form."""
    if name == "trainFcn":
        return resolve_function_name(value, TRAINING_FIELDS, "training function")
    if name == "performFcn":
        return resolve_function_name(value, PERFORMANCE_FIELDS, "performance function")
    if name.endswith("transferFcn"):
        layer_values: tuple[Any, ...] = tuple(
            parse_function_names(value, TRANSFER_FUNCTIONS, "transfer function")
        )
    elif name == "hidden" or name.endswith(".size"):
        layer_values = parse_layer_sizes(value, "The hidden sizes")
    else:
        value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
        return tuple(value) if isinstance(value, list) else value
    return layer_values[0] if len(layer_values) == 1 else layer_values
