"""The Jacobian in factored form: for each layer, its sensitivities and its source rows."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from nnclone.core.arrays import Array

from ..graph import TRAINING, Problem, allocate_buffers
from .gauss_newton import allocate_sensitivity_buffer, compute_output_sensitivities


class LayerFactors(NamedTuple):
    sensitivities: Array  # outputs x neurons x samples
    net_inputs: Array
    links: list[tuple[int, int, int]]  # the fields of each LINK
    sources: list[Array]  # the source rows of each link


def find_weighted_columns(problem: Problem) -> np.ndarray:
    """Return the indices in the training set of the samples with a nonzero error weight."""
    start, stop, *_ = problem.subsets.item(TRAINING)
    is_variable = problem.graph.outputs["row"] > 0  # a constant output has no derivatives
    weights = problem.samples[-len(is_variable) :, start:stop]
    return weights[is_variable].any(axis=0).nonzero()[0]


class JacobianFactorizer:
    """A calculator of the Jacobian factors of `problem`, which caches the weight-independent data.

    It omits the samples whose error weights are all 0.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, graph = problem, problem.graph
        self._start, stop, _, scale = problem.subsets.item(TRAINING)
        self._width, self._root_scale = stop - self._start, math.sqrt(scale)
        self._columns = find_weighted_columns(problem)
        self._is_prefix = np.array_equal(self._columns, np.arange(len(self._columns)))

        packed = self._select_columns(problem.samples[graph.input_count :, self._start :])
        self._targets = packed[: len(graph.outputs)]
        self._root_weights = np.sqrt(packed[len(graph.outputs) :] * scale)
        self._output_rows = graph.outputs["row"]
        self._output_gains = graph.outputs["gain"][:, None]
        self._output_offsets = graph.outputs["offset"][:, None]
        links = graph.links.tolist()  # record fields are slow to read one by one
        self._layers = [
            (first, count, links[link_start:link_stop])
            for first, count, *_, link_start, link_stop in graph.layers.tolist()
        ]
        self._input_grams: dict[tuple[int, int], Array] = {}

    def compute_factors(self, w: Array) -> tuple[list[LayerFactors], Array]:
        """Return each layer's factors and the errors at `w`, scaled as in the performance."""
        graph, width = self.problem.graph, self._width
        buffers = allocate_buffers(graph, width)
        s = allocate_sensitivity_buffer(graph, width)
        compute_output_sensitivities.call_unchecked(self.problem, buffers, w, self._start, width, s)
        s = self._select_columns(s.reshape(len(graph.outputs), -1, width))
        s *= self._root_scale
        n, a = self._select_columns(buffers.n), self._select_columns(buffers.a)
        y = a[self._output_rows] * self._output_gains + self._output_offsets
        layers = [
            LayerFactors(
                s[:, first - graph.input_count - 1 :][:, :count],
                n[first : first + count],
                links,
                [a[row : row + size] for row, size, _ in links],
            )
            for first, count, links in self._layers
        ]
        return layers, (y - self._targets) * self._root_weights

    def compute_source_gram(self, layer: LayerFactors) -> Array:
        """Return A'A for the source rows A of `layer`. The result must not be modified."""
        grams = []
        for (row, size, _), a in zip(layer.links, layer.sources, strict=True):
            if (gram := self._input_grams.get((row, size))) is None:
                gram = a.T @ a
                if row + size <= self.problem.graph.input_count + 1:  # independent of the weights
                    self._input_grams[row, size] = gram
            grams.append(gram)
        return reduce(np.add, grams)

    def _select_columns(self, rows: Array) -> Array:
        if self._is_prefix:
            return rows[..., : len(self._columns)]
        return rows.take(self._columns, axis=-1)
