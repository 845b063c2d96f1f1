"""Radial basis networks. They are designed from the data in one call, and need no `train`."""

import math
import sys
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, is_finite
from nnclone.core.nargout import select_results
from nnclone.core.releases import get_current_release
from nnclone.core.struct import Struct
from nnclone.engine.linalg.center_selection import CenterSelector

from ..functions.initialization import reject_column_vectors
from ..model.input_warnings import warn_once
from ..model.named_rows import record_row_names
from ..model.network import Network
from ..model.parameters import COUNT, EPOCH_INTERVAL, NONNEGATIVE, POSITIVE, Constraint
from ..model.templates import cache_template
from ..simulation.signals import default_if_empty, parse_inputs_and_targets, require_finite
from .least_squares import fit_linear_layer

HALF_AT_SPREAD = math.sqrt(math.log(2))  # radbas is 1/2 at a distance of one spread
MAX_SAMPLE_COUNT = 20_000  # for a design from the Q x Q activations, which then take 3 GiB
NETWORK_NAMES = {
    "newrb": "Radial Basis Network",
    "newrbe": "Radial Basis Network, Exact",
    "newgrnn": "Generalized Regression Neural Network",
    "newpnn": "Probabilistic Neural Network",
}


def newrbe(P: Any, T: Any, spread: Any = 1.0) -> Network:
    """Design a radial basis network that interpolates the samples, with a center on each.

    A larger spread gives a smoother function. If it is too large, the neurons' outputs are nearly
    collinear and the fit is no longer exact.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        The inputs, a column for each sample.
    T : array_like, shape (S, Q)
        The targets, a column for each sample.
    spread : float, default 1.0
        The distance from its center at which a neuron's output is 1/2.

    Returns
    -------
    Network
        The designed network, which needs no training.
    """
    p, t = _parse_samples(P, T, "newrbe")
    b = _compute_bias(spread, 1.0)
    if not is_finite(p):  # the activations have no numerical rank
        output_weights = np.full((len(t), p.shape[1] + 1), np.nan)
    else:
        output_weights = fit_linear_layer(_compute_activations(p, b, "newrbe"), t)
    return record_row_names(_assemble_network("newrbe", p, b, output_weights), P, T)


def newrb(
    P: Any,
    T: Any,
    goal: Any = 0.0,
    spread: Any = 1.0,
    MN: Any = None,
    DF: Any = 25,
    *,
    nargout: int | None = None,
) -> Any:
    """Design a radial basis network by adding centers until the error is below `goal`.

    Each new center is the sample that explains most of the residual of the targets.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        The inputs, a column for each sample.
    T : array_like, shape (S, Q)
        The targets, a column for each sample.
    goal : float, default 0
        The error goal: the mse, or in the classic release the sse.
    spread : float, default 1.0
        The distance from its center at which a neuron's output is 1/2.
    MN : int, default Q
        The maximum number of neurons.
    DF : int, default 25
        The number of neurons between printed lines; nan prints none.
    nargout : int, optional
        The number of results to return.

    Returns
    -------
    net : Network
        The designed network. It also unpacks as ``net, tr``.
    tr : Struct
        The neuron counts `epoch`, and the error `perf` at each.
    """
    p, t = _parse_samples(P, T, "newrb")
    b, sample_count = _compute_bias(spread, 1.0), p.shape[1]
    max_neuron_count = int(
        min(max(_validate_setting(MN, sample_count, COUNT, "MN"), 1), sample_count)
    )
    display_interval = _validate_setting(DF, 25, EPOCH_INTERVAL, "DF")
    error_name, error_divisor = (
        ("SSE", 1) if get_current_release().rb_sums_errors else ("MSE", t.size)
    )
    goal = target_error = _validate_setting(goal, 0.0, NONNEGATIVE, "goal") * float(error_divisor)
    activations = _compute_activations(p, b, "newrb")
    selection = CenterSelector(activations, t)
    errors, printed_count = selection.errors, 0
    while True:
        selection.select_next_centers(max_neuron_count, target_error)
        k = selection.selected_count
        is_done = k == max_neuron_count or (errors[k] < target_error and k > 1)
        if is_done:
            center_indices = selection.order[:k]
            output_weights = fit_linear_layer(activations[center_indices], t)
            target_error = errors[k] / 2  # rounding may raise the fitted error
            errors[k] = np.square(
                t - output_weights[:, :-1] @ activations[center_indices] - output_weights[:, -1:]
            ).sum()
            is_done = k == max_neuron_count or errors[k] < goal
        for neuron_count in range(printed_count, k + 1) if display_interval >= 0 else ():
            if not neuron_count or (
                neuron_count > 1 and display_interval and not neuron_count % display_interval
            ):
                print(
                    f"NEWRB, neurons = {neuron_count}, {error_name} = "
                    f"{errors[neuron_count] / error_divisor:g}"
                )
        printed_count = k + 1
        if is_done:
            net = record_row_names(
                _assemble_network("newrb", p[:, center_indices], b, output_weights), P, T
            )
            net.tr = Struct(epoch=np.arange(k + 1), perf=errors[: k + 1] / error_divisor)
            if display_interval >= 0:
                reason = "Performance goal met" if errors[k] < goal else "Maximum neurons reached"
                print(
                    f"newrb stopped. {reason}: {error_name} = {errors[k] / error_divisor:.7g} "
                    f"(goal = {goal / error_divisor:.7g}), neurons = {k} (MN = "
                    f"{max_neuron_count}).",
                    file=sys.stderr,
                )
            return select_results([net, net.tr], nargout, default=1)


