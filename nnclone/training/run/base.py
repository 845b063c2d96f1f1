"""The Python implementation of `RunProtocol`.

An optimizer is one loop over a flat weight vector. For small and medium problems the whole loop is
compiled against `engine.compiled_run.CompiledRun`. Otherwise the same source runs as Python against
`Run`, which divides each pass among all the cores.
"""

from functools import cached_property
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.batch.dual import DualSystem
from nnclone.engine.batch.gauss_newton import (
    allocate_pair_buffers,
    assemble_curvature,
    compute_tile_products,
    get_tiling,
)
from nnclone.engine.batch.jacobian_factors import JacobianFactorizer, find_weighted_columns
from nnclone.engine.batch.passes import evaluate_chunk
from nnclone.engine.batch.schur import SchurSystem, count_separable_weights
from nnclone.engine.compiled_run import finish_epoch
from nnclone.engine.graph import BLOCK_WIDTH, TRAINING, BatchBuffers, allocate_buffers
from nnclone.engine.linalg.cholesky import count_effective_parameters, solve_shifted
from nnclone.engine.parallel.thread_pool import get_chunk_count, map_chunks, run_interruptibly
from nnclone.engine.stopping import record_epoch
from nnclone.network.model.network import Network
from nnclone.network.simulation.plan import cache_by_plan, get_plan

from ..driver import Driver
from ..setup import TrainingSetup
from ..stop_reasons import STOP_MESSAGES

NO_GRADIENT = np.empty(0)
MIN_DUAL_WEIGHT_COUNT = 200  # below it, the compiled loop on J'J is faster than Python on JJ'
MIN_SEPARABLE_WEIGHT_COUNT = 1000  # below it, factorizing all of J'J is fast
MAX_SCHUR_ELEMENTS = 2**24  # samples times weights, which bounds one output's Jacobian


def estimate_forward_work(setup: TrainingSetup, subset: int = TRAINING) -> int:
    """Return the multiply-add count of a forward pass over `subset`.

    Each evaluation of a transfer function counts as 20 multiply-adds.
    """
    graph, (start, stop, *_) = setup.problem.graph, setup.problem.subsets.item(subset)
    return (stop - start) * (len(setup.net.weights) + 20 * (graph.row_count - graph.input_count))


def get_training_column_count(setup: TrainingSetup) -> int:
    return int(setup.problem.subsets.item(TRAINING)[1])


def get_trainable_indices(setup: TrainingSetup) -> np.ndarray | None:
    """Return the indices of the trainable weights, or None if all weights are trainable."""
    return _find_trainable_indices(setup.net)


@cache_by_plan
def _find_trainable_indices(net: Network) -> np.ndarray | None:
    if all(net.components[key].learn for key in net.weight_slices):
        return None
    trainable = np.zeros(len(net.weights), bool)
    for key, weight_slice in net.weight_slices.items():
        trainable[weight_slice.span] = net.components[key].learn
    return np.flatnonzero(trainable)


def is_static_dense(setup: TrainingSetup) -> bool:
    """Return whether the layers are all dot products, and no tap depends on the weights.

    With one time step, a layer delay reads only the initial states, which are constants.
    """
    plan = get_plan(setup.net)
    return plan.graph is not None and (
        not plan.recurrent or all(dataset.x.step_count == 1 for dataset in setup.get_datasets())
    )


def count_weighted_errors(setup: TrainingSetup) -> int:
    """Return the size of JJ', which omits the samples whose error weights are all 0."""
    return len(find_weighted_columns(setup.problem)) * len(setup.problem.graph.outputs)


def prefers_dual(setup: TrainingSetup) -> bool:
    """Return whether the Gauss-Newton step is faster from JJ' than from J'J."""
    weight_count = len(setup.net.weights)
    is_underdetermined = (
        weight_count >= MIN_DUAL_WEIGHT_COUNT
        and 0 < count_weighted_errors(setup) < 0.7 * weight_count
    )
    return is_underdetermined and _supports_jacobian_factors(setup)


def prefers_schur(setup: TrainingSetup) -> bool:
    """Return whether trainlm's step is faster by eliminating the last layer's weights."""
    weight_count = len(setup.net.weights)
    return (
        setup.net.trainFcn == "trainlm"  # `Run.determined` needs the whole matrix
        and count_separable_weights(setup.problem.graph)
        >= max(MIN_SEPARABLE_WEIGHT_COUNT, 0.75 * weight_count)
        and get_training_column_count(setup) * weight_count <= MAX_SCHUR_ELEMENTS
        and _supports_jacobian_factors(setup)
    )


def _supports_jacobian_factors(setup: TrainingSetup) -> bool:
    return (
        get_trainable_indices(setup) is None
        and is_static_dense(setup)
        and not setup.has_user_performance()
    )


