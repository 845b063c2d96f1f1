"""Serialization of a network to plain structs with MATLAB's field names, and deserialization.

Both use the properties that a network and its components declare, so every network type is covered.
"""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from ..core.arrays import Array, format_shape, to_matrix
from ..data.processing import PROCESSES
from ..network.model.function_tables import defer_function_lookup
from ..network.model.network import Network
from ..network.model.parameters import Parameters
from ..network.model.ports import Port
from ..network.model.properties import Properties
from ..network.simulation.signals import is_empty
from .conversion import map_elements, map_recursive, to_matlab_form, to_python_form
from .reader import MATIO_HINT, SavedNetwork, UnreadableObject

VERSION_FIELD, LAYOUT_VERSION = "nnclone_network", 1
ALIAS_PROPERTIES = {"input", "output", "targetConnect", "numTargets", "efficiency"}
ARCHITECTURE_FIELDS = (
    "numInputs",
    "numLayers",
    "biasConnect",
    "inputConnect",
    "layerConnect",
    "outputConnect",
)
COMPONENT_FIELDS = ("layers", "inputWeights", "layerWeights", "biases", "inputs", "outputs")
DEFERRED_SUFFIXES = ("Param", "positions")
WEIGHT_FIELDS = ("IW", "LW", "b")
MAX_SIZE_WITHOUT_WEIGHTS = 100_000  # the size limit for a component that has no weights yet
FITTED_FIELDS = {"size", "range", "processFcns", "processParams", "exampleInput", "exampleOutput"}


def serialize_network(net: Network) -> dict[str, Any]:
    fields = {VERSION_FIELD: float(LAYOUT_VERSION), **_serialize_properties(net)}
    for field_name in COMPONENT_FIELDS:
        fields[field_name] = map_elements(
            fields[field_name], lambda x: x if is_empty(x) else _serialize_properties(x)
        )
    if net.initial_weights is not None:
        initial_net = net.copy()
        initial_net.weights = net.initial_weights
        fields["revert"] = {
            name: to_matlab_form(getattr(initial_net, name)) for name in WEIGHT_FIELDS
        }
    return fields


def _serialize_properties(owner: Properties) -> dict[str, Any]:
    fields = {
        name: to_matlab_form(x)
        for name, x in owner.get_properties().items()
        if name not in ALIAS_PROPERTIES
    }
    if isinstance(owner, Port):
        fields["processFcnsOffered"] = owner.has_default_steps()
    return fields


def is_network(x: Any) -> bool:
    return isinstance(x, SavedNetwork) or (type(x) is dict and VERSION_FIELD in x)