def newgrnn(P: Any, T: Any, spread: Any = 1.0) -> Network:
    """Design a generalized regression network (Specht, 1991).

    Its output is the mean of the targets, weighted by a Gaussian kernel of the distance to each
    sample. Far from every sample it returns the target of the nearest.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        The inputs, a column for each sample.
    T : array_like, shape (S, Q)
        The targets, a column for each sample.
    spread : float, default 1.0
        The distance from its center at which a neuron's output is 1/2.

    Returns
    -------
    Network
        The designed network, which needs no training.
    """
    p, t = _parse_samples(P, T, "newgrnn")
    return record_row_names(_assemble_network("newgrnn", p, _compute_bias(spread, 1.0), t), P, T)


def newpnn(P: Any, T: Any, spread: Any = 0.1) -> Network:
    """Design a probabilistic network (Specht, 1990), which selects the class of highest density.

    With a small spread, or far from every sample, the nearest sample determines the class.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        The inputs, a column for each sample.
    T : array_like, shape (class count, Q)
        One-hot targets, as from `ind2vec`.
    spread : float, default 0.1
        The distance from its center at which a neuron's output is 1/2.

    Returns
    -------
    Network
        The designed network, which needs no training.
    """
    p, t = _parse_samples(P, T, "newpnn")
    if len(t) == 1 and np.any(t != 1):
        raise ValueError(
            "T has one row, so every sample would get the same class. newpnn needs a row for each "
            "class: pass ind2vec(T)."
        )
    return record_row_names(_assemble_network("newpnn", p, _compute_bias(spread, 0.1), t), P, T)


def _validate_setting(value: Any, default: float, constraint: Constraint, name: str) -> Any:
    return constraint.check(default_if_empty(value, default), name)


def _compute_bias(spread: Any, default: float) -> float:
    return HALF_AT_SPREAD / _validate_setting(spread, default, POSITIVE, "spread")


def _parse_samples(P: Any, T: Any, function: str) -> tuple[Array, Array]:
    p, t = (data.arrays[0] for data in parse_inputs_and_targets(P, T, [0], [0]))
    reject_column_vectors(p, t)
    for name, x in (("P", p), ("T", t)):
        if x.size and is_finite(x):
            continue
        is_missing = np.isnan(x)
        if function != "newrb" and is_missing.any():  # newrb cannot rank centers by a NaN error
            row, column = np.argwhere(is_missing)[0] + 1
            warn_once(
                f"{name} is NaN in row {row}, column {column} (counting from 1), so {function} "
                "designs a network with NaN outputs. Remove such samples, or fill the values in."
            )
            x = np.where(is_missing, 0.0, x)
        require_finite(x, name, function)
    return p, t


def _compute_activations(p: Array, b: float, function: str) -> Array:
    """Return the Q x Q activations on `p` of radial basis neurons centered on each sample."""
    from scipy.spatial.distance import cdist

    if p.shape[1] > MAX_SAMPLE_COUNT:
        raise MemoryError(
            f"{function} compares every sample with every other; got {p.shape[1]:,} samples, and "
            f"the limit is {MAX_SAMPLE_COUNT:,}. Design on some of them, or use newgrnn or fitnet."
        )
    points = np.ascontiguousarray(p.T)
    a, chunk_size = np.empty((len(points), len(points))), max(2**17 // len(points), 1)
    for start in range(0, len(a), chunk_size):  # chunks fit the cache, and allow Ctrl-C
        chunk = cdist(
            points[start : start + chunk_size],
            points,
            "sqeuclidean",
            out=a[start : start + chunk_size],
        )
        with np.errstate(over="ignore"):
            chunk *= -min(b * b, sys.float_info.max)
        # The lower bound avoids subnormal products, which are slow.
        np.exp(np.maximum(chunk, -230, out=chunk), out=chunk)
    return a


def _assemble_network(function: str, centers: Array, b: float, output_weights: Array) -> Network:
    """Create a radial basis network with `centers` and the first-layer bias `b`.

    `output_weights` is the second layer's [W], or [W b] if that layer has a bias.
    """
    center_count = centers.shape[1]
    net = _build_radial_network(function, len(centers), center_count, len(output_weights))
    net.weights = np.concatenate(
        [
            np.full(center_count, b),
            centers.ravel(),
            output_weights[:, center_count:].ravel(),
            output_weights[:, :center_count].T.ravel(),
        ]
    )
    net.initial_weights = net.weights
    return net


@cache_template
def _build_radial_network(
    function: str, input_count: int, center_count: int, output_count: int
) -> Network:
    net = Network(1, 2, [1, function in ("newrb", "newrbe")], [1, 0], [[0, 0], [1, 0]], [0, 1])
    net.name, net.input.size = NETWORK_NAMES[function], input_count
    first, second = net.layers
    first.size, first.transferFcn, first.netInputFcn = center_count, "radbas", "netprod"
    second.size, second.transferFcn = output_count, "compet" if function == "newpnn" else "purelin"
    net.inputWeights[1, 1].weightFcn = "dist"
    net.layerWeights[2, 1].weightFcn = "normprod" if function == "newgrnn" else "dotprod"
    return net
