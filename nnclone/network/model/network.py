"""The network object."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, to_float_array
from nnclone.core.struct import Struct
from nnclone.core.validation import require_integer

from ..simulation.plan import Plan, get_max_delays
from ..simulation.signals import is_empty
from ..simulation.sim import sim
from .components import Bias, Layer, Weight
from .function_tables import PYTHON_FUNCTIONS
from .interface import ComponentKey, WeightSlice
from .parameters import Parameters
from .ports import Input, Output
from .properties import Properties, accept_any_value, create_choice_validator, validate_text
from .summary import format_summary
from .views import ConnectionView, OneBasedView, WeightView

MAX_LAYER_COUNT, MAX_WEIGHT_COUNT = 200, 250_000_000
COMPONENT_CLASSES = {
    "inputs": Input,
    "layers": Layer,
    "outputs": Output,
    "b": Bias,
    "IW": Weight,
    "LW": Weight,
}
DERIVATIVE_FUNCTIONS = (
    "defaultderiv",
    "staticderiv",
    "bttderiv",
    "fpderiv",
    "num2deriv",
    "num5deriv",
    "",
)
SOURCE_KINDS = {"IW": "inputs", "LW": "layers"}


def _create_view_property(view_class: type[Any], kind: str, name: str) -> Any:
    def assign(net: Network, values: Any) -> None:
        view_class(net, kind, name).assign(values)

    return property(
        lambda net: view_class(net, kind, name), None if view_class is OneBasedView else assign
    )


def _validate_record(value: Any, name: str) -> Any:
    if type(value) is Struct:
        return value
    if is_empty(value):
        return None
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} is {value!r:.40}; expected a training record or None.")
    return value if isinstance(value, Struct) else Struct(value)


class Snapshot:
    """Immutable copies of a network's components, which any number of networks can share."""

    def __init__(self, components: Mapping[ComponentKey, Any]) -> None:
        self.components = {key: x.copy_to(None, key) for key, x in components.items()}
        # Otherwise the network takes a new snapshot for each copy.
        self.is_reusable = not any(x.has_mutable_values() for x in components.values())
        self.has_userdata = any("userdata" in x.__dict__ for x in components.values())


