"""One-based views of a network: ``net.IW``, ``net.layers``, ``net.biasConnect`` and so on."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape, is_finite, to_float_array
from nnclone.core.struct import summarize_value

from .interface import ComponentKey, NetworkLike, WeightSlice


class OneBasedView:
    """A view of one kind of component, indexed like MATLAB's cell array."""

    _net: NetworkLike
    _kind: str
    _name: str

    def __init__(self, net: NetworkLike, kind: str, name: str) -> None:
        values = self.__dict__
        values["_net"], values["_kind"], values["_name"] = net, kind, name

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(
            f"net.{self._name} is a collection. Select one item: net.{self._name}[1].{name} = ..."
        )

    @property
    def shape(self) -> tuple[int, int]:
        layer_count, input_count = self._net.numLayers, self._net.numInputs
        shapes = {
            "IW": (layer_count, input_count),
            "LW": (layer_count, layer_count),
            "inputs": (input_count, 1),
        }
        return (
            (1, layer_count)
            if self._kind == "outputs"
            else shapes.get(self._kind, (layer_count, 1))
        )

    def _parse_key(self, index: Any) -> ComponentKey:
        row_count, column_count = self.shape
        subscripts = [
            self._parse_subscript(x) for x in (index if isinstance(index, tuple) else (index,))
        ]
        if len(subscripts) == 1 and 1 <= subscripts[0] <= row_count * column_count:
            j, i = (x + 1 for x in divmod(subscripts[0] - 1, row_count))
        elif (
            len(subscripts) == 2
            and 1 <= subscripts[0] <= row_count
            and 1 <= subscripts[1] <= column_count
        ):
            i, j = subscripts
        else:
            example_index = "1, 1" if self._kind == "IW" else "2, 1" if self._kind == "LW" else "1"
            raise IndexError(
                f"net.{self._name}{subscripts} does not exist: net.{self._name} is "
                f"{row_count}x{column_count}, and layers and inputs count from 1, as in MATLAB: "
                f"net.{self._name}[{example_index}]."
            )
        return (self._kind, j, i) if self._kind == "outputs" else (self._kind, i, j)

    def _parse_subscript(self, index: Any) -> int:
        if isinstance(index, float) and index.is_integer():
            return int(index)
        try:
            return operator.index(index)
        except TypeError:
            raise TypeError(f"net.{self._name} takes layer numbers, not {index!r}.") from None

    def __getitem__(self, index: Any) -> Any:
        """Return the component at `index`, or None if it is not connected."""
        return self._net.components.get(self._parse_key(index))

    def __len__(self) -> int:
        return self.shape[0] * self.shape[1]

    def __iter__(self) -> Iterator[Any]:
        return (self[number] for number in range(1, len(self) + 1))

    def to_cell(self) -> np.ndarray:
        """Return the items as a 2-D object array."""
        return np.fromiter(self, object, len(self)).reshape(self.shape, order="F")

    def __repr__(self) -> str:
        lines = []
        for number, item in enumerate(self, 1):
            kind, i, j = self._parse_key(number)
            if (kind, i, j) in self._net.components:
                index = f"{i}, {j}" if kind in ("IW", "LW") else i
                lines.append(f"net.{self._name}[{index}]:\n{item!r}")
        return "\n\n".join(lines) or f"net.{self._name} is empty"


