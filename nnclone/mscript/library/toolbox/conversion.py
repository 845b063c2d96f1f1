"""Conversion of values between scripts and the toolbox, and the network as a script value."""

from collections.abc import Sequence
from sys import getrefcount
from typing import Any

import numpy as np
from numpy import ndarray

from nnclone.mscript.semantics.assignment import assign_path
from nnclone.mscript.semantics.copy_on_write import UNIQUE_REFCOUNT, owns_memory
from nnclone.mscript.semantics.indexing import get_contents
from nnclone.mscript.semantics.registry import get_builtin
from nnclone.mscript.semantics.values import (
    DOUBLE,
    Handle,
    MatlabObject,
    Step,
    Value,
    get_class,
    get_elements,
    is_cell,
    is_text,
    normalize_value,
    to_doubles,
    to_text,
    to_texts,
)
from nnclone.network.model.network import Network
from nnclone.network.model.parameters import Parameters
from nnclone.network.model.properties import Properties
from nnclone.network.model.views import OneBasedView, WeightView
from nnclone.network.model.weight_vector import get_classic_order
from nnclone.network.simulation.plan import get_plan
from nnclone.network.simulation.sim import sim

from ....data.division import INDEX_PARAMETERS
from ....storage.conversion import (
    MatlabConverter,
    is_scalar_sequence,
    map_recursive,
    pack_scalar_sequence,
    to_python_form,
)
from ....storage.networks import convert_property_value, serialize_network
from ...errors import MatlabError
from .listing import format_component_listing, format_network_listing

_WEIGHT_NAMES = {x: name for name in ("IW", "LW", "b") for x in (name, name.lower())}


def to_argument(x: Value) -> Any:
    """Convert the script value `x` to an argument of a Python toolbox function."""
    if type(x) is NetworkValue:
        return x.owner
    if (type(x) is ndarray and x.dtype is DOUBLE) or type(x) is float or type(x) is str:
        return x
    if is_scalar_sequence(x):
        return pack_scalar_sequence(x)
    if is_cell(x) and x.size and all(type(k) is dict and "da_dn" in k for k in x.flat):
        names = ", ".join(repr(k["apply"].text.removesuffix(".apply")) for k in x.flat)
        raise MatlabError(f"Names of transfer functions need quotes: {{{names}}}.")
    if is_cell(x) and x.size and all(is_text(k) or type(k) is Handle for k in x.flat):
        return [to_argument(name) for name in get_elements(x)]
    if get_class(x) in ("char", "string"):
        return to_text(x) if is_text(x) else [name.strip() for name in to_texts(x)]
    return x.text if type(x) is Handle else to_python_form(unwrap_networks(x))


def unwrap_networks(x: Value) -> Any:
    """Return `x` with each nested NetworkValue replaced by its Network."""
    return map_recursive(x, lambda item: item.owner if isinstance(item, NetworkValue) else item)


def from_python(x: Any) -> Value:
    if type(x) is ndarray and x.dtype is DOUBLE:
        return normalize_value(x if x.flags.writeable else x.copy())
    return NetworkValue(x) if type(x) is Network else _to_script_form(x)


def wrap_network(x: Any) -> Value:
    if isinstance(x, Properties):
        return NetworkValue(x) if isinstance(x, Network) else ComponentValue(x)
    return x


_to_script_form = MatlabConverter(fallback=wrap_network)


def to_zero_based(x: Value, name: str) -> Any:
    """Convert the 1-based indices or the logical mask `x` to 0-based indices."""
    if get_class(x) == "logical":
        return np.flatnonzero(np.ravel(x, "F"))
    indices = to_doubles(x, name).ravel(order="F")
    if not np.all((indices >= 1) & (indices % 1 == 0)):
        raise ValueError(f"{name} must hold indices: integers, counting from 1.")
    return indices.astype(np.intp) - 1


