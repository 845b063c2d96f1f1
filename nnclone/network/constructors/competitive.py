"""Constructors of competitive layers, self-organizing maps and LVQ networks."""

from typing import Any

import numpy as np

from nnclone.core.arrays import is_cell, to_float_array
from nnclone.core.releases import get_current_release
from nnclone.core.suggestions import resolve_function_name
from nnclone.core.validation import accept_name_value_pairs, require_scalar
from nnclone.data.topology import parse_dimensions, validate_neuron_count

from ..functions.weight_functions import build_class_matrix
from ..model.named_rows import record_row_names
from ..model.network import Network
from ..model.ports import compute_row_ranges
from ..simulation.signals import default_if_empty, is_empty, parse_example_inputs
from .arguments import is_function_name_argument, parse_layer_sizes
from .feedforward import initialize_network

SOM_PLOT_FUNCTIONS = (
    "plotsomtop",
    "plotsomnc",
    "plotsomnd",
    "plotsomplanes",
    "plotsomhits",
    "plotsompos",
)
BATCH_EPOCHS = 200


def _create_competitive_network(
    learnFcn: str, trainFcn: str, layer_count: int = 1, **learnParam: Any
) -> Network:
    """Create a network of `layer_count` layers whose first layer is competitive."""
    net = Network(1, layer_count)
    keys = [("IW", 1, 1), ("outputs", layer_count, 1)]
    if layer_count > 1:
        keys.append(("LW", 2, 1))
    net.set_connections(dict.fromkeys(keys, True))
    net.layers[1].transferFcn, weight = "compet", net.inputWeights[1, 1]
    weight.weightFcn, weight.initFcn, weight.learnFcn = "negdist", "midpoint", learnFcn
    weight.learnParam = {name: x for name, x in learnParam.items() if not is_empty(x)}
    net.trainFcn, net.adaptFcn = trainFcn, get_current_release().adapt_function
    return net


def _parse_neuron_count(value: Any, default: Any = None) -> int:
    sizes = parse_layer_sizes(default_if_empty(value, default or []), "The neurons")
    if len(sizes) != 1:
        raise ValueError(f"The neurons are {list(sizes)!s:.60}; expected one number.")
    return sizes[0]


def _configure_from_ranges(net: Network, P: Any, function: str) -> Network:
    net.input.fit(compute_row_ranges(parse_example_inputs(P, function)))
    net.console = "classic"
    return initialize_network(record_row_names(net, P))


def _create_kohonen_network(
    neuron_count: int, lr: Any, conscience_rate: Any, trainFcn: str
) -> Network:
    net = _create_competitive_network("learnk", trainFcn, lr=lr)
    net.layers[1].size, net.biasConnect[1] = neuron_count, True
    bias = net.biases[1]
    bias.initFcn, bias.learnFcn = "initcon", "learncon"
    bias.learnParam.lr = default_if_empty(conscience_rate, bias.learnParam.lr)
    return net