class WeightView(OneBasedView):
    """The matrices of ``net.IW``, ``net.LW`` or ``net.b``."""

    def _find_slice(self, index: Any) -> WeightSlice | None:
        """Return the `WeightSlice` at `index`, or None if that matrix is not connected."""
        slices = self._net.weight_slices
        key: Any = (self._kind, *index) if type(index) is tuple else (self._kind, index, 1)
        try:
            return slices[key]
        except KeyError, TypeError:
            pass  # a linear, unconnected or invalid index
        return slices.get(self._parse_key(index))

    def __getitem__(self, index: Any) -> Array:
        weight_slice = self._find_slice(index)
        return (
            np.empty((0, 0)) if weight_slice is None else weight_slice.get_matrix(self._net.weights)
        )

    def to_cell(self) -> np.ndarray:
        cell = np.empty(self.shape, object)
        cell.fill(np.empty((0, 0)))
        for (kind, i, j), weight_slice in self._net.weight_slices.items():
            if kind == self._kind:
                cell[i - 1, j - 1] = weight_slice.get_matrix(self._net.weights)
        return cell

    def __setitem__(self, index: Any, value: Any) -> None:
        state = self._net.__dict__
        weights = state["weights"].copy()  # a matrix read earlier keeps its values
        self._write_matrix(weights, index, value)
        state["weights"] = weights

    def assign(self, values: Any) -> None:
        """Set every matrix from `values`: another view, a cell, or a list in column order."""
        is_cell = isinstance(values, np.ndarray) and values.dtype == object
        items = list(values.ravel(order="F") if is_cell else values)
        if len(items) != len(self):
            raise ValueError(f"net.{self._name} has {len(self)} matrices, but got {len(items)}.")
        weights = self._net.weights.copy()
        for number, item in enumerate(items, 1):
            self._write_matrix(weights, number, item)
        self._net.weights = weights

    def _write_matrix(self, weights: Array, index: Any, value: Any) -> None:
        """Validate `value`, and store it in the vector `weights` as the matrix at `index`."""
        weight_slice = self._find_slice(index)
        if weight_slice is None:
            if to_float_array(value, name := self._format_name(index)).size:
                raise ValueError(f"{name} is not connected, so it takes no values.")
            return
        if not weight_slice.try_store(weights, value):
            shape = weight_slice.row_count, weight_slice.column_count
            matrix = _validate_matrix(value, shape, self._format_name(index))
            weights[weight_slice.span] = matrix.ravel("F")

    def _format_name(self, index: Any) -> str:
        kind, i, j = self._parse_key(index)
        return f"net.b[{i}]" if kind == "b" else f"net.{kind}[{i}, {j}]"


def _validate_matrix(value: Any, shape: tuple[int, int], name: str) -> Array:
    array = to_float_array(value, name)
    if array.ndim < 2 and 1 in shape and array.size == shape[0] * shape[1]:
        array = array.reshape(shape)
    if array.shape != shape and (array.size or 0 not in shape):
        hint = " Transpose it." if array.shape[::-1] == shape else ""
        if 0 in shape:
            hint = " The network has no sizes yet: call net = configure(net, p, t) first."
        raise ValueError(
            f"{name} must be {shape[0]}x{shape[1]}, a row for each neuron, "
            f"but got {format_shape(array)}.{hint}"
        )
    if not is_finite(array):
        raise ValueError(f"{name} must be finite, but got NaN or Inf.")
    return array.reshape(shape)


class ConnectionView(OneBasedView):
    """An assignable boolean view of which components exist."""

    def __getitem__(self, index: Any) -> bool:
        return self._parse_key(index) in self._net.components

    def __setitem__(self, index: Any, value: Any) -> None:
        self._net.set_connections({self._parse_key(index): bool(value)})

    def assign(self, values: Any) -> None:
        array = to_float_array(values, f"net.{self._name}")
        is_vector = 1 in self.shape and array.size == len(self)
        if array.shape != self.shape and not is_vector and (array.size or len(self)):
            row_count, column_count = self.shape
            raise ValueError(
                f"net.{self._name} must be {row_count}x{column_count}, not {format_shape(array)}."
            )
        flags = enumerate(array.ravel(order="F").tolist(), 1)
        self._net.set_connections({self._parse_key(number): bool(flag) for number, flag in flags})

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return self.to_cell().astype(dtype or bool)

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == other

    def __repr__(self) -> str:
        return summarize_value(np.asarray(self, int).tolist())
