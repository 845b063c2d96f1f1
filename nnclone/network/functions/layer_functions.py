"""Public initialization, weight and net input functions that can be called directly."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape, is_cell, to_matrix
from nnclone.core.validation import require_integer

from ..model.network import Network
from ..model.ports import compute_row_ranges
from ..simulation.signals import is_empty, parse_example_inputs
from .initialization import init, require_network
from .weight_functions import (
    NET_INPUT_FUNCTIONS,
    WEIGHT_FUNCTIONS,
    WEIGHT_INITIALIZERS,
    map_to_principal_components,
)


def isconfigured(net: Network) -> bool:
    """Return whether every input and output has its size and its processing settings.

    Parameters
    ----------
    net : Network
        The network, which is not modified.

    Returns
    -------
    bool
        False if `configure` or `train` has yet to fit an input or output.
    """
    ports = [*require_network(net, "isconfigured").get_components("inputs").values()]
    return all(port.is_configured() for port in [*ports, *net.get_components("outputs").values()])


def unconfigure(net: Network) -> Network:
    """Return a copy of `net` with its input and output sizes and processing settings reset.

    Parameters
    ----------
    net : Network
        The network, which is not modified.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    net = require_network(net, "unconfigure").copy()
    for port in net.get_components("inputs").values():
        port.size = 0
    for i in net.get_components("outputs"):
        if net.layers[i].transferFcn != "compet":  # targets do not size a competing layer
            net.layers[i].size = 0
    return net


def _initialize_layers(net: Network, initializer_by_layer: dict[int, str]) -> Network:
    """Return a copy of `net` with only the layers in `initializer_by_layer` reinitialized."""
    scratch_net = net.copy()
    scratch_net.initFcn = "initlay"
    for layer in scratch_net.layers:
        layer.initFcn = ""
    for i, function in initializer_by_layer.items():
        scratch_net.layers[i].initFcn = function
    net = net.copy()
    net.weights = init(scratch_net).weights
    return net


def initlay(net: Network) -> Network:
    """Return a copy of `net` with each layer initialized by that layer's `initFcn`.

    Parameters
    ----------
    net : Network
        The network, which is not modified.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    layers = require_network(net, "initlay").get_components("layers")
    return _initialize_layers(net, {i: layer.initFcn for i, layer in layers.items()})


def initnw(net: Network, i: Any) -> Network:
    """Return a copy of the network with layer `i` initialized by the Nguyen-Widrow method.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    i : int
        The layer number, counted from 1.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    return _initialize_layers(require_network(net, "initnw"), {i: "initnw"})