class ComponentValue(MatlabObject):
    """A layer, input, output, weight or bias, such as ``net.layers{1}``."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    @property
    def class_name(self) -> str:  # type: ignore[override]
        return f"nnet{type(self.owner).__name__}"

    def get_field_names(self) -> list[str]:
        return list(self.owner.get_properties())

    def get_field(self, name: str) -> Value:
        return from_python(getattr(self.owner, self.owner.resolve_property_name(name)))

    def describe(self) -> str:
        return format_component_listing(self.owner)

    def to_python(self) -> Any:
        return self.owner


class NetworkValue(ComponentValue):
    """A network with value semantics: an assignment modifies a copy."""

    class_name = "network"

    def get_field(self, name: str) -> Value:
        return _create_hint(self.owner) if name == "hint" else super().get_field(name)

    def index_parentheses(self, arguments: Sequence[Value], nargout: int) -> Value:
        if nargout == 1 and (outputs := simulate_matrix(self, *arguments)) is not None:
            return outputs
        return get_builtin("sim").call(self, *arguments, nargout=nargout)

    def try_assign(self, path: Sequence[Step], value: Value, is_owned: bool) -> Value:
        """Assign the matrix `value` at `path`, as in ``net.IW{1, 1} = value``, if it is valid."""
        try:
            (_, name), (step, key) = path
            row, column = key if len(key) == 2 else (*key, 1)
            weight_slice = self.owner.weight_slices[_WEIGHT_NAMES[name], row, column]
        except ValueError, LookupError, TypeError:
            return None
        if step != "{}":
            return None
        # A component that a variable holds refers to its network, and a matrix to the weights.
        if is_owned and getrefcount(self.owner) == UNIQUE_REFCOUNT:
            weights = self.owner.weights
            if getrefcount(self.owner.weights) == UNIQUE_REFCOUNT + 1 and owns_memory(weights):
                return self if weight_slice.try_store(weights, value) else None
        net = self.owner.copy()
        return NetworkValue(net) if weight_slice.try_store(net.weights, value) else None

    def assign_path(self, path: Sequence[Step], value: Value) -> Value:
        if path[0][0] != ".":
            return super().assign_path(path, value)
        net = self.owner.copy()
        _assign_property(net, path, value)
        return NetworkValue(net)

    def with_field(self, name: str, value: Value) -> MatlabObject:
        return self.assign_path([(".", name)], value)

    def describe(self) -> str:
        return format_network_listing(self.owner)

    def __eq__(self, other: Any) -> bool:
        left, right = (
            from_python(serialize_network(x.owner) | {"tr": None}) for x in (self, other)
        )
        return get_builtin("isequaln")(left, right)


def simulate_matrix(net: Value = None, P: Value = None, *options: Value) -> Value:
    """Return ``sim(net, P)`` for a static network and a double matrix, or else None."""
    is_matrix_call = type(net) is NetworkValue and type(P) is ndarray and P.dtype is DOUBLE
    if is_matrix_call and not options and net.owner.plan.direct_arguments:
        return normalize_value(sim(net.owner, P))
    return None


def _create_hint(net: Network) -> Value:
    """Return toolbox 4's derived ``net.hint``: layer numbers, and indices into ``getx(net)``."""
    x_indices, layer_count = get_classic_order(net).argsort() + 1.0, net.numLayers
    shapes = {"IW": net.numInputs, "LW": layer_count, "b": 1}
    cells = {kind: np.empty((layer_count, count), object) for kind, count in shapes.items()}
    for cell in cells.values():
        cell.fill(np.empty((0, 0)))
    learns = {kind: np.zeros(cell.shape, bool) for kind, cell in cells.items()}
    for (kind, i, j), weight_slice in net.weight_slices.items():
        learns[kind][i - 1, j - 1] = net.components[kind, i, j].learn
        cells[kind][i - 1, j - 1] = normalize_value(x_indices[weight_slice.span])
    plan = get_plan(net)
    order, outputs = (
        normalize_value(np.array(x, float)) for x in (plan.wiring.order, plan.output_layers)
    )
    return {
        "simLayerOrder": order,
        "outputInd": outputs,
        "targetInd": outputs,
        "xLen": float(len(x_indices)),
        "inputWeightInd": cells["IW"],
        "layerWeightInd": cells["LW"],
        "biasInd": cells["b"],
        "inputLearn": normalize_value(learns["IW"]),
        "layerLearn": normalize_value(learns["LW"]),
        "biasLearn": normalize_value(learns["b"]),
    }


def _assign_property(owner: Any, path: Sequence[Step], value: Value) -> None:
    (kind, name), remaining_path = path[0], path[1:]
    if kind != ".":
        raise MatlabError(f"Expected a property of the {type(owner).__name__.lower()} here.")
    name = owner.resolve_property_name(name)
    current = getattr(owner, name)
    step, key = remaining_path[0] if remaining_path else ("", "")
    if isinstance(current, Properties) and remaining_path:
        _assign_property(current, remaining_path, value)
    elif type(current) is OneBasedView:
        _assign_component_property(current, name, remaining_path, value)
    elif isinstance(current, Parameters) and step == "." and len(remaining_path) == 1:
        is_index_list = key.lower() in map(str.lower, INDEX_PARAMETERS)
        current[key] = to_zero_based(value, key) if is_index_list else to_argument(value)
    elif type(current) is WeightView and step == "{}" and all(type(k) is float for k in key):
        current[key] = (
            assign_path(normalize_value(current[key]), remaining_path[1:], value)
            if remaining_path[1:]
            else value
        )
    else:
        setattr(
            owner,
            name,
            _convert_property_value(name, assign_path(from_python(current), remaining_path, value)),
        )


def _assign_component_property(
    components: OneBasedView, name: str, path: Sequence[Step], value: Value
) -> None:
    if len(path) < 2 or path[0][0] != "{}":
        field = next((key for kind, key in path if kind == "."), "userdata")
        raise MatlabError(
            f"Select one component with braces, and set one property: net.{name}{{1}}.{field} = ..."
        )
    for component in get_contents(components.to_cell(), path[0][1]):
        if component is not None:  # as in MATLAB, skip a connection that does not exist
            _assign_property(component, path[1:], value)


def _convert_property_value(name: str, value: Value) -> Any:
    if name.endswith(("Fcn", "Fcns", "Mode", "name")):
        return to_argument(value)
    return convert_property_value(name, unwrap_networks(value))
