"""The Nguyen-Widrow layer initializer, which implements `initnw`."""

import numpy as np

from nnclone.core.arrays import Array

from .weight_functions import draw_symmetric_uniform


class NguyenWidrow:
    """The initializer of Nguyen and Widrow (1990) for a layer of `S` neurons.

    It draws weights and biases that distribute the neurons' active regions, `low` to `high`, over
    the input `ranges`. A constant input gets weight 0.
    """

    def __init__(self, S: int, ranges: list[tuple[float, float]], low: float, high: float) -> None:
        self.shape = S, len(ranges)
        self.varying_indices = [j for j, bounds in enumerate(ranges) if bounds[0] < bounds[1]]
        self.center, self.half_width = (low + high) / 2, (high - low) / 2
        self.spacing = np.arange(1 - S, S, 2) / max(S - 1, 1)
        self.input_scaling = None  # the gain and offset that map the inputs to [-1, 1]
        if any(ranges[j] != (-1, 1) for j in self.varying_indices):
            minimum, maximum = np.array([ranges[j] for j in self.varying_indices]).T
            gain = 2 / (maximum - minimum)
            self.input_scaling = gain, 1 - maximum * gain

    def draw_weights(self) -> tuple[Array, Array]:
        S, R = self.shape[0], len(self.varying_indices)
        if not R or not S:
            return np.zeros(self.shape), self.center + self.half_width * self.spacing
        weight_norm = 0.7 * self.half_width * S ** (1 / R)
        W = draw_symmetric_uniform(S, R)
        W *= weight_norm / np.sqrt(np.add.reduce(W * W, axis=1, keepdims=True))
        b = self.center + np.copysign(weight_norm, W[:, 0]) * self.spacing
        if self.input_scaling:
            gain, offset = self.input_scaling
            b += W @ offset
            W *= gain
        if W.shape == self.shape:
            return W, b
        all_weights = np.zeros(self.shape)
        all_weights[:, self.varying_indices] = W
        return all_weights, b