def initwb(net: Network, i: Any) -> Network:
    """Return a copy of `net` with each weight and bias of layer `i` initialized by its `initFcn`.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    i : int
        The layer number, counted from 1.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    return _initialize_layers(require_network(net, "initwb"), {i: "initwb"})


def _apply_initializer(function: str, S: Any, ranges: Array) -> Array:
    initializer: Any = WEIGHT_INITIALIZERS[function]
    return initializer(require_integer(S, "S"), ranges)


def midpoint(S: Any, PR: Any) -> Array:
    """Return weights at the midpoint of the input ranges.

    Parameters
    ----------
    S : int
        The number of neurons.
    PR : array_like, shape (R, 2) or (R, Q)
        A row [min, max] for each input, or the inputs themselves.

    Returns
    -------
    ndarray, shape (S, R)
        The weights, with the same row for each neuron.
    """
    return _apply_initializer(
        "midpoint", S, compute_row_ranges(parse_example_inputs(PR, "midpoint"))
    )


def _initialize_by_input_count(function: str, S: Any, PR: Any) -> Array:
    input_count = require_integer(PR, "R") if np.size(PR) == 1 else len(to_matrix(PR, "PR"))
    return _apply_initializer(function, S, np.zeros((input_count, 2)))


def initzero(S: Any, PR: Any = 1) -> Array:
    """Return zero weights.

    Parameters
    ----------
    S : int
        The number of neurons.
    PR : int or array_like of shape (R, 2), default 1
        The number of inputs R, or their ranges.

    Returns
    -------
    ndarray, shape (S, R)
        The weights.
    """
    return _initialize_by_input_count("initzero", S, PR)


def randsmall(S: Any, PR: Any = 1) -> Array:
    """Return random weights that are uniform in (-0.001, 0.001).

    Parameters
    ----------
    S : int
        The number of neurons.
    PR : int or array_like of shape (R, 2), default 1
        The number of inputs R, or their ranges.

    Returns
    -------
    ndarray, shape (S, R)
        The weights.
    """
    return _initialize_by_input_count("randsmall", S, PR)


def initcon(S: Any, PR: Any = None) -> Array:
    """Return the biases of competitive neurons with equal win frequencies. See `learncon`.

    Parameters
    ----------
    S : int
        The number of neurons.
    PR : array_like, optional
        The range of the bias input. It must have one row.

    Returns
    -------
    ndarray, shape (S, 1)
        The biases, each equal to e * S.
    """
    if not is_empty(PR) and len(to_matrix(PR, "PR")) != 1:
        raise ValueError("initcon makes biases, which have one input. Call initcon(S).")
    return _apply_initializer("initcon", S, np.ones((1, 2)))


def initsompc(inputs: Any, dimensions: Any, positions: Any) -> Array:
    """Return weights that map a lattice onto the principal components of the inputs.

    Parameters
    ----------
    inputs : array_like, shape (R, Q)
        The inputs, a column for each sample.
    dimensions : list of int
        The number of neurons along each lattice dimension. Their product is S.
    positions : array_like, shape (len(dimensions), S)
        The neuron positions, as from `hextop`.

    Returns
    -------
    ndarray, shape (S, R)
        The weights.
    """
    x, neuron_positions = (
        parse_example_inputs(inputs, "initsompc"),
        to_matrix(positions, "The positions"),
    )
    if (
        neuron_positions.shape[1] != np.prod(to_matrix(dimensions, "The dimensions"))
        or not neuron_positions.size
    ):
        raise ValueError(
            f"The positions are {format_shape(neuron_positions)}; expected a column for each "
            "neuron of the dimensions, as hextop(dimensions) returns."
        )
    return map_to_principal_components(neuron_positions, x)


def _apply_weight_function(function: str, w: Any, p: Any) -> Array:
    w, p = to_matrix(w, "W"), to_matrix(p, "P")
    if w.shape[1] != len(p):
        raise ValueError(
            f"{function} got W of {format_shape(w)} and P of {format_shape(p)}; "
            "expected a column of W for each row of P."
        )
    return WEIGHT_FUNCTIONS[function](w, p)


def dotprod(w: Any, p: Any) -> Array:
    """Return the weighted inputs ``w @ p``.

    Parameters
    ----------
    w : array_like, shape (S, R)
        The weight matrix.
    p : array_like, shape (R, Q)
        The inputs, a column for each sample.

    Returns
    -------
    ndarray, shape (S, Q)
        The weighted inputs.
    """
    return _apply_weight_function("dotprod", w, p)


def normprod(w: Any, p: Any) -> Array:
    """Return ``w @ p``, with each column divided by the sum of that column of `p`.

    Parameters
    ----------
    w : array_like, shape (S, R)
        The weight matrix.
    p : array_like, shape (R, Q)
        The inputs, a column for each sample.

    Returns
    -------
    ndarray, shape (S, Q)
        The normalized weighted inputs.
    """
    return _apply_weight_function("normprod", w, p)


def _combine_terms(combine: Callable[..., Array], terms: Any) -> Array:
    if len(terms) == 1 and is_cell(terms[0]):
        terms = terms[0].flat
    return np.array(reduce(combine, [to_matrix(z, "Z") for z in terms]))


def netsum(*terms: Any) -> Array:
    """Return the sum of weighted inputs and biases.

    Parameters
    ----------
    *terms : array_like, shape (S, Q) or (S, 1)
        The terms, as separate arguments or as one cell.

    Returns
    -------
    ndarray, shape (S, Q)
        The net input.
    """
    return _combine_terms(NET_INPUT_FUNCTIONS["netsum"], terms)


def netprod(*terms: Any) -> Array:
    """Return the element-wise product of weighted inputs and biases.

    Parameters
    ----------
    *terms : array_like, shape (S, Q) or (S, 1)
        The factors, as separate arguments or as one cell.

    Returns
    -------
    ndarray, shape (S, Q)
        The net input.
    """
    return _combine_terms(NET_INPUT_FUNCTIONS["netprod"], terms)
