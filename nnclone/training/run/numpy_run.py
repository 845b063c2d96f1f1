"""The `Run` for networks with distance or product layers, or user-defined transfer functions.

It backpropagates in plain NumPy through the layers of `simulation.numpy_forward`. A variable `d_x`
is the derivative with respect to x.
"""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.graph import TRAINING
from nnclone.engine.losses import LOSSES
from nnclone.network.functions.transfer import backpropagate_transfer
from nnclone.network.simulation.numpy_forward import (
    MAX_BLOCK_ELEMENTS,
    LayerActivations,
    compute_activations,
)
from nnclone.network.simulation.plan import get_plan
from nnclone.network.simulation.signals import split_rows

from .base import Run

Activations = dict[int, LayerActivations]


class NumpyRun(Run):
    def score(self, subset: int, w: Array) -> float:
        if not self._is_nonempty[subset]:
            return np.nan
        all_weights, formula = self.whole(w), list(LOSSES.values())[self.setup.problem.loss].formula
        blocks = self._iterate_blocks(subset, all_weights)
        loss = sum((weights * formula(y, t)).sum() for _, y, t, weights in blocks)
        return np.float64(loss + self.setup.problem.decay * (all_weights @ all_weights))

    def gradient(self, w: Array) -> tuple[float, Array]:
        all_weights = self.whole(w)
        loss = list(LOSSES.values())[self.setup.problem.loss]
        g = 2 * self.setup.problem.decay * all_weights
        perf = self.setup.problem.decay * (all_weights @ all_weights)
        for layers, y, t, weights in self._iterate_blocks(TRAINING, all_weights):
            perf += (weights * loss.formula(y, t)).sum()
            d_y = weights * loss.derivative(y, t)
            g += self._backpropagate(all_weights, layers, d_y, sums_samples=True)[:, 0]
        return np.float64(perf), self._select_trainable(g)

    def curvature(self, w: Array) -> Array:
        h = np.diag(np.full(len(self.setup.net.weights), float(self.setup.problem.decay)))
        for block in self._iterate_jacobian_blocks(w):
            for rows in block:
                h += rows @ rows.T
        return self._select_trainable(h)

    def compute_outputs(self, subset: int, w: Array) -> Array:
        """Return the outputs for the columns of `subset`, including its padding."""
        return np.hstack([y for _, y, _, _ in self._iterate_blocks(subset, self.whole(w))])

    def compute_jacobian(self, w: Array) -> Array:
        """Return the Jacobian of the training outputs, times the square roots of the error weights.

        There is a row for each weight, and a column for each output of each sample.
        """
        blocks = [np.stack(list(block), axis=2) for block in self._iterate_jacobian_blocks(w)]
        jacobian = np.hstack(blocks)[:, : len(self.setup.get_columns(TRAINING))]
        return jacobian.reshape(len(jacobian), -1)

    def _iterate_jacobian_blocks(self, w: Array) -> Iterator[Iterator[Array]]:
        """Yield, for each block of samples, the weighted derivatives of each output."""
        all_weights = self.whole(w)
        for layers, y, _, weights in self._iterate_blocks(TRAINING, all_weights):
            seeds = map(np.sqrt(weights).__mul__, np.eye(len(y))[:, :, None])
            yield map(partial(self._backpropagate, all_weights, layers), seeds)

    def _iterate_blocks(
        self, subset: int, w: Array
    ) -> Iterator[tuple[Activations, Array, Array, Array]]:
        """Yield the activations, outputs, targets and scaled error weights of each block."""
        net, problem = self.setup.net, self.setup.problem
        graph, wiring = problem.graph, net.plan.wiring
        start, stop, _, scale = problem.subsets[subset].item()
        width = MAX_BLOCK_ELEMENTS // len(w) + 1
        for first in range(start, stop, width):
            samples = problem.samples[:, first : min(first + width, stop)]
            x = samples[: graph.input_count]
            (t, weights) = np.split(samples[graph.input_count :], 2)
            layers = compute_activations(
                net, w, split_rows(x, [tap.size for tap in wiring.taps]), x.shape[1]
            )
            a = np.zeros((graph.row_count, x.shape[1]))
            for i, layer in layers.items():
                a[wiring.first_rows[i] :][: len(layer.a)] = layer.a
            outputs = graph.outputs[:, None]
            yield (
                layers,
                a[graph.outputs["row"]] * outputs["gain"] + outputs["offset"],
                t,
                weights * scale,
            )

    def _backpropagate(
        self, w: Array, layers: Activations, d_y: Array, sums_samples: bool = False
    ) -> Array:
        """Return the weight derivatives from `d_y`: a column for each sample, or their sum."""
        net, graph, count = self.setup.net, self.setup.problem.graph, d_y.shape[1]
        d_rows = np.zeros((graph.row_count, count))
        d_w = np.empty((len(w), 1 if sums_samples else count))
        d_rows[graph.outputs["row"]] = d_y * graph.outputs["gain"][:, None]
        first_rows = get_plan(net).wiring.first_rows
        d_a = {i: d_rows[first_rows[i] :][: len(layer.a)] for i, layer in layers.items()}
        for i, (inputs, terms, n, a) in reversed(layers.items()):
            d_n = backpropagate_transfer(net.layers[i].transferFcn, d_a[i], n, a)
            for key, z in terms.items():
                d_z, weight_slice = d_n, net.weight_slices[key]
                if net.layers[i].netInputFcn == "netprod":
                    d_z = reduce(np.multiply, (terms[k] for k in terms if k != key), d_n)
                if key[0] == "b":
                    d_w[weight_slice.span] = d_z.sum(axis=1, keepdims=True) if sums_samples else d_z
                    continue
                weight = net.components[key]
                d_elements, d_p = _backpropagate_weight_function(
                    weight.weightFcn, weight_slice.get_matrix(w), inputs[key], z, d_z, sums_samples
                )
                d_w[weight_slice.span] = d_elements.reshape(-1, d_w.shape[1])
                if key[0] == "LW" and 0 in (delays := weight.delays.tolist()):
                    d_a[key[2]] += np.split(d_p, len(delays))[delays.index(0)]
        return d_w


def _backpropagate_weight_function(
    function: str, W: Array, p: Array, z: Array, d_z: Array, sums_samples: bool
) -> tuple[Array, Array]:
    """Backpropagate `d_z` through ``z = function(W, p)``; return the derivatives for `W` and `p`.

    The derivatives for `W` are indexed by column, row and sample.
    """
    if function in ("dotprod", "normprod"):
        d_sum: Array | float = 0.0
        if function == "normprod":
            d_z = d_z / p.sum(axis=0)
            d_sum = (z * d_z).sum(axis=0)
        return p @ d_z.T if sums_samples else p[:, None] * d_z, W.T @ d_z - d_sum
    # A distance is not differentiable at 0, where its derivative is taken as 0.
    d_elements = (W.T[:, :, None] - p[:, None]) * np.divide(d_z, z, np.zeros(z.shape), where=z != 0)
    return d_elements.sum(axis=2) if sums_samples else d_elements, -d_elements.sum(axis=1)