class Run:
    """The first argument of a training function, through which it evaluates the network.

    In every method, `w` is a vector of the n weights and biases that learn, in getwb order.
    """

    def __init__(self, setup: TrainingSetup, driver: Driver) -> None:
        self.setup, self.training_state, self.report_progress = (
            setup,
            driver.log,
            driver.report_progress,
        )
        self._trainable = get_trainable_indices(setup)
        self._buffers: dict[int, BatchBuffers] = {}
        self._pair_buffers: dict[int, Any] = {}
        self._is_nonempty = [True] + [
            bool(explicit_dataset or len(setup.indices[k]))
            for k, explicit_dataset in enumerate(setup.explicit_datasets, 1)
        ]

    def performance(self, w: Array) -> float:
        """Return the performance on the training set.

        Parameters
        ----------
        w : array_like, shape (n,)
            The weights.

        Returns
        -------
        float
            The value of ``net.performFcn`` at `w`.
        """
        return self.score(TRAINING, w)

    def gradient(self, w: Array) -> tuple[float, Array]:
        """Return the performance on the training set, and its gradient.

        Parameters
        ----------
        w : array_like, shape (n,)
            The weights.

        Returns
        -------
        perf : float
            The value of ``net.performFcn`` at `w`.
        g : ndarray, shape (n,)
            Its gradient with respect to `w`.
        """
        all_weights = self.whole(w)
        chunk_count = get_chunk_count(2 * self._forward_work[TRAINING])

        def run_chunk(chunk: int, worker_index: int) -> tuple[float, Array]:
            g = np.empty(len(all_weights))
            return self._evaluate(TRAINING, chunk, chunk_count, worker_index, all_weights, g), g

        partials = map_chunks(run_chunk, chunk_count)
        perf, g = next(partials)
        for partial_perf, partial_g in partials:
            perf += partial_perf
            g += partial_g
        return np.float64(perf), self._select_trainable(g)

    def continues(self, w: Array, perf: float, g: Any = NO_GRADIENT, *states: float) -> bool:
        """Record one epoch, score the validation and test sets, and test the stop conditions.

        Parameters
        ----------
        w : array_like, shape (n,)
            The weights after the epoch.
        perf : float
            The training performance at `w`.
        g : array_like, shape (n,), optional
            The gradient, whose norm is compared with min_grad. The default has norm 0.
        *states : float
            Up to three values that a built-in function records, such as mu.

        Returns
        -------
        bool
            Whether to run another epoch.
        """
        x, y, z = (*map(float, states), 0.0, 0.0, 0.0)[:3]
        return finish_epoch(
            self,
            _validate_vector(w, len(self.training_state.last)),
            float(perf),
            _validate_vector(g, None),
            (x, y, z),
        )

    def record(self, w: Array, perf: float, vperf: float, tperf: float) -> None:
        """Record one epoch like `continues`, given the performances on all three subsets."""
        w = _validate_vector(w, len(self.training_state.last))
        perfs = (float(perf), float(vperf), float(tperf))
        if record_epoch(self.training_state, w, NO_GRADIENT, perfs, (0.0, 0.0, 0.0)):
            self.report_progress()

    def stop(self, reason: int) -> None:
        """Make the next `continues` return False. `reason` is a code from `engine.stopping`."""
        if reason not in STOP_MESSAGES:
            raise ValueError(
                f"reason is {reason!r:.40}; expected a stop code from nnclone.engine.stopping."
            )
        self.training_state.status[0].requested_stop = reason

    def errors(self) -> tuple[int, float]:
        """Return the number of known training targets, and the factor of their summed loss."""
        return self.setup.problem.subsets.item(TRAINING)[2:]

    def curvature(self, w: Array) -> Any:
        """Return H = J'J/N at `w`, half the Gauss-Newton Hessian.

        The result is an n x n array, or a `DualSystem` or `SchurSystem` if `step` is then faster.
        """
        problem, all_weights = self.setup.problem, self.whole(w)
        if self._prefers_dual:
            work = get_training_column_count(self.setup) ** 2 * len(all_weights)
            return run_interruptibly(work, lambda: DualSystem(self._factorizer, all_weights))
        if prefers_schur(self.setup):
            work = get_training_column_count(self.setup) * len(all_weights) ** 2
            return run_interruptibly(work, lambda: SchurSystem(self._factorizer, all_weights))
        tiling = get_tiling(problem.graph)
        chunk_count = get_chunk_count(get_training_column_count(self.setup) * tiling.size)

        def run_chunk(chunk: int, worker_index: int) -> Array:
            buffers = self._get_buffers(worker_index)
            if worker_index not in self._pair_buffers:
                self._pair_buffers[worker_index] = allocate_pair_buffers(
                    problem.graph, tiling, buffers.a.shape[1]
                )
            partial = np.empty(tiling.size)
            compute_tile_products(
                problem,
                buffers,
                tiling,
                self._pair_buffers[worker_index],
                chunk,
                chunk_count,
                all_weights,
                partial,
            )
            return partial

        partials = map_chunks(run_chunk, chunk_count)
        products = next(partials)
        for partial in partials:
            products += partial
        h = np.empty((len(all_weights), len(all_weights)))
        assemble_curvature(problem, tiling, products, h)
        return self._select_trainable(h)

    def step(self, h: Any, w: Array, g: Array, damping: float, decay: float) -> Array:
        """Return the dw that solves (H + (damping + decay) I) dw = -(g/2 + decay w).

        `h` is the result of `curvature`. If the system is singular, dw is NaN.
        """
        damping, decay, size = float(damping), float(decay), len(self.training_state.last)
        if isinstance(h, DualSystem):
            return run_interruptibly(len(h.gram) ** 3, lambda: h.solve_step(damping, decay))
        if isinstance(h, SchurSystem):
            return run_interruptibly(size**3, lambda: h.solve(damping + decay, -g / 2 - decay * w))
        h, w, g = _validate_curvature(h, size), _validate_vector(w, size), _validate_vector(g, size)
        step = -0.5 * g - decay * w
        run_interruptibly(size**3, lambda: solve_shifted(h, damping + decay, step))
        return step

    def determined(self, h: Any, shift: float) -> float:
        """Return the sum of l/(l + shift) over the eigenvalues l of the curvature `h`."""
        matrix = (
            h.gram
            if isinstance(h, DualSystem)
            else _validate_curvature(h, len(self.training_state.last))
        )
        return run_interruptibly(
            len(matrix) ** 3, lambda: count_effective_parameters(matrix, float(shift))
        )

    def score(self, subset: int, w: Array) -> float:
        """Return the performance on `subset` (0 training, 1 validation, 2 test), NaN if empty."""
        if not self._has_samples(subset):
            return np.nan
        all_weights, chunk_count = self.whole(w), get_chunk_count(self._forward_work[subset])

        def run_chunk(chunk: int, worker_index: int) -> float:
            return self._evaluate(
                subset, chunk, chunk_count, worker_index, all_weights, NO_GRADIENT
            )

        return np.float64(sum(map_chunks(run_chunk, chunk_count)))

    def whole(self, w: Array) -> Array:
        """Return the network's full weight vector: `w` merged with the frozen weights."""
        w = _validate_vector(w, len(self.training_state.last))
        if self._trainable is None:
            return w
        all_weights = self.setup.net.weights.copy()
        all_weights[self._trainable] = w
        return all_weights

    def update_taps(self, w: Array) -> None:
        """Write the layer states at `w` into the problem; do nothing without layer delays."""

    def reload_targets(self) -> None:
        """Discard the cached values derived from the problem's targets and error weights."""

    def _has_samples(self, subset: int) -> bool:
        if type(subset) is not int or not 0 <= subset <= 2:
            raise ValueError(
                f"subset is {subset!r:.40}; expected 0 (training), 1 (validation) or 2 (test)."
            )
        return self._is_nonempty[subset]

    def _select_trainable(self, derivatives: Array) -> Array:
        """Return the gradient or curvature `derivatives` without the entries of frozen weights."""
        if self._trainable is None:
            return derivatives
        return np.ascontiguousarray(derivatives[np.ix_(*[self._trainable] * derivatives.ndim)])

    def _evaluate(
        self, subset: int, chunk: int, chunk_count: int, worker_index: int, w: Array, g: Array
    ) -> float:
        arguments = (
            self.setup.problem,
            self._get_buffers(worker_index),
            subset,
            chunk,
            chunk_count,
            w,
            g,
        )
        return evaluate_chunk.call_unchecked(*arguments)

    @cached_property
    def _factorizer(self) -> JacobianFactorizer:
        return JacobianFactorizer(self.setup.problem)

    @cached_property
    def _prefers_dual(self) -> bool:
        return prefers_dual(self.setup)

    @cached_property
    def _forward_work(self) -> list[int]:
        return [estimate_forward_work(self.setup, subset) for subset in range(3)]

    def _get_buffers(self, worker_index: int) -> BatchBuffers:
        if worker_index not in self._buffers:
            self._buffers[worker_index] = allocate_run_buffers(self.setup)
        return self._buffers[worker_index]


def allocate_run_buffers(setup: TrainingSetup) -> BatchBuffers:
    return allocate_buffers(setup.problem.graph, min(get_training_column_count(setup), BLOCK_WIDTH))


def _validate_curvature(h: Any, size: int) -> Array:
    matrix = np.require(h, float, ["C", "W"])
    if matrix.shape != (size, size):
        raise ValueError(f"h has shape {matrix.shape}; expected {(size, size)}, as from curvature.")
    return matrix


def _validate_vector(values: Any, size: int | None) -> Array:
    """Return `values` as a contiguous float vector of `size`, since the kernels check no index."""
    vector = np.ascontiguousarray(values, float)
    if vector.ndim != 1 or size not in (None, len(vector)):
        raise ValueError(
            f"The training function passed shape {vector.shape}; expected a vector like w."
        )
    return vector if vector.flags.writeable else vector.copy()
