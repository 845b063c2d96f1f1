"""``train``: the setup and finalization that all training functions share."""

import warnings
from contextlib import nullcontext
from typing import Any

import numpy as np

from ..core.nargout import select_results
from ..core.releases import get_current_release
from ..engine import stopping
from ..network.functions.initialization import require_network
from ..network.model.network import Network
from ..network.simulation.sim import sim
from .algorithm import Algorithm, get_algorithm
from .driver import Driver
from .inactive_weights import has_inactive_weights, remove_inactive_weights
from .progress import create_reporter, report_stop, warn_unused_fields
from .record import build_record
from .run.base import Run, get_trainable_indices, is_static_dense
from .run.blas import configure_blas
from .run.compiled import estimate_compiled_work, run_compiled
from .run.numpy_run import NumpyRun
from .run.recurrent import BackpropThroughTimeRun, ElmanRun, RecurrentLeastSquaresRun
from .run.user_performance import UserPerformanceRun
from .setup import Dataset, TrainingSetup
from .view.reporter import ViewReporter

_interrupted_results: list[Any] = []


def train(
    net: Network,
    P: Any,
    T: Any = None,
    Pi: Any = None,
    Ai: Any = None,
    VV: Any = None,
    TV: Any = None,
    *,
    EW: Any = None,
    nargout: int | None = None,
) -> Any:
    """Return a trained copy of the network: ``net = train(net, p, t)`` or ``net, tr = train(...)``.

    ``net.trainFcn`` names the algorithm and ``net.trainParam`` holds its parameters, which
    ``help(trainlm)`` and so on list. After Ctrl-C, `interrupted` returns the network.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    P : array_like, shape (R, Q), or cell
        The inputs, a column for each sample. A cell is a sequence in time.
    T : array_like, shape (S, Q), or cell, optional
        The targets. NaN targets are excluded. Unsupervised networks need none.
    Pi, Ai : cell, optional
        The input and layer delay states, oldest first. The default is zeros.
    VV, TV : Struct or dict, optional
        The validation and test sets, each with the fields P and T. By default ``net.divideFcn``
        divides the samples.
    EW : array_like or cell, optional
        Error weights: 1 x Q by sample, S x 1 by output, or S x Q. As in current MATLAB, they may
        also be the sixth argument, instead of VV.
    nargout : int, optional
        The number of results to return.

    Returns
    -------
    net : Network
        The trained copy, and the only result by default. It also unpacks as ``net, tr``.
    tr : Struct
        The training record, which is also ``net.tr``.
    Y, E : ndarray or cell
        The outputs and errors of the trained network.
    Pf, Af : ndarray or cell
        The final input and layer delay states.
    """
    algorithm = get_algorithm(require_network(net, "train").trainFcn)
    if EW is not None and VV is not None:
        raise TypeError("train takes error weights or a VV set, not both. Use net.divideFcn.")
    net = net.copy()
    setup = TrainingSetup(net, Dataset(net, P, T, Pi, Ai), VV if EW is None else EW, TV)
    warn_unused_fields(net)
    is_reducible = has_inactive_weights(setup, algorithm)
    with remove_inactive_weights(setup) if is_reducible else nullcontext():
        if algorithm.prepare:
            algorithm = algorithm.prepare(setup) or algorithm
        setup.warn_of_unreachable_targets()
        if algorithm.train_network:
            algorithm.train_network(setup)
        else:
            _run_algorithm(setup, algorithm)
    if nargout is None:
        return net
    values = [net, net.tr]
    if nargout > 2:
        Y, Pf, Af, E = sim(net, P, Pi, Ai, T, nargout=4)
        values += [Y, E, Pf, Af]
    return select_results(values, nargout)


def store_interrupted(partial_result: Any) -> None:
    _interrupted_results[:] = [partial_result]


def interrupted() -> Any:
    """Return the partial result of the last call that Ctrl-C interrupted.

    Returns
    -------
    Network or comparison
        The network of `train`, with its record, or the finished runs of `compare`.
    """
    if not _interrupted_results:
        raise LookupError("No training has been interrupted.")
    return _interrupted_results[0]