@contextmanager
def _locate_errors(location: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{location}: the field {error} is missing.") from None
    except (ValueError, TypeError, IndexError, AttributeError, MemoryError) as error:
        raise ValueError(f"{location}: {error}") from None


@defer_function_lookup()
def deserialize_network(fields: dict[str, Any]) -> Network:
    """Build a network from its saved `fields`. A ValueError names the invalid component."""
    version = fields.get(VERSION_FIELD, LAYOUT_VERSION)
    if not isinstance(version, int | float) or not 1 <= version <= LAYOUT_VERSION:
        raise ValueError(
            f"its layout has version {version!s:.10}, and this nnclone reads up to "
            f"{LAYOUT_VERSION}. "
            "A newer nnclone saved it, so upgrade yours."
        )
    with _locate_errors("its connections"):
        net = Network(*(fields[name] for name in ARCHITECTURE_FIELDS))
        weight_count = sum(np.size(x) for name in WEIGHT_FIELDS for x in fields[name].flat)
    for field_name in COMPONENT_FIELDS:
        with _locate_errors(field_name):
            pairs = list(
                zip(getattr(net, field_name), fields[field_name].ravel(order="F"), strict=True)
            )
        for number, (component, stored_fields) in enumerate(pairs, 1):
            with _locate_errors(f"{field_name}{{{number}}}"):
                if isinstance(stored_fields, UnreadableObject):
                    raise ValueError(f"it is an opaque {stored_fields.class_name}. {MATIO_HINT}")
                if component is not None and np.max(stored_fields["size"]) > max(
                    weight_count, MAX_SIZE_WITHOUT_WEIGHTS
                ):
                    raise ValueError(
                        f"its size exceeds the limit for a file of {weight_count} weights."
                    )
                if isinstance(component, Port):
                    _restore_port(component, stored_fields)
                elif component is not None:
                    _assign_properties(component, stored_fields, set())
    with _locate_errors("its functions"):
        _assign_properties(net, fields, {*ARCHITECTURE_FIELDS, *WEIGHT_FIELDS, *ALIAS_PROPERTIES})
    if VERSION_FIELD not in fields and _is_classic(net, fields):
        net.console = "classic"
    if net.numWeightElements != weight_count:
        raise ValueError(
            f"its sizes require {net.numWeightElements} weights, but it has {weight_count}."
        )
    with _locate_errors("its weights"):
        net.weights = _read_weights(net, fields)
    with suppress(ValueError, TypeError, LookupError):  # never initialized, or resized since
        net.initial_weights = _read_weights(net, fields.get("revert") or fields["revertProps"])
    return net


def convert_property_value(name: str, value: Any) -> Any:
    """Convert the `value` of the property `name` from MATLAB's form to the value to assign."""
    if name == "userdata" or not isinstance(value, np.ndarray) or value.dtype.kind in "UT":
        return to_python_form(value, name)
    if value.dtype == object and name not in WEIGHT_FIELDS:
        return [to_python_form(item) for item in value.ravel(order="F")]
    if not value.size and name.endswith("Param"):
        return {}
    return None if not value.size and name in ("tr", "feedbackInput", "feedbackOutput") else value


def _assign_properties(
    owner: Properties, stored_fields: dict[str, Any], excluded_names: set[str]
) -> None:
    current_properties = owner.get_properties()
    # Choosing a function resets its parameters or positions, so those come last.
    for name in sorted(
        current_properties.keys() & stored_fields.keys(),
        key=lambda x: (x.endswith(DEFERRED_SUFFIXES), x),
    ):
        if name in excluded_names or not owner.is_assignable(name):
            continue
        value = convert_property_value(
            name, map_recursive(stored_fields[name], _deserialize_nested)
        )
        if isinstance(current_properties[name], Parameters):
            _set_parameters(getattr(owner, name), name, value)
        elif not (is_empty(value) and is_empty(current_properties[name])):
            setattr(owner, name, value)


def _deserialize_nested(x: Any) -> Any:
    return deserialize_network(x) if is_network(x) else x


def _set_parameters(parameters: Any, name: str, values: Any) -> None:
    """Assign `values` to `parameters`. An invalid value warns, so the weights still load."""
    if is_empty(values):
        return
    if not isinstance(values, Mapping):
        reason = (
            f"is opaque. {MATIO_HINT}"
            if isinstance(values, UnreadableObject)
            else "is not in the file."
        )
        warnings.warn(f"{name} has its defaults, since the saved one {reason}", stacklevel=2)
        return
    for field, value in values.items():
        try:
            parameters[field] = value
        except (ValueError, TypeError) as error:
            warnings.warn(f"{name}.{field} has its default, since {error}", stacklevel=2)


@np.errstate(all="ignore")
def _restore_port(port: Port, stored_fields: dict[str, Any]) -> None:
    names, parameters, settings = (
        convert_property_value(name, stored_fields.get(name, np.empty((1, 0), object)))
        for name in ("processFcns", "processParams", "processSettings")
    )
    if stored_fields.get("processFcnsOffered", True) and all(name in PROCESSES for name in names):
        port.set_default_steps(*names)
    else:
        port.processFcns = names
    port.processParams = [{} if is_empty(values) else values for values in parameters]
    ranges = to_matrix(stored_fields.get("range", []), "range")
    if (
        stored_fields["size"]
        and len(settings) == len(names)
        and (names or np.isfinite(ranges).any())
    ):
        for name, step_settings in zip(names, settings, strict=True):
            step_settings.name = name
            if name == "lvqoutputs":  # an identity, whichever fields the release saved
                step_settings.no_change = True
        processed_ranges = to_matrix(stored_fields.get("processedRange", ranges), "processedRange")
        port.restore_settings(ranges.copy(), processed_ranges.copy(), settings)
        shapes = (
            port.apply_processing(ranges).shape,
            port.reverse_processing(processed_ranges).shape,
            ranges.shape,
        )
        if shapes != (processed_ranges.shape, ranges.shape, (stored_fields["size"], 2)):
            raise ValueError("its size, range and processing settings do not agree.")
        example = stored_fields.get("exampleInput", stored_fields.get("exampleOutput"))
        if not is_empty(example):
            port.store_example(to_matrix(example, "The example"))
    elif port.is_assignable("size"):
        port.size = stored_fields["size"]
    _assign_properties(
        port, stored_fields, FITTED_FIELDS
    )  # last, or linked feedback ports would refit each other


def _is_classic(net: Network, fields: dict[str, Any]) -> bool:
    """Return whether toolbox 4, or ``newff(PR, ...)`` in a later release, created `net`."""
    port = net.input
    is_range_configured = (
        port and not port.processFcns and np.array_equal(port.exampleInput, port.range)
    )
    return bool(is_range_configured) or "targets" in fields


def _read_weights(net: Network, stored_fields: dict[str, Any]) -> Array:
    """Return the weight vector in `stored_fields`. Unlike ``net.IW``, this accepts NaN."""
    weights = np.empty(net.numWeightElements)
    for (weight_type, i, j), weight_slice in net.weight_slices.items():
        matrix = to_matrix(stored_fields[weight_type][i - 1, j - 1], f"{weight_type}{{{i},{j}}}")
        if weight_slice.row_count * weight_slice.column_count or matrix.size:
            if matrix.shape != (weight_slice.row_count, weight_slice.column_count):
                expected = f"{weight_slice.row_count}x{weight_slice.column_count}"
                raise ValueError(
                    f"{weight_type}{{{i},{j}}} is {format_shape(matrix)}; expected {expected}."
                )
            weight_slice.get_matrix(weights)[:] = matrix
    return weights
