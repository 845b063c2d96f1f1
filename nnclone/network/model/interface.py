"""The protocol `NetworkLike`, which describes the state of a network.

`Network` imports its components, its views and `sim`, so those modules depend on this protocol
instead of on `Network`.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from nnclone.core.arrays import DOUBLE, Array, is_finite

ComponentKey = tuple[str, int, int]  # ('IW', i, j), ('b', i, 1), ('layers', i, 1) and so on


class WeightSlice(NamedTuple):
    """The offset and shape of a matrix in the weight vector, which stores it by columns."""

    offset: int
    row_count: int
    column_count: int

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.row_count * self.column_count)

    def get_matrix(self, weights: Array) -> Array:
        """Return the matrix as a view of the vector `weights`."""
        offset, row_count, column_count = self
        values = weights[offset : offset + row_count * column_count]
        return values.reshape(column_count, row_count).T

    def try_store(self, weights: Array, matrix: Any) -> bool:
        """Store `matrix` in `weights` if it is a finite float array of this slice's shape.

        Return whether it was stored.
        """
        offset, row_count, column_count = self
        if type(matrix) is float and row_count == 1 == column_count and math.isfinite(matrix):
            weights[offset] = matrix
            return True
        is_conforming = (
            type(matrix) is np.ndarray
            and matrix.shape == (row_count, column_count)
            and matrix.dtype is DOUBLE
            and is_finite(values := matrix.ravel("F"))
        )
        if is_conforming:
            weights[offset : offset + row_count * column_count] = values
        return is_conforming


class NetworkLike(Protocol):
    """The members of `Network` that its components, its views and the simulation use."""

    weight_slices: dict[ComponentKey, WeightSlice]
    weights: Array

    @property
    def components(self) -> dict[ComponentKey, Any]: ...

    @property
    def plan(self) -> Any: ...

    def get_ports(self) -> list[Any]: ...

    def get_components(self, kind: str) -> dict[int, Any]: ...

    def set_connections(self, connections: Mapping[ComponentKey, bool], /) -> None: ...

    def update_weight_layout(self) -> None: ...

    def discard_derived_state(self) -> None: ...

    def __getattr__(self, name: str) -> Any:
        """Return the MATLAB property `name`, such as `numLayers`."""