@accept_name_value_pairs
def competlayer(numClasses: Any = 5, kohonenLR: Any = 0.01, conscienceLR: Any = 0.001) -> Network:
    """Create a competitive layer, which clusters samples without targets: ``net = train(net, p)``.

    The neuron nearest to a sample wins, and its weights move towards the sample (`learnk`). The
    biases favor neurons that seldom win (`learncon`).

    Parameters
    ----------
    numClasses : int, default 5
        The number of neurons, and so of clusters.
    kohonenLR : float, default 0.01
        The learning rate of the weights.
    conscienceLR : float, default 0.001
        The learning rate of the biases.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    net = _create_kohonen_network(
        _parse_neuron_count(numClasses, 5), kohonenLR, conscienceLR, "trainru"
    )
    net.name, net.trainParam.epochs = "Competitive Layer", 500
    return initialize_network(net)


def newc(PR: Any, S: Any, KLR: Any = 0.01, CLR: Any = 0.001, *extra_args: Any) -> Network:
    """Create a `competlayer` whose weights start at the midpoint of the input ranges.

    Parameters
    ----------
    PR : array_like, shape (R, 2) or (R, Q)
        A row [min, max] for each input, or the inputs themselves.
    S : int
        The number of neurons.
    KLR : float, default 0.01
        The learning rate of the weights (`learnk`).
    CLR : float, default 0.001
        The learning rate of the biases (`learncon`).
    *extra_args
        Rejected: they indicate that `newcf` was intended.

    Returns
    -------
    Network
        The network, with its initial weights.

    Examples
    --------
    >>> net = newc([[0, 1], [0, 1]], 2)
    """
    if (
        extra_args
        or is_cell(S)
        or np.size(S) > 1
        or any(map(is_function_name_argument, (KLR, CLR)))
    ):
        raise TypeError(
            "newc(PR, S, KLR, CLR) makes a competitive layer of S neurons, but it got layer sizes, "
            "targets or function names. For a cascade-forward network, use newcf."
        )
    return _configure_from_ranges(
        _create_kohonen_network(_parse_neuron_count(S), KLR, CLR, "trainr"), PR, "newc"
    )


def _set_lattice(net: Network, dimensions: Any, topology: Any, distance: Any) -> Network:
    validate_neuron_count(
        int(np.prod(parse_layer_sizes(parse_dimensions(dimensions), "The dimensions"), dtype=float))
    )
    layer = net.layers[1]
    layer.dimensions = dimensions
    layer.topologyFcn = default_if_empty(topology, "hextop")
    layer.distanceFcn = default_if_empty(distance, "linkdist")
    _ = layer.positions  # random ones are drawn now, not at their first use
    net.plotFcns = SOM_PLOT_FUNCTIONS
    return net


def _create_batch_som(step_count: Any, neighborhood_radius: Any) -> Network:
    net = _create_competitive_network(
        "learnsomb", "trainbu", steps=step_count, init_neighborhood=neighborhood_radius
    )
    net.inputWeights[1, 1].initFcn, net.trainParam.epochs = "initsompc", BATCH_EPOCHS
    return net


@accept_name_value_pairs
def selforgmap(
    dimensions: Any = (8, 8),
    coverSteps: Any = 100,
    initNeighbor: Any = 3,
    topologyFcn: Any = "hextop",
    distanceFcn: Any = "linkdist",
) -> Network:
    """Create a self-organizing map (Kohonen, 1982), in which adjacent neurons win similar samples.

    The weights start along the principal components of the data. Training runs 200 batch epochs of
    `learnsomb`.

    Parameters
    ----------
    dimensions : list of int, default (8, 8)
        The number of neurons along each dimension of the lattice.
    coverSteps : int, default 100
        The number of epochs over which the neighborhood radius shrinks to 1.
    initNeighbor : float, default 3
        The initial neighborhood radius.
    topologyFcn : str, default 'hextop'
        The function that computes the neuron positions.
    distanceFcn : str, default 'linkdist'
        The function that computes distances between the positions.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    net = _create_batch_som(coverSteps, initNeighbor)
    net.name = "Self-Organizing Map"
    return initialize_network(
        _set_lattice(net, default_if_empty(dimensions, (8, 8)), topologyFcn, distanceFcn)
    )