class Network(Properties):
    """A network with MATLAB's fields. ``net(p)`` simulates it, and ``print(net)`` describes it.

    Constructors such as `newff` create the standard architectures. For a custom one, MATLAB's call
    is ``network(numInputs, numLayers, biasConnect, inputConnect, layerConnect, outputConnect)``.
    Layers and inputs are numbered from 1: ``net.IW[1, 1]``, ``net.LW[2, 1]``, ``net.b[1]``.

    Parameters
    ----------
    numInputs, numLayers : int, default 0
        The number of inputs and of layers, at most 200 each.
    *connections : array_like of bool
        In order, biasConnect (numLayers x 1), inputConnect (numLayers x numInputs), layerConnect
        (numLayers x numLayers) and outputConnect (1 x numLayers). Nothing is connected by default.
    """

    name: str = "Custom Neural Network"
    initFcn: str = "initlay"
    trainFcn: str
    trainParam: Parameters
    performFcn: str
    performParam: Parameters
    adaptFcn: str
    adaptParam: Parameters
    divideFcn: str
    divideParam: Parameters
    divideMode: str = "sample"
    derivFcn: str = "defaultderiv"  # 'staticderiv' treats fed-back states as constants
    console: str = "modern"  # 'classic' prints toolbox 4's lines while training
    tr: Any = None  # the record of the training that produced this network
    # Stored for scripts that set them. In MATLAB too they do not affect results.
    plotFcns: Any = ()
    plotParams: Any = ()
    sampleTime: Any = 1

    # The state behind MATLAB's fields, for the rest of the package.
    weight_slices: dict[ComponentKey, WeightSlice]  # in the order of getwb
    weights: Array
    initial_weights: Array | None  # for revert
    plan: Plan  # derived from the components; replaced when one changes
    _snapshot: Snapshot | None = None  # equal to the components; None once one changes
    _internal_names = frozenset(
        ["components", "weight_slices", "weights", "initial_weights", "plan"]
    )

    _validators = {
        "name": validate_text,
        "initFcn": create_choice_validator(dict.fromkeys(["initlay", ""]), "network initializer"),
        "divideMode": create_choice_validator(
            dict.fromkeys(["sample", "time", "sampletime", "value", "all", "none"]), "divideMode"
        ),
        "console": create_choice_validator(dict.fromkeys(["classic", "modern"]), "console"),
        "derivFcn": create_choice_validator(
            dict.fromkeys(DERIVATIVE_FUNCTIONS), "derivative function"
        ),
        "tr": _validate_record,
        **dict.fromkeys(["plotFcns", "plotParams", "sampleTime"], accept_any_value),
    }
    _function_kinds = {
        "train": "training",
        "perform": "performance",
        "adapt": "adaptation",
        "divide": "division",
    }

    IW = _create_view_property(WeightView, "IW", "IW")
    LW = _create_view_property(WeightView, "LW", "LW")
    b = _create_view_property(WeightView, "b", "b")
    inputs = _create_view_property(OneBasedView, "inputs", "inputs")
    layers = _create_view_property(OneBasedView, "layers", "layers")
    outputs = _create_view_property(OneBasedView, "outputs", "outputs")
    biases = _create_view_property(OneBasedView, "b", "biases")
    inputWeights = _create_view_property(OneBasedView, "IW", "inputWeights")
    layerWeights = _create_view_property(OneBasedView, "LW", "layerWeights")
    biasConnect = _create_view_property(ConnectionView, "b", "biasConnect")
    inputConnect = _create_view_property(ConnectionView, "IW", "inputConnect")
    layerConnect = _create_view_property(ConnectionView, "LW", "layerConnect")
    outputConnect = _create_view_property(ConnectionView, "outputs", "outputConnect")
    targetConnect = outputConnect  # toolbox 4 listed the targets separately

    def __init__(self, numInputs: Any = 0, numLayers: Any = 0, *connections: Any) -> None:
        vars(self).update(
            components={}, weight_slices={}, weights=np.empty(0), initial_weights=None
        )
        self.trainFcn = self.adaptFcn = self.divideFcn = ""
        self.performFcn = "mse"
        self.numInputs, self.numLayers = numInputs, numLayers
        names = ("biasConnect", "inputConnect", "layerConnect", "outputConnect", "targetConnect")
        if len(connections) > len(names):
            raise TypeError(f"network takes numInputs, numLayers, {', '.join(names)}.")
        for name, values in zip(names, connections, strict=False):
            setattr(self, name, values)

    @cached_property
    def components(self) -> dict[ComponentKey, Any]:
        """Return the layers, ports, weights and biases. A copy creates them on first access."""
        if (snapshot := self._snapshot) is None:  # another thread has just created them
            return self.__dict__["components"]
        components = {key: x.copy_to(self, key) for key, x in snapshot.components.items()}
        components = self.__dict__.setdefault("components", components)
        if snapshot.has_userdata:
            self._snapshot = None
        return components

    def take_snapshot(self) -> Snapshot:
        """Return a `Snapshot` of the components, which is cached until a component changes."""
        if (snapshot := self._snapshot) is None:
            snapshot = Snapshot(self.components)
            if snapshot.is_reusable:
                self._snapshot = snapshot
        return snapshot

    def get_unmaterialized_snapshot(self) -> Snapshot | None:
        """Return the reusable snapshot of a copy whose components have not been accessed."""
        snapshot = None if "components" in self.__dict__ else self._snapshot
        return snapshot if snapshot and snapshot.is_reusable else None

    def adopt_components(self, other: Network) -> None:
        """Replace the components with copies from `other`.

        `other` must have the same numbers of inputs and layers. References to the current
        components become invalid.
        """
        self._resize_weights(other.weight_slices)
        self.__dict__.update(_snapshot=other.take_snapshot(), plan=other.plan)
        self.__dict__.pop("components", None)

    def get_components(self, kind: str) -> dict[int, Any]:
        """Return the components of `kind` ('inputs', 'layers' or 'outputs'), by number."""
        components = self.components
        count = self._input_count if kind == "inputs" else self._layer_count
        return {i: x for i in range(1, count + 1) if (x := components.get((kind, i, 1)))}

    def get_ports(self) -> list[Any]:
        """Return the input ports followed by the output ports."""
        return [*self.get_components("inputs").values(), *self.get_components("outputs").values()]

    def get_source(self, key: ComponentKey) -> Any:
        """Return the input or layer that the weight `key` reads."""
        return self.components[SOURCE_KINDS[key[0]], key[2], 1]

    def set_connections(self, connections: Mapping[ComponentKey, bool]) -> None:
        """Add each component whose key in `connections` maps to True, and remove it if False."""
        for key, is_present in connections.items():
            if not is_present:
                self.components.pop(key, None)
            elif key not in self.components:
                self.components[key] = COMPONENT_CLASSES[key[0]](self, key)
        self.update_weight_layout()

    def update_weight_layout(self) -> None:
        """Recompute `weight_slices` from the components. New weights are 0."""
        components, slices, offset = self.components, {}, 0
        sort_keys = [(k[1], k[0] != "b", k) for k in components if k[0] in ("b", "IW", "LW")]
        for i, is_weight, key in sorted(sort_keys):
            row_count, column_count = components["layers", i, 1].size, 1
            if is_weight:
                source = self.get_source(key)
                size = source.processedSize if key[0] == "IW" else source.size
                column_count = size * len(components[key].delays)
            slices[key] = WeightSlice(offset, row_count, column_count)
            offset += row_count * column_count
        if offset > MAX_WEIGHT_COUNT:
            raise MemoryError(
                f"These sizes make {offset:,} weights; the limit is {MAX_WEIGHT_COUNT:,}. "
                "Samples are columns: were the data transposed?"
            )
        self._resize_weights(slices)
        self.discard_derived_state()

    def discard_derived_state(self) -> None:
        """Discard the plan and the snapshot, after a change to the components."""
        self.__dict__.update(plan=Plan(), _snapshot=None)

    def _resize_weights(self, slices: dict[ComponentKey, WeightSlice]) -> None:
        """Lay out the weight vector as `slices`, keeping the top left part of each matrix."""
        if slices == self.weight_slices:
            return
        weights = np.zeros(next(reversed(slices.values())).span.stop if slices else 0)
        for key, old in self.weight_slices.items():
            if old.row_count and old.column_count and (new := slices.get(key)):
                new_matrix, old_matrix = new.get_matrix(weights), old.get_matrix(self.weights)
                overlap = np.s_[
                    : min(new.row_count, old.row_count), : min(new.column_count, old.column_count)
                ]
                new_matrix[overlap] = old_matrix[overlap]
        self.__dict__.update(weight_slices=slices, weights=weights, initial_weights=None)

    def _set_internal(self, name: str, value: Any) -> None:
        """Validate `value` and store a copy as the weight vector `name`.

        The compiled kernels check neither bounds nor types.
        """
        if name not in ("weights", "initial_weights"):
            super()._set_internal(name, value)
        if name == "weights" or value is not None:
            vector, weight_count = to_float_array(value, name), len(self.weights)
            if vector.shape != (weight_count,) and (
                vector.size != weight_count or max(vector.shape, default=1) < weight_count
            ):
                raise ValueError(
                    f"Got {name} of shape {vector.shape}; the network takes a vector of "
                    f"{weight_count}."
                )
            value = vector.flatten()
        vars(self)[name] = value

    def _set_component_count(self, kind: str, value: Any) -> None:
        count, name = require_integer(value, f"The number of {kind}"), f"_{kind[:-1]}_count"
        if count > MAX_LAYER_COUNT:
            raise ValueError(f"Got {count} {kind}; the limit is {MAX_LAYER_COUNT}.")
        setattr(self, name, count)
        connections = {(kind, i, 1): True for i in range(1, count + 1)}
        for key in self.components:
            owner_kind = "inputs" if key[0] == "inputs" else "layers"
            if (owner_kind == kind and key[1] > count) or (
                SOURCE_KINDS.get(key[0]) == kind and key[2] > count
            ):
                connections[key] = False
        self.set_connections(connections)

    numInputs: Any = property(
        lambda net: net._input_count, lambda net, n: net._set_component_count("inputs", n)
    )
    numLayers: Any = property(
        lambda net: net._layer_count, lambda net, n: net._set_component_count("layers", n)
    )

    @property
    def numOutputs(self) -> int:
        return len(self.get_components("outputs"))

    numTargets = numOutputs

    @property
    def numInputDelays(self) -> int:
        return get_max_delays(self)["IW"]

    @property
    def numLayerDelays(self) -> int:
        return get_max_delays(self)["LW"]

    @property
    def numFeedbackDelays(self) -> int:
        """Return the longest delay from a layer to itself or to an earlier layer."""
        keys = [key for key in self.components if key[0] == "LW" and key[1] <= key[2]]
        return max(
            (delay for key in keys for delay in self.components[key].delays.tolist()), default=0
        )

    @property
    def numWeightElements(self) -> int:
        return len(self.weights)

    @property
    def input(self) -> Any:
        return self.components.get(("inputs", 1, 1))

    @property
    def output(self) -> Any:
        return next(iter(self.get_components("outputs").values()), None)

    @property
    def efficiency(self) -> Struct:
        """Return MATLAB's efficiency settings, which have no effect.

        The engine always processes samples in blocks.
        """
        return Struct(memoryReduction=1)

    @efficiency.setter
    def efficiency(self, value: Any) -> None:
        pass

    def copy(self) -> Network:
        """Return an independent copy. In Python, ``net2 = net`` does not copy.

        Returns
        -------
        Network
            A network with the same properties and weights.
        """
        net_copy = self._copy_state()
        values = net_copy.__dict__
        values.pop("components", None)
        values["_snapshot"] = self._snapshot or self.take_snapshot()
        for name in ("weights", "trainParam", "performParam", "adaptParam", "divideParam"):
            values[name] = values[name].copy()
        if self.tr is not None:
            values["tr"] = Struct(self.tr)
        return net_copy

    def get_python_functions(self) -> list[Any]:
        """Return the transfer and performance functions that the user registered from Python."""
        keys = [("transfer", x.transferFcn) for x in self.get_components("layers").values()]
        keys.append(("performance", self.performFcn))
        return [PYTHON_FUNCTIONS[key] for key in keys if key in PYTHON_FUNCTIONS]

    def __getstate__(self) -> dict[str, Any]:
        """Return the pickle state, with the user's functions so that a worker can register them."""
        state = {"components": self.components, "_snapshot": None}
        return vars(self) | state | {"_python_functions": self.get_python_functions()}

    __copy__ = copy
    __call__ = sim
    __repr__ = format_summary

    def __iter__(self) -> Iterator[Any]:
        """Support the unpacking in ``net, tr = train(...)``."""
        if self.tr is None:
            raise TypeError(
                "Only a network that train returned unpacks as net, tr. Ask other functions for "
                "their further results: net, y, e = adapt(net, p, t, nargout=3)."
            )
        return iter((self, self.tr))
