"""The `Run` for a user-defined performance function.

The function gives its derivative d_y for each output. A weighted sum of squared errors, with
surrogate targets and weights, has the same d_y, so the `Run` for the network's architecture
backpropagates that instead.
"""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.graph import TRAINING
from nnclone.network.functions.performance import PERFORMANCE_FUNCTIONS
from nnclone.network.functions.user_performance import PerformanceInputs

from ..driver import Driver
from ..setup import TrainingSetup
from .base import Run
from .numpy_run import NumpyRun

MIN_RELATIVE_ERROR = 1e-4  # of the mean error; bounds the weights of the Gauss-Newton matrix


class UserPerformanceRun(Run):
    def __init__(self, setup: TrainingSetup, driver: Driver, network_run: Run) -> None:
        super().__init__(setup, driver)
        self._network_run, self._numpy_run = network_run, NumpyRun(setup, driver)
        self._function = PERFORMANCE_FUNCTIONS[setup.performFcn]
        problem = setup.problem
        self._columns = [
            slice(start, start + len(columns))
            for start, (_, columns) in zip(
                problem.subsets["start"], setup.get_subsets(), strict=True
            )
        ]
        self._target_rows = problem.samples[problem.graph.input_count :]
        self._targets, self._error_weights = np.split(self._target_rows.copy(), 2)

    def score(self, subset: int, w: Array) -> float:
        if not self._has_samples(subset):
            return np.nan
        return np.float64(self._function.evaluate(self._compute_inputs(subset, w)))

    def gradient(self, w: Array) -> tuple[float, Array]:
        inputs = self._compute_inputs(TRAINING, w)
        d_y, d_w = self._function.differentiate(inputs)
        offset = np.copysign(np.maximum(abs(inputs.y), 1), d_y)  # large enough to survive rounding
        self._set_surrogate(inputs.y - offset, d_y / (2 * offset))
        g = self._network_run.gradient(w)[1] + self._select_trainable(d_w)
        return np.float64(self._function.evaluate(inputs)), g

    def curvature(self, w: Array) -> Any:
        """Return the iteratively reweighted least squares matrix at `w`.

        For a squared-error loss, it equals the result of `Run.curvature`.
        """
        inputs = self._compute_inputs(TRAINING, w)
        d_y, d_w = self._function.differentiate(inputs)
        errors = np.where(inputs.error_weights > 0, abs(inputs.y - inputs.t), 0.0)
        errors = np.maximum(errors, MIN_RELATIVE_ERROR * errors.mean() or 1.0)
        self._set_surrogate(inputs.t, abs(d_y) / (2 * errors))
        decay = abs(d_w).sum() / (2 * abs(inputs.w).sum() or 1.0)
        return self._network_run.curvature(w) + decay * np.eye(len(w))

    def _compute_inputs(self, subset: int, w: Array) -> PerformanceInputs:
        setup, columns, all_weights = self.setup, self._columns[subset], self.whole(w)
        self._network_run.update_taps(w)
        t = self._targets[:, columns]
        y = self._numpy_run.compute_outputs(subset, w)[:, : t.shape[1]]
        target_count = int(setup.problem.subsets["count"][subset])
        error_weights = self._error_weights[:, columns]
        return PerformanceInputs(
            setup.net, setup.performParam, all_weights, t, y, error_weights, target_count
        )

    def _set_surrogate(self, targets: Array, error_weights: Array) -> None:
        self._target_rows[:, self._columns[TRAINING]] = np.vstack([targets, error_weights])
        self._network_run.reload_targets()