def _run_algorithm(setup: TrainingSetup, algorithm: Algorithm) -> None:
    net, trainable_indices = setup.net, get_trainable_indices(setup)
    w = net.weights.copy() if trainable_indices is None else net.weights[trainable_indices]
    if not len(w):
        raise ValueError("The network has no weights that learn. Set learn = True on some of them.")
    console = create_reporter(net, setup.performFcn, algorithm.states)
    reporter = ViewReporter(console, setup, algorithm.states)
    driver = Driver(setup, w, len(algorithm.states), reporter)
    arguments = [_get_algorithm_argument(setup, name) for name in algorithm.arguments]
    is_compilable = algorithm.kernel and trainable_indices is None
    work = estimate_compiled_work(setup, algorithm) if is_compilable else 0
    try:
        with configure_blas(setup, algorithm, is_compiled=work > 0):
            if work:
                run_compiled(setup, algorithm, driver, w, arguments, work)
            else:
                driver.start()
                with np.errstate(all="ignore"):
                    run = create_run(setup, driver, algorithm.curvature)
                    algorithm.function(run, w, *arguments)
    except KeyboardInterrupt as interrupt:
        driver.log.status["stop"] = stopping.INTERRUPTED
        _finish_training(setup, algorithm, driver, trainable_indices)
        store_interrupted(net)
        location = f"at epoch {net.tr.num_epochs}" if net.tr else "before its first epoch"
        hint = f"Training stopped {location}. nnclone.interrupted() returns the network so far."
        raise KeyboardInterrupt(hint).with_traceback(interrupt.__traceback__) from None
    _finish_training(setup, algorithm, driver, trainable_indices)


def create_run(setup: TrainingSetup, driver: Driver, needs_curvature: bool = False) -> Run:
    """Create the `Run` subclass that supports the network's architecture and performFcn."""
    run = _create_network_run(setup, driver, needs_curvature)
    return UserPerformanceRun(setup, driver, run) if setup.has_user_performance() else run


def _create_network_run(setup: TrainingSetup, driver: Driver, needs_curvature: bool) -> Run:
    if is_static_dense(setup):
        return Run(setup, driver)
    if not setup.net.plan.recurrent:
        return NumpyRun(setup, driver)
    if setup.net.derivFcn == "staticderiv":
        return ElmanRun(setup, driver)
    if needs_curvature and not setup.has_user_performance():
        return RecurrentLeastSquaresRun(setup, driver)
    return BackpropThroughTimeRun(setup, driver)


def _get_algorithm_argument(setup: TrainingSetup, name: str) -> Any:
    return setup.arguments[name] if name in setup.arguments else setup.net.trainParam[name]


def _finish_training(
    setup: TrainingSetup, algorithm: Algorithm, driver: Driver, trainable_indices: np.ndarray | None
) -> None:
    """Store the final weights and the training record on the network."""
    net, state = setup.net, driver.log
    driver.collect_epochs()
    status = state.status
    stop, epoch_count = status["stop"].item(), status["epoch"].item()
    if not epoch_count:
        if stop == stopping.INTERRUPTED:
            return
        raise ValueError(
            "The error is not finite even before training. Scale the data, as mapminmax does."
            if stop == stopping.DIVERGED
            else f"{net.trainFcn} recorded no epoch. Loop on run.continues(w, perf, g)."
        )
    driver.reporter.finish(stop)
    restores_best = (
        stop in (stopping.VALIDATION, stopping.DIVERGED)
        or get_current_release().best_after_any_stop
    )
    restores_best = restores_best and setup.stops_early and setup.tracks_best_epoch
    uses_best_weights = restores_best and status["best_vperf"].item() < np.inf
    w, best_epoch = (
        (state.best, status["best_epoch"].item())
        if uses_best_weights
        else (state.last, epoch_count - 1)
    )
    net.weights[slice(None) if trainable_indices is None else trainable_indices] = w
    net.tr = build_record(setup, driver, algorithm.states, stop, best_epoch)
    report_stop(net)
    if stop == stopping.DIVERGED:
        rate = net.trainParam.lr if "lr" in net.trainParam.get_declared_fields() else None
        hint = f"Try a smaller lr than {rate:g}, or scale" if rate else "Use a smaller lr, or scale"
        warnings.warn(
            f"{net.trainFcn} diverged at epoch {epoch_count}: the error is no longer finite. The "
            f"network keeps the finite weights of epoch {best_epoch}. {hint} the data.",
            RuntimeWarning,
            stacklevel=4,
        )
