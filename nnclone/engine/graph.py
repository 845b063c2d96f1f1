"""A network and its data as the plain arrays that the kernels read.

The passes process a block of samples, one in each column. Each signal has a row of the block::

    row 0        ones
    rows 1..R    the inputs
    then         for each layer, a row of ones and a row for each neuron

A layer sums its *links*. A link multiplies a range of rows by a matrix that is stored column-major
in the weight vector. A bias is a link from a row of ones, and merges with a link from the next
rows.
"""

import math
from ctypes import addressof, c_char
from typing import NamedTuple

import numpy as np

from ..jit.decorators import passed_by_reference
from ..jit.lapack import MIN_GEMM_SIZE
from ..jit.registry import defer_registration
from ..jit.simd import LANES

TRAINING, VALIDATION, TEST = range(3)
# A block fits the cache; an odd number of vectors per row spreads the rows over the cache sets.
BLOCK_WIDTH = 15 * LANES


def create_record_type(integer_fields: str, float_fields: str = "") -> np.dtype:
    """Return a record dtype with the space-separated `integer_fields` and `float_fields`."""
    fields = [(name, "i8") for name in integer_fields.split()] + [
        (name, "f8") for name in float_fields.split()
    ]
    return np.dtype((np.record, fields))


LAYER = create_record_type("first count transfer normalization link_start link_stop")
LINK = create_record_type("first count offset")  # the source rows; the matrix offset in w
INPUT = create_record_type("row", "origin gain offset")  # (x[row] - origin)*gain + offset
OUTPUT = create_record_type("row", "gain offset")  # a[row]*gain + offset
# The subset's columns, its number of known targets, and the factor of its summed loss.
SUBSET = create_record_type("start stop count", "scale")


@passed_by_reference
class Graph(NamedTuple):
    layers: np.ndarray  # in topological order
    links: np.ndarray
    outputs: np.ndarray
    input_count: int
    row_count: int
    gemm_address: int = 0  # of BLAS's dgemm, for large matrix products; 0 disables it


@passed_by_reference
class Problem(NamedTuple):
    """A network graph, its samples and the definition of its performance.

    Over a subset of the samples, perf = scale * sum(error weight * loss) + decay * sum(w^2).
    """

    graph: Graph
    samples: np.ndarray  # rows: inputs, targets, error weights. Padding has error weight 0.
    subsets: np.ndarray  # training, validation and test, each padded to a multiple of LANES
    loss: int
    decay: float


@passed_by_reference
class BatchBuffers(NamedTuple):
    """The work arrays for one block of samples."""

    n: np.ndarray  # net inputs
    a: np.ndarray  # outputs
    s: np.ndarray  # sensitivities: the performance's derivatives for a, and then for n


def has_wide_link(layers: np.ndarray, links: np.ndarray) -> bool:
    """Return whether the matrix of any of `links` is large enough for BLAS."""
    source_counts = links["count"].tolist()
    return any(
        min(count, max(source_counts[link_start:link_stop], default=0)) >= MIN_GEMM_SIZE
        for _, count, _, _, link_start, link_stop in layers.tolist()
    )


def allocate_aligned(*shape: int) -> np.ndarray:
    """Return an uninitialized array of `shape` whose rows start on cache-line boundaries."""
    size = math.prod(shape)
    memory = np.empty(size + 7)
    start = -addressof(c_char.from_buffer(memory.data)) % 64 // 8
    return memory[start : start + size].reshape(shape)


defer_registration("lowering", "define_allocation", allocate_aligned)


def allocate_buffers(graph: Graph, width: int) -> BatchBuffers:
    return BatchBuffers(*allocate_aligned(3, graph.row_count, width))
