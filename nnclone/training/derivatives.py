"""Gradient functions and line searches, for direct use outside `train`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Array, to_float_array
from ..core.nargout import select_results
from ..engine.graph import TRAINING
from ..network.functions.initialization import require_network
from ..network.functions.layer_functions import isconfigured
from ..network.model.network import Network
from .driver import Driver
from .optimizers.line_search import prepare_search, search_line
from .progress import ProgressReporter
from .run.base import Run
from .run.numpy_run import NumpyRun
from .run.recurrent import BackpropThroughTimeRun
from .setup import Dataset, TrainingSetup
from .train import create_run


def _create_evaluation_run(
    net: Network, function: str, P: Any, T: Any, Pi: Any, Ai: Any, EW: Any
) -> Run:
    """Create a `Run` of `net` over all samples and all weights, without running an epoch."""
    if not isconfigured(require_network(net, function)):
        raise ValueError(f"{function} needs weights. First: net = configure(net, p, t).")
    net = net.copy()
    if "searchFcn" not in net.trainParam.get_declared_fields():
        net.trainFcn = "trainbfg"  # for the defaults of a line search
    for key in net.weight_slices:
        net.components[key].learn = True
    setup = TrainingSetup(net, Dataset(net, P, T, Pi, Ai), EW, is_divided=False)
    return create_run(setup, Driver(setup, net.weights, 0, ProgressReporter()))


def _compute_finite_differences(
    function: Callable[[Array], Any], w: Array, step: float, stencil: dict[int, float]
) -> Array:
    """Return the derivatives of `function` at `w`, with a row for each weight."""
    rows = []
    for i in range(len(w)):
        offset = step * (np.arange(len(w)) == i)
        rows.append(sum(c * function(w + k * offset) / step for k, c in stencil.items()))
    return np.array(rows)


def _compute_error_jacobian(run: Any, difference_args: tuple[Any, ...]) -> Array:
    """Return the derivatives of the errors t - y, times the square roots of the error weights."""
    setup, w = run.setup, run.setup.net.weights
    numpy_run = NumpyRun(setup, Driver(setup, w, 0, ProgressReporter()))
    if not difference_args:
        run.update_taps(w)
        return -(run if isinstance(run, BackpropThroughTimeRun) else numpy_run).compute_jacobian(w)
    output_count, column_count = setup.dataset.targets.shape
    root_weights = np.sqrt(setup.problem.samples[-output_count:, :column_count])

    def compute_weighted_outputs(w: Array) -> Array:
        run.update_taps(w)
        return (root_weights * numpy_run.compute_outputs(TRAINING, w)[:, :column_count]).ravel("F")

    return -_compute_finite_differences(compute_weighted_outputs, w, *difference_args)


def _create_gradient_function(
    name: str, method: str, *difference_args: Any
) -> Callable[..., Array]:
    def compute_gradient(
        quantity: str, net: Network, P: Any, T: Any, Pi: Any = None, Ai: Any = None, EW: Any = None
    ) -> Array:
        if not isinstance(quantity, str) or quantity not in ("dperf_dwb", "de_dwb"):
            raise ValueError(f"{name} got {quantity!r:.30}; expected 'dperf_dwb' or 'de_dwb'.")
        net = require_network(net, name).copy()
        net.derivFcn = name
        if quantity == "de_dwb":
            net.performFcn = "sse"  # which scales no error
        run = _create_evaluation_run(net, name, P, T, Pi, Ai, EW)
        if quantity == "de_dwb":
            return _compute_error_jacobian(run, difference_args)
        if difference_args:
            return _compute_finite_differences(run.performance, net.weights, *difference_args)
        with np.errstate(all="ignore"):
            return run.gradient(net.weights)[1]

    compute_gradient.__name__ = compute_gradient.__qualname__ = name
    compute_gradient.__doc__ = f"""Return the gradient or the Jacobian of a network, {method}.

    Parameters
    ----------
    quantity : {{'dperf_dwb', 'de_dwb'}}
        The gradient of ``perform(net, t, net(p))``, or the Jacobian of the errors t - net(p).
    net : Network
        A configured network.
    P, T : array_like or cell
        The inputs (R x Q) and the targets (S x Q).
    Pi, Ai : cell, optional
        The input and layer delay states. The default is zeros.
    EW : array_like, optional
        The error weights, as in `perform`.

    Returns
    -------
    ndarray, shape (N,) or (N, S*Q)
        The gradient, in the order of `getwb`. It points towards increasing error. The Jacobian has
        a column for each error, by output, then sample, then time step. Each is scaled by the
        square root of its error weight, and is 0 for a NaN target.
    """
    return compute_gradient


defaultderiv = _create_gradient_function("defaultderiv", "by backpropagation")
staticderiv = _create_gradient_function("staticderiv", "with fed-back states as constants")
bttderiv = _create_gradient_function("bttderiv", "by backpropagation through time")
fpderiv = _create_gradient_function("fpderiv", "equal to `bttderiv`'s")
num2deriv = _create_gradient_function("num2deriv", "by a forward difference", 1e-7, {0: -1, 1: 1})
num5deriv = _create_gradient_function(
    "num5deriv", "by five-point differences", 1e-4, {-2: 1 / 12, -1: -8 / 12, 1: 8 / 12, 2: -1 / 12}
)


def _create_search_function(name: str, method: str) -> Callable[..., Any]:
    def run_line_search(net: Network, P: Any, T: Any, d: Any, *, nargout: int | None = None) -> Any:
        run = _create_evaluation_run(net, name, P, T, None, None, None)
        setup, d = run.setup, to_float_array(d, "d").ravel()
        perf, g = run.gradient(net.weights)
        if d.shape != g.shape or not -np.inf < d @ g < 0:
            raise ValueError(f"{name} needs a descent direction d, of {len(g)} numbers.")
        setup.net.trainParam.searchFcn = name
        prepare_search(setup)
        with np.errstate(all="ignore"):
            search_results = search_line(
                run, net.weights, d, perf, g, 1.0, 0.0, setup.arguments["search"]
            )
        return select_results(search_results, nargout)

    run_line_search.__name__ = run_line_search.__qualname__ = name
    run_line_search.__doc__ = f"""Search by {method}: ``a, perf, g = {name}(net, p, t, d)``.

    The name is also a value of ``net.trainParam.searchFcn``. MATLAB's own arguments differ.

    Parameters
    ----------
    net : Network
        A configured network. The search starts at ``getwb(net)``.
    P, T : array_like or cell
        The inputs (R x Q) and the targets (S x Q).
    d : array_like, shape (N,)
        A descent direction, in the order of `getwb`.
    nargout : int, optional
        The number of results to return.

    Returns
    -------
    a : float
        The step length.
    perf : float
        The performance at ``getwb(net) + a*d``.
    g : ndarray, shape (N,)
        The gradient at that point.
    """
    return run_line_search


srchbac = _create_search_function("srchbac", "backtracking")
srchbre = _create_search_function("srchbre", "Brent's parabolas")
srchcha = _create_search_function("srchcha", "Charalambous' cubics")
srchgol = _create_search_function("srchgol", "golden sections")
srchhyb = _create_search_function("srchhyb", "bisection and cubics")
