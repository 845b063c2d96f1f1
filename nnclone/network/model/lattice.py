"""A layer's lattice: neuron positions and distances, computed from its dimensions and topology."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnclone.core.arrays import Array
from nnclone.data.topology import DISTANCES, TOPOLOGIES, validate_neuron_count

from .properties import make_read_only

EMPTY_MATRIX = make_read_only(np.empty((0, 0)))


@dataclass(frozen=True)
class Lattice:
    """Lazily computed geometry. Copies of a network share it, including random positions."""

    dimensions: tuple[int, ...]
    topology: str = ""
    distance: str = ""
    assigned_positions: Array | None = None

    @cached_property
    def positions(self) -> Array:
        if self.assigned_positions is not None:
            return self.assigned_positions
        return (
            make_read_only(TOPOLOGIES[self.topology](self.dimensions))
            if self.topology
            else EMPTY_MATRIX
        )

    def get_cached_positions(self) -> Array | None:
        """Return the positions if they have been assigned or computed, or else None."""
        return vars(self).get("positions", self.assigned_positions)

    @cached_property
    def distances(self) -> Array:
        if not self.distance or not self.positions.size:
            return EMPTY_MATRIX
        validate_neuron_count(neuron_count := math.prod(self.dimensions))
        compute = _compute_distances if neuron_count <= 1024 else _compute_distances.__wrapped__
        return compute(self.distance, self.positions.tobytes(), neuron_count)


@lru_cache(4)  # a study builds the same map many times
def _compute_distances(function: str, positions: bytes, neuron_count: int) -> Array:
    return make_read_only(DISTANCES[function](np.frombuffer(positions).reshape(-1, neuron_count)))
