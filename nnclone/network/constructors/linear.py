"""Constructors of single-layer networks: perceptrons and linear filters."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape, is_cell, is_finite, to_float_array, to_matrix
from nnclone.core.releases import get_current_release
from nnclone.core.suggestions import resolve_function_name
from nnclone.core.validation import accept_name_value_pairs
from nnclone.data.sequences import to_sample_matrix
from nnclone.engine.transfer import TRANSFER

from ..functions.initialization import fit_ports
from ..functions.transfer import apply_transfer
from ..model.named_rows import record_row_names
from ..model.network import Network
from ..model.ports import compute_row_ranges
from ..model.templates import cache_template
from ..simulation.plan import get_plan
from ..simulation.signals import (
    default_if_empty,
    is_empty,
    parse_example_inputs,
    parse_inputs_and_targets,
    parse_signals,
    reject_infinite,
    stack_rows,
)
from ..simulation.sim import build_history, read_taps
from .arguments import parse_layer_sizes
from .feedforward import RECORD_PLOT_FUNCTIONS, initialize_network
from .least_squares import fit_linear_layer


@cache_template
def _create_single_layer_network(
    transferFcn: Any,
    learnFcn: Any,
    trainFcn: str,
    performFcn: str,
    input_count: int = 1,
    output_count: int = 1,
) -> Network:
    """Create a network of `output_count` parallel layers, each of which reads every input."""
    net, keys = Network(input_count, output_count), []
    for i, layer in net.get_components("layers").items():
        layer.transferFcn = transferFcn
        keys += [("outputs", i, 1), ("b", i, 1), *(("IW", i, j) for j in range(1, input_count + 1))]
    net.set_connections(dict.fromkeys(keys, True))
    for key in net.weight_slices:
        net.components[key].initFcn, net.components[key].learnFcn = "initzero", learnFcn
    net.trainFcn, net.performFcn = trainFcn, performFcn
    net.adaptFcn = get_current_release().adapt_function
    return net


def _configure_from_arguments(net: Network, function: str, P: Any, size_or_targets: Any) -> Network:
    """Configure and initialize `net` from the arguments ``(PR, S)``, ``(P, S)`` or ``(P, T)``."""
    x = parse_example_inputs(P, function)
    if (
        is_cell(size_or_targets)
        or to_float_array(size_or_targets, "T").size != 1
        or x.shape[1] == 1
    ):
        fit_ports(net, *parse_inputs_and_targets(P, size_or_targets, [0], [0]))
    else:
        net.input.fit(compute_row_ranges(x))
        [net.layers[1].size] = parse_layer_sizes(size_or_targets, "The neurons")
        net.console = "classic"
    return initialize_network(record_row_names(net, P, size_or_targets))


@accept_name_value_pairs
def perceptron(hardlimitTF: Any = "hardlim", perceptronLF: Any = "learnp") -> Network:
    """Create a layer of threshold neurons.

    Training presents the samples in order until none is misclassified, which happens if the classes
    are linearly separable. Targets are 0 and 1, or -1 and 1 under 'hardlims'.

    Parameters
    ----------
    hardlimitTF : str, default 'hardlim'
        The transfer function, normally 'hardlim' or 'hardlims'.
    perceptronLF : str, default 'learnp'
        The learning function, normally 'learnp' or 'learnpn'.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    net = _create_single_layer_network(
        default_if_empty(hardlimitTF, "hardlim"),
        default_if_empty(perceptronLF, "learnp"),
        "trainc",
        "mae",
    )
    net.name, net.divideFcn = "Perceptron", "dividetrain"
    net.plotFcns = (*RECORD_PLOT_FUNCTIONS, "plotconfusion")
    return net


def newp(PR: Any, S: Any, TF: Any = "hardlim", LF: Any = "learnp") -> Network:
    """Create a `perceptron` with zero weights: ``newp(PR, S)`` or ``newp(P, T)``.

    Parameters
    ----------
    PR : array_like, shape (R, 2) or (R, Q)
        A row [min, max] for each input, or the inputs themselves.
    S : int or array_like
        The number of neurons, or targets with a row for each neuron.
    TF : str, default 'hardlim'
        The transfer function, normally 'hardlim' or 'hardlims'.
    LF : str, default 'learnp'
        The learning function, normally 'learnp' or 'learnpn'.

    Returns
    -------
    Network
        The network, with its initial weights.

    Examples
    --------
    >>> net = newp([[-2, 2], [-2, 2]], 1)
    """
    net = _create_single_layer_network(
        default_if_empty(TF, "hardlim"), default_if_empty(LF, "learnp"), "trainc", "mae"
    )
    return _configure_from_arguments(net, "newp", PR, S)


@cache_template
def _create_linear_network(
    delays: Any, lr: Any, input_count: int = 1, output_count: int = 1
) -> Network:
    net = _create_single_layer_network(
        "purelin", "learnwh", "trainb", "mse", input_count, output_count
    )
    for key in list(net.weight_slices):
        net.components[key].learnParam.lr = default_if_empty(lr, 0.01)
        if key[0] == "IW":
            net.components[key].delays = default_if_empty(delays, 0)
    return net


