"""The damped Gauss-Newton step by block elimination, for a last layer with most of the weights.

Each neuron of that layer affects one output, so its part of J'J is block diagonal. Eliminating
these blocks leaves the Schur complement, a system in the hidden weights alone.
"""

import numpy as np

from nnclone.core.arrays import Array

from ..graph import Graph
from ..linalg.cholesky import solve_shifted
from ..transfer import TRANSFER
from .jacobian_factors import JacobianFactorizer, LayerFactors


def count_separable_weights(graph: Graph) -> int:
    """Return the last layer's weight count if its neurons are independent outputs, or else 0."""
    first, neuron_count, _, normalization, link_start, link_stop = graph.layers.item(-1)
    is_separable = (
        len(graph.layers) > 1
        and neuron_count > 1
        and normalization == TRANSFER["purelin"].normalization
        and np.count_nonzero(graph.outputs["row"] >= first) == neuron_count
    )
    return (
        neuron_count * int(graph.links["count"][link_start:link_stop].sum()) if is_separable else 0
    )


def _list_weight_indices(layer: LayerFactors) -> np.ndarray:
    """Return the weight vector indices of `layer`, as a matrix of source rows by neurons."""
    neuron_count = len(layer.net_inputs)
    spans = [offset + np.arange(size * neuron_count) for _, size, offset in layer.links]
    return np.concatenate(spans).reshape(-1, neuron_count)


class SchurSystem:
    """The nonzero blocks of J'J at one weight vector."""

    def __init__(self, factorizer: JacobianFactorizer, w: Array) -> None:
        problem = factorizer.problem
        (*hidden, last), errors = factorizer.compute_factors(w)
        *hidden_sources, last_sources = (np.concatenate(layer.sources) for layer in (*hidden, last))
        self.decay = problem.decay
        self.hidden_indices = np.concatenate([_list_weight_indices(x).ravel() for x in hidden])
        self.hidden_block = np.zeros((len(self.hidden_indices),) * 2)
        # Each output neuron's weight indices, diagonal block, and coupling to the hidden weights.
        self.output_blocks: list[tuple[np.ndarray, Array, Array]] = []
        last_indices = _list_weight_indices(last)
        neurons = problem.graph.outputs["row"] - problem.graph.layers["first"][-1]
        for k, neuron in enumerate(neurons.tolist()):
            hidden_rows = np.concatenate(
                [
                    (a[:, None] * layer.sensitivities[k]).reshape(
                        len(a) * len(layer.net_inputs), errors.shape[1]
                    )
                    for layer, a in zip(hidden, hidden_sources, strict=True)
                ]
            )
            self.hidden_block += hidden_rows @ hidden_rows.T
            if neuron >= 0:
                rows = last_sources * last.sensitivities[k, neuron]
                self.output_blocks.append(
                    (last_indices[:, neuron], rows @ rows.T, rows @ hidden_rows.T)
                )

    def solve(self, shift: float, b: Array) -> Array:
        """Return the x that solves (H + shift I) x = b, or NaN if that system is singular."""
        from scipy.linalg.lapack import dpotrf, dtrtri

        shift += self.decay
        complement, hidden_x, eliminated = self.hidden_block.copy(), b[self.hidden_indices], []
        for indices, block, coupling in self.output_blocks:
            factor, info = dpotrf(block + shift * np.eye(len(block)), lower=True)
            if info:
                return np.full(len(b), np.nan)
            inverse = dtrtri(factor, lower=True)[0]
            c, z = inverse @ coupling, inverse @ b[indices]
            complement -= c.T @ c
            hidden_x -= z @ c
            eliminated.append((indices, inverse, c, z))
        solve_shifted(complement, shift, hidden_x)
        x = np.empty(len(b))
        x[self.hidden_indices] = hidden_x
        for indices, inverse, c, z in eliminated:
            x[indices] = (z - c @ hidden_x) @ inverse
        return x
