"""All of a network's weights and biases as one vector."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array, is_finite, to_float_array
from nnclone.core.nargout import select_results

from ..functions.initialization import require_network
from .network import Network


def getwb(net: Network) -> Array:
    """Return all weights and biases as one vector.

    Parameters
    ----------
    net : Network
        The network, which is not modified.

    Returns
    -------
    ndarray, shape (N,)
        A copy of the values, layer by layer: the bias, then each weight matrix by columns.
    """
    return require_network(net, "getwb").weights.copy()


def setwb(net: Network, wb: Any) -> Network:
    """Return a copy of the network with the weights and biases `wb`.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    wb : array_like, shape (N,)
        ``net.numWeightElements`` finite values, in the order of `getwb`.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    weights = to_float_array(wb, "The weight vector")
    net = require_network(net, "setwb").copy()
    net.weights = weights
    if not is_finite(weights):
        raise ValueError("The weight vector must be finite, but holds NaN or Inf.")
    return net


def formwb(net: Network, b: Any, IW: Any, LW: Any) -> Array:
    """Join biases and weight matrices into one vector.

    Parameters
    ----------
    net : Network
        The network that defines the shapes.
    b, IW, LW : cell
        The biases, input weights and layer weights, shaped like ``net.b``, ``net.IW`` and
        ``net.LW``.

    Returns
    -------
    ndarray, shape (N,)
        The values in the order of `getwb`.
    """
    net = require_network(net, "formwb").copy()
    net.b, net.IW, net.LW = b, IW, LW
    return net.weights


def separatewb(net: Network, wb: Any, *, nargout: int | None = None) -> Any:
    """Split a weight vector into its matrices: ``b, IW, LW = separatewb(net, wb)``.

    Parameters
    ----------
    net : Network
        The network that defines the shapes.
    wb : array_like, shape (N,)
        The values, in the order of `getwb`.
    nargout : int, optional
        The number of results to return.

    Returns
    -------
    b, IW, LW
        The biases, input weights and layer weights, indexed from 1 like ``net.IW``.
    """
    net = setwb(net, wb)
    return select_results((net.b, net.IW, net.LW), nargout)


def get_classic_order(net: Network) -> np.ndarray:
    keys = sorted(net.weight_slices, key=lambda key: (key[0], key[2], key[1]))  # IW, LW, b
    indices = np.arange(net.numWeightElements)
    return np.concatenate([indices[net.weight_slices[key].span] for key in keys] or [indices])


def getx(net: Network) -> Array:
    """Return all weights and biases as one vector, in toolbox 4's order.

    Parameters
    ----------
    net : Network
        The network, which is not modified.

    Returns
    -------
    ndarray, shape (N,)
        The input weights, then the layer weights, then the biases.
    """
    return getwb(net)[get_classic_order(net)]


def setx(net: Network, x: Any) -> Network:
    """Return a copy of the network with the weights and biases `x`.

    Parameters
    ----------
    net : Network
        The network, which is not modified.
    x : array_like, shape (N,)
        ``net.numWeightElements`` finite values, in the order of `getx`.

    Returns
    -------
    Network
        The modified copy of `net`.
    """
    net = setwb(net, x)
    net.weights = net.weights[get_classic_order(net).argsort()]
    return net