@accept_name_value_pairs
def linearlayer(inputDelays: Any = 0, widrowHoffLR: Any = 0.01) -> Network:
    """Create a linear layer that learns by the Widrow-Hoff rule, `learnwh`.

    Parameters
    ----------
    inputDelays : int or list of int, default 0
        The delays of the input.
    widrowHoffLR : float, default 0.01
        The learning rate. `train` sums the updates over all samples, so this must not exceed
        `maxlinlr`.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    net = _create_linear_network(inputDelays, widrowHoffLR)
    net.name, net.divideFcn = "Linear Neural Network", "dividetrain"
    return net


def newlin(PR: Any, S: Any, ID: Any = 0, LR: Any = 0.01) -> Network:
    """Create a `linearlayer` with zero weights: ``newlin(PR, S, ...)`` or ``newlin(P, T, ...)``.

    Parameters
    ----------
    PR : array_like, shape (R, 2) or (R, Q)
        A row [min, max] for each input, or the inputs themselves.
    S : int or array_like
        The number of neurons, or targets with a row for each neuron.
    ID : int or list of int, default 0
        The delays of the input.
    LR : float or array_like, default 0.01
        The learning rate, or inputs from which `maxlinlr` computes it.

    Returns
    -------
    Network
        The network, with its initial weights.
    """
    if is_cell(LR) and LR.size or np.size(LR) > 1:
        LR = maxlinlr(LR, "bias")
    return _configure_from_arguments(_create_linear_network(ID, LR), "newlin", PR, S)


def newlind(P: Any, T: Any, Pi: Any = None) -> Network:
    """Design the linear layer with the minimum squared error on P and T.

    Samples with NaN are excluded. An input that depends linearly on the others gets weight 0.

    Parameters
    ----------
    P : array_like, shape (R, Q), or cell
        The inputs.
    T : array_like, shape (S, Q), or cell
        The targets. Each row of a cell gets its own layer.
    Pi : cell, optional
        The inputs that precede the sequence P. Each time step adds one delay.

    Returns
    -------
    Network
        The designed network, which needs no training.
    """
    input_count, layer_count = (len(np.atleast_2d(data)) if is_cell(data) else 1 for data in (P, T))
    x, t = parse_inputs_and_targets(P, T, [0] * input_count, [0] * layer_count)
    max_delay = (
        0
        if is_empty(Pi)
        else parse_signals(Pi, [0] * input_count, "Pi").arrays[0].shape[1] // x.sample_count
    )
    net = _create_linear_network(range(max_delay + 1), None, input_count, layer_count)
    taps = x.arrays
    fit_ports(net, x, t)
    record_row_names(net, P, T)
    if max_delay:
        taps = read_taps(get_plan(net), build_history(net, x, Pi, None)[0], x, range(x.step_count))
    p = stack_rows(taps, x.sample_count * x.step_count)
    net.initial_weights = net.weights
    solutions = [_fit_complete_samples(p, targets) for targets in t.arrays]
    net.weights = np.concatenate([y for wb in solutions for y in (wb[:, -1], wb[:, :-1].T.ravel())])
    return net


def _fit_complete_samples(p: Array, t: Array) -> Array:
    if is_finite(p) and is_finite(t):
        return fit_linear_layer(p, t)
    is_complete = ~(np.isnan(t) | np.isnan(p).any(axis=0))
    if not is_complete.any(axis=1).all():
        raise ValueError("Every sample has NaN in its inputs or targets; none is left.")
    return np.vstack(
        [
            fit_linear_layer(p[:, sample_mask], t[[k]][:, sample_mask])
            for k, sample_mask in enumerate(is_complete)
        ]
    )


def maxlinlr(P: Any, bias: Any = None) -> float:
    """Return the maximum learning rate at which batch `learnwh` is stable.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        The inputs, a column for each sample.
    bias : 'bias', optional
        Include a bias. Any number has the same effect, whatever its value.

    Returns
    -------
    float
        0.9999 divided by the largest eigenvalue of P P'.
    """
    p = to_sample_matrix(P, "P")
    reject_infinite(p, "P")
    p = p[:, ~np.isnan(p).any(axis=0)]
    if not is_empty(bias) and bias is not False:
        if isinstance(bias, str):
            resolve_function_name(bias, {"bias": None}, "option of maxlinlr")
        p = np.vstack([p, np.ones(p.shape[1])])
    if not p.any():
        raise ValueError(
            "P has no complete nonzero sample, so the learning rate has no upper bound."
        )
    return float(0.9999 / np.linalg.eigvalsh(p @ p.T if len(p) < p.shape[1] else p.T @ p)[-1])


def errsurf(P: Any, T: Any, WV: Any, BV: Any, F: Any) -> Array:
    """Return the error surface of one neuron with one input. `plotes` draws it.

    Parameters
    ----------
    P, T : array_like, shape (1, Q)
        The inputs and the targets.
    WV, BV : array_like
        The weight values and the bias values to evaluate.
    F : str
        The transfer function.

    Returns
    -------
    ndarray, shape (len(BV), len(WV))
        The sum of squared errors for each bias and weight.
    """
    p, t, name = (
        to_matrix(P, "P"),
        to_matrix(T, "T"),
        resolve_function_name(F, TRANSFER, "transfer function"),
    )
    if len(p) != 1 or p.shape != t.shape:
        raise ValueError(
            f"P is {format_shape(p)} and T is {format_shape(t)}; expected 1xQ for both, "
            "because the "
            "surface is that of one neuron with one input."
        )
    z, biases = to_float_array(WV, "WV").reshape(1, -1, 1) * p, to_float_array(BV, "BV").ravel()
    rows = [np.nansum((t - apply_transfer(name, z + b)[0]) ** 2, axis=1) for b in biases]
    return np.reshape(rows, (len(biases), z.shape[1]))
