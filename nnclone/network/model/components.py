"""A network's layers, weights and biases: ``net.layers[1]``, ``net.biases[1]`` and so on."""

import math
from dataclasses import replace
from typing import Any, Self

import numpy as np

from nnclone.core.arrays import Array, format_shape, to_float_array, to_matrix
from nnclone.core.struct import Struct
from nnclone.core.validation import require_integer
from nnclone.data.topology import DISTANCES, TOPOLOGIES, parse_dimensions

from ..functions.weight_functions import (
    DATA_INITIALIZERS,
    NET_INPUT_FUNCTIONS,
    WEIGHT_FUNCTIONS,
    WEIGHT_INITIALIZERS,
)
from .interface import ComponentKey, NetworkLike
from .lattice import Lattice
from .parameters import FLAG, Parameters
from .properties import Properties, create_choice_validator, make_read_only, validate_text
from .user_transfer import TRANSFER_FUNCTIONS

MAX_DELAY = 100_000


class Component(Properties):
    _net: NetworkLike
    _key: ComponentKey

    def __init__(self, net: NetworkLike, key: ComponentKey) -> None:
        self.__dict__.update(_net=net, _key=key)

    def __setattr__(self, name: str, value: Any) -> None:
        self._net.__dict__["_snapshot"] = None  # see `Network.take_snapshot`
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{name} cannot be deleted. Assign another value to it.")

    def copy_to(self, net: Any, key: ComponentKey) -> Self:
        """Return a copy that is the component `key` of `net`."""
        duplicate = self._copy_state()
        values = duplicate.__dict__
        values["_net"], values["_key"] = net, key
        if values.pop("_owns_learn_param", False):
            values["learnParam"] = values["learnParam"].copy()
        return duplicate

    def has_mutable_values(self) -> bool:
        """Return whether a mutable value, which bypasses `__setattr__`, has been exposed."""
        return "userdata" in self.__dict__ or "_owns_learn_param" in self.__dict__

    def _set_property(self, name: str, value: Any) -> None:
        previous_state = self.__dict__.copy()
        self.__dict__[name] = value
        try:
            self._net.update_weight_layout()
        except MemoryError:
            self.__dict__.clear()
            self.__dict__.update(previous_state)
            raise

    def __repr__(self) -> str:
        return repr(Struct(self.get_properties()))


class Layer(Component):
    name: str = "Layer"
    size: int = 0
    transferFcn: str = "purelin"
    netInputFcn: str = "netsum"
    initFcn: str = "initwb"
    topologyFcn: str = ""
    distanceFcn: str = ""
    _lattice = Lattice((0,))

    _validators = {
        "name": validate_text,
        "size": require_integer,
        "transferFcn": create_choice_validator(TRANSFER_FUNCTIONS, "transfer function"),
        "netInputFcn": create_choice_validator(NET_INPUT_FUNCTIONS, "net input function"),
        "initFcn": create_choice_validator(
            dict.fromkeys(["initnw", "initwb", ""]), "layer initializer"
        ),
        "topologyFcn": create_choice_validator({"": None, **TOPOLOGIES}, "topology"),
        "distanceFcn": create_choice_validator({"": None, **DISTANCES}, "distance function"),
    }

    def _set_property(self, name: str, value: Any) -> None:
        super()._set_property(name, value)
        output = self._net.components.get(("outputs", *self._key[1:]))
        if name == "size" and output and output.processedSize != value:
            output.clear_configuration()
        if name == "size" and value != math.prod(self._lattice.dimensions):
            self._rebuild_lattice((value,))
        elif name == "topologyFcn":
            self._rebuild_lattice(self._lattice.dimensions)
        elif name == "distanceFcn":
            self._lattice = replace(
                self._lattice,
                distance=value,
                assigned_positions=self._lattice.get_cached_positions(),
            )

    def _rebuild_lattice(self, dimensions: tuple[int, ...]) -> None:
        self._lattice = Lattice(dimensions, self.topologyFcn, self.distanceFcn)

    @property
    def dimensions(self) -> Array:
        """Return the number of neurons along each lattice dimension. Their product is `size`."""
        return make_read_only(np.array(self._lattice.dimensions))

    @dimensions.setter
    def dimensions(self, value: Any) -> None:
        dimensions = parse_dimensions(value)
        self.size = math.prod(dimensions)
        self._rebuild_lattice(dimensions)

    @property
    def positions(self) -> Array:
        """Return the neuron coordinates as columns, from `topologyFcn` unless assigned."""
        return self._lattice.positions

    @positions.setter
    def positions(self, value: Any) -> None:
        positions = np.array(to_matrix(value, "positions"))
        if positions.size and (positions.shape[1] != self.size or not np.isfinite(positions).all()):
            raise ValueError(
                f"positions is {format_shape(positions)}; expected a finite column for each of the "
                f"{self.size} neurons."
            )
        self._lattice = replace(
            self._lattice, assigned_positions=make_read_only(positions) if positions.size else None
        )

    @property
    def distances(self) -> Array:
        """Return the matrix of distances between neurons, computed by `distanceFcn`."""
        return self._lattice.distances

    @property
    def range(self) -> Array:
        """Return the minimum and maximum output of each neuron."""
        return make_read_only(
            np.full((self.size, 2), TRANSFER_FUNCTIONS[self.transferFcn].output, float)
        )


class LearnableComponent(Component):
    """The base class of weights and biases."""

    initFcn: str = ""
    learn: bool = True
    learnFcn: str
    learnParam: Any = property(lambda component: component._get_learn_param())

    _validators = {
        "initFcn": create_choice_validator(
            {**WEIGHT_INITIALIZERS, **DATA_INITIALIZERS}, "weight initializer"
        ),
        "learn": FLAG.check,
    }
    _function_kinds = {"learn": "learning"}

    def __init__(self, net: NetworkLike, key: ComponentKey) -> None:
        super().__init__(net, key)
        self.learnFcn = ""

    def _get_learn_param(self) -> Parameters:
        """Return `learnParam`. Copy it on first access, because component copies share it."""
        values = self.__dict__
        if "_owns_learn_param" not in values:
            values["learnParam"], self._owns_learn_param = values["learnParam"].copy(), True
        return values["learnParam"]


class Bias(LearnableComponent):
    @property
    def size(self) -> int:
        return self._net.weight_slices[self._key].row_count


def validate_delays(value: Any, name: str) -> np.ndarray:
    delays = to_float_array(value, name).ravel()
    values = delays.tolist()
    are_valid = all(0 <= delay <= MAX_DELAY and delay.is_integer() for delay in values)
    if not are_valid or len(set(values)) < len(values):
        raise ValueError(
            f"The delays are {delays}; expected distinct integers from 0 to {MAX_DELAY}, "
            "such as [0, 1, 2]."
        )
    return make_read_only(delays.astype(np.intp))


class Weight(LearnableComponent):
    delays: np.ndarray = validate_delays(0, "delays")
    weightFcn: str = "dotprod"

    _validators = LearnableComponent._validators | {
        "delays": validate_delays,
        "weightFcn": create_choice_validator(WEIGHT_FUNCTIONS, "weight function"),
    }

    @property
    def size(self) -> tuple[int, int]:
        weight_slice = self._net.weight_slices[self._key]
        return weight_slice.row_count, weight_slice.column_count