def newsom(
    P: Any, D: Any = (5, 8), TFCN: Any = "hextop", DFCN: Any = "linkdist", *settings: Any
) -> Network:
    """Create a self-organizing map. There are two call forms.

    ``newsom(PR, D, TFCN, DFCN, OLR, OSTEPS, TLR, TND)`` is the classic form, which updates after
    each sample by `learnsom`. ``newsom(P, D, TFCN, DFCN, STEPS, IN)`` gives a `selforgmap` that is
    configured for the inputs P.

    Parameters
    ----------
    P : array_like, shape (R, 2) or (R, Q)
        The input ranges PR in the classic form, or the inputs in the data form.
    D : list of int, default (5, 8)
        The number of neurons along each dimension of the lattice.
    TFCN : str, default 'hextop'
        The topology function.
    DFCN : str, default 'linkdist'
        The distance function.
    *settings : float
        The parameters of `learnsom`: OLR (0.9), OSTEPS (1000), TLR (0.02) and TND (1). In the data
        form, those of `learnsomb`: STEPS (100) and IN (3).

    Returns
    -------
    Network
        The network, with its initial weights.
    """
    x, names = parse_example_inputs(P, "newsom"), ("order_lr", "order_steps", "tune_lr", "tune_nd")
    if len(settings) > len(names):
        raise TypeError("After DFCN, newsom takes OLR, OSTEPS, TLR, TND, or else STEPS, IN.")
    is_classic = x.shape[1] == 2 or get_current_release().name == "classic"
    if settings and not is_empty(settings[0]):  # a rate, or a number of steps?
        is_classic = require_scalar(settings[0], "Argument 5 of newsom") <= 1
    lattice_args = default_if_empty(D, (5, 8)), TFCN, DFCN
    if is_classic or len(settings) > 2:
        net = _create_competitive_network(
            "learnsom", "trainr", 1, **dict(zip(names, settings, strict=False))
        )
        return _configure_from_ranges(_set_lattice(net, *lattice_args), P, "newsom")
    net = _set_lattice(_create_batch_som(*(*settings, None, None)[:2]), *lattice_args)
    net.input.exampleInput = x
    return initialize_network(record_row_names(net, P))


def _create_lvq_network(neuron_count: int, lr: Any, learnFcn: Any) -> Network:
    rules = dict.fromkeys(["learnlv1", "learnlv2"])
    name = resolve_function_name(
        default_if_empty(learnFcn, "learnlv1"), rules, "LVQ learning function"
    )
    net = _create_competitive_network(name, "trainr", 2, lr=lr)
    net.layers[1].size = neuron_count
    return net


@accept_name_value_pairs
def lvqnet(hiddenSize: Any = 10, lvqLR: Any = 0.01, lvqLF: Any = "learnlv1") -> Network:
    """Create a learning vector quantization network, which classifies by the nearest prototype.

    Targets have a row for each class, as from `ind2vec`. Configuration assigns the prototypes to
    the classes in proportion to the class frequencies.

    Parameters
    ----------
    hiddenSize : int, default 10
        The number of prototypes.
    lvqLR : float, default 0.01
        The learning rate.
    lvqLF : {'learnlv1', 'learnlv2'}, default 'learnlv1'
        The learning function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    net = _create_lvq_network(_parse_neuron_count(hiddenSize, 10), lvqLR, lvqLF)
    net.name, net.layerWeights[2, 1].initFcn = "Learning Vector Quantization Network", "initlvq"
    return initialize_network(net)


def newlvq(PR: Any, S1: Any, PC: Any, LR: Any = 0.01, LF: Any = "learnlv1") -> Network:
    """Create an `lvqnet` from input ranges and class fractions.

    Parameters
    ----------
    PR : array_like, shape (R, 2) or (R, Q)
        A row [min, max] for each input, or the inputs themselves.
    S1 : int
        The number of prototypes.
    PC : array_like, shape (class count,)
        The fraction of the prototypes for each class. The fractions sum to 1.
    LR : float, default 0.01
        The learning rate.
    LF : {'learnlv1', 'learnlv2'}, default 'learnlv1'
        The learning function.

    Returns
    -------
    Network
        The network, with its initial weights.

    Examples
    --------
    >>> net = newlvq([[-3, 3], [-2, 2]], 4, [0.6, 0.4])
    """
    net, class_fractions = (
        _create_lvq_network(_parse_neuron_count(S1), LR, LF),
        to_float_array(PC, "PC").ravel(),
    )
    if not (np.all(class_fractions >= 0) and abs(class_fractions.sum() - 1) <= 0.02):
        raise ValueError(
            f"PC is {class_fractions.tolist()!s:.60}; expected each class's fraction of the "
            "samples, summing to 1, such as [0.6, 0.4]."
        )
    net.layers[2].size = len(class_fractions)
    net.LW[2, 1] = build_class_matrix(net.layers[1].size, class_fractions)
    return _configure_from_ranges(net, PR, "newlvq")
