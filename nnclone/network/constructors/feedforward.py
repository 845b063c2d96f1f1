"""Constructors of feed-forward networks, in the call forms of all three toolbox generations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.core.arrays import (
    Array,
    is_cell,
    is_finite,
)
from nnclone.core.releases import get_current_release
from nnclone.data.random.streams import draw_uniform

from ..functions.initialization import initialize_weights, reject_column_vectors
from ..model.named_rows import record_row_names
from ..model.network import Network
from ..model.ports import compute_row_ranges
from ..model.templates import cache_template
from ..simulation.signals import parse_inputs_and_targets, parse_signals, reject_infinite
from .arguments import (
    is_classic_call,
    parse_input_ranges,
    parse_layer_sizes,
    parse_options,
    parse_transfer_functions,
    resolve_optional_name,
)

DEFAULT_PROCESSING = ("removeconstantrows", "mapminmax")
RECORD_PLOT_FUNCTIONS = ("plotperform", "plottrainstate")
CLASSIC_OPTIONS = ("TF", "BTF", "BLF", "PF")
DATA_OPTIONS = (*CLASSIC_OPTIONS, "IPF", "OPF", "DDF")


@cache_template
def create_layered_network(
    sizes: Sequence[int],
    transfer_functions: Sequence[str],
    trainFcn: Any = None,
    learnFcn: Any = None,
    performFcn: Any = None,
    is_cascade: bool = False,
) -> Network:
    """Create a network of consecutive layers with biases, one layer for each of `sizes`.

    If `is_cascade` is true, each layer is connected to all earlier layers.
    """
    trainFcn = resolve_optional_name(trainFcn, "trainlm", "training")
    learnFcn = resolve_optional_name(learnFcn, "learngdm", "learning")
    performFcn = resolve_optional_name(performFcn, "mse", "performance")
    layer_count = len(sizes)
    net = Network(1, layer_count)
    keys = [("outputs", layer_count, 1)]
    for i, (size, function) in enumerate(zip(sizes, transfer_functions, strict=True), 1):
        layer = net.layers[i]
        layer.size, layer.transferFcn, layer.initFcn = size, function, "initnw"
        sources = range(1, i) if is_cascade else range(max(i - 1, 1), i)
        keys.append(("b", i, 1))
        if is_cascade or i == 1:
            keys.append(("IW", i, 1))
        keys += [("LW", i, j) for j in sources]
    net.set_connections(dict.fromkeys(keys, True))
    for key in net.weight_slices:
        net.components[key].learnFcn = learnFcn
    net.trainFcn, net.performFcn = trainFcn, performFcn
    net.plotFcns = (*RECORD_PLOT_FUNCTIONS, "plotregression")
    net.adaptFcn = get_current_release().adapt_function
    return net


@cache_template
def _build_classic_network(
    function: str,
    PR: Any,
    args: Sequence[Any],
    kwargs: dict[str, Any],
    trainFcn: str,
    is_cascade: bool,
) -> Network:
    ranges, sizes = parse_input_ranges(PR), parse_layer_sizes(args[0])
    if not sizes:
        raise ValueError(f"{function} got no layer sizes; expected a list such as [6, 1].")
    TF, BTF, BLF, PF = parse_options(function, CLASSIC_OPTIONS, args[1:], kwargs)
    transfer_functions = parse_transfer_functions(TF, ["tansig"] * len(sizes))
    net = create_layered_network(sizes, transfer_functions, BTF or trainFcn, BLF, PF, is_cascade)
    net.input.fit(ranges)
    net.console = "classic"
    return record_row_names(net, PR)


@cache_template
def _build_scaled_network(input_ranges: Array, target_ranges: Array, *architecture: Any) -> Network:
    """Call `create_layered_network` with `architecture`, then add scaling and division."""
    net = create_layered_network(*architecture)
    for port, ranges in ((net.input, input_ranges), (net.output, target_ranges)):
        port.set_default_steps(*DEFAULT_PROCESSING)
        port.fit(ranges)
    net.divideFcn = "dividerand"
    return net


def build_network(
    function: str,
    P: Any,
    args: Sequence[Any],
    kwargs: dict[str, Any],
    output_function: str = "purelin",
    trainFcn: str = "trainlm",
    is_cascade: bool = False,
    is_classic: bool | None = None,
) -> Network:
    """Build a network with zero weights from the `newff`-style arguments `P` and `args`."""
    if not args:
        raise TypeError(f"Expected {function}(PR, sizes, ...) or {function}(P, T, sizes, ...).")
    if is_classic_call(P, args) if is_classic is None else is_classic:
        return _build_classic_network(function, P, args, kwargs, trainFcn, is_cascade)
    sizes = parse_layer_sizes(args[1] if len(args) > 1 else kwargs.pop("S", []))
    TF, BTF, BLF, PF, IPF, OPF, DDF = parse_options(function, DATA_OPTIONS, args[2:], kwargs)
    transfer_functions = parse_transfer_functions(TF, ["tansig"] * len(sizes) + [output_function])
    if not is_cell(P) and not is_cell(args[0]) and np.shape(P)[1:] == (2,):
        # newff(minmax(P), T, ...): the data only sets sizes and ranges, so the counts may differ.
        x, t = parse_signals(P, [0], "P").arrays[0], parse_signals(args[0], [0], "T").arrays[0]
    else:
        x, t = (data.arrays[0] for data in parse_inputs_and_targets(P, args[0], [0], [0]))
    reject_column_vectors(x, t)
    ranges = compute_row_ranges(x), compute_row_ranges(t)
    if not all(map(is_finite, ranges)):
        reject_infinite(x, "P")
        reject_infinite(t, "T")
    net = _build_scaled_network(
        *ranges, (*sizes, 0), transfer_functions, BTF or trainFcn, BLF, PF, is_cascade
    )
    for port, data, functions in ((net.input, x, IPF), (net.output, t, OPF)):
        port.store_example(data)
        if functions is not None:
            port.processFcns = functions
    if DDF is not None:
        net.divideFcn = DDF
    return record_row_names(net, P, args[0])


def initialize_network(net: Network) -> Network:
    initialize_weights(net)
    return net


def newff(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create a feed-forward network. There are two call forms.

    ``newff(PR, sizes, TF, BTF, BLF, PF)`` is the classic form. PR has a row [min, max] for each
    input, as from `minmax`. The data are neither scaled nor divided.

    ``newff(P, T, hidden, TF, BTF, BLF, PF, IPF, OPF, DDF)`` is the data form, which takes the input
    and output sizes from P and T.

    Parameters
    ----------
    P : array_like, shape (R, 2) or (R, Q)
        The input ranges PR in the classic form, or the inputs in the data form.
    sizes : list of int
        The neuron count of every layer, including the output layer.
    T : array_like, shape (S, Q)
        The targets.
    hidden : int or list of int
        The neuron counts of the hidden layers.
    TF : list of str, optional
        Each layer's transfer function: 'tansig' by default, except for a 'purelin' output in the
        data form.
    BTF, BLF, PF : str, optional
        The training function ('trainlm'), learning function ('learngdm') and performance
        function ('mse').
    IPF, OPF : list of str, optional
        The input and output processing functions. By default, constant rows are removed and the
        others are scaled to [-1, 1].
    DDF : str, default 'dividerand'
        The division function.

    Returns
    -------
    Network
        The network, with its initial weights.

    Examples
    --------
    >>> net = newff([0, 7], [6, 1], ['logsig', 'purelin'], 'traingd')
    """
    return initialize_network(build_network("newff", P, args, kwargs))


def newcf(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create a `newff` network in which each layer reads the input and every earlier layer.

    Parameters
    ----------
    P : array_like, shape (R, 2) or (R, Q)
        The input ranges PR in the classic form, or the inputs in the data form.
    *args, **kwargs
        The remaining arguments of the call form. See `newff` for TF and those after it, which may
        also be keywords.

    Returns
    -------
    Network
        The network, with its initial weights.
    """
    return initialize_network(build_network("newcf", P, args, kwargs, is_cascade=True))


def newfit(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create a function fitting network: ``newfit(P, T, hidden, ...)``, as in `newff`.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        The inputs, a column for each sample.
    *args, **kwargs
        The remaining arguments of the call form. See `newff` for TF and those after it, which may
        also be keywords.

    Returns
    -------
    Network
        The network, with its initial weights.
    """
    return initialize_network(build_network("newfit", P, args, kwargs, is_classic=False))


def newpr(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create a network for pattern recognition: ``newpr(P, T, hidden, ...)``.

    This is the data form of `newff`, with a 'tansig' output layer and 'trainscg' as defaults.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        The inputs, a column for each sample.
    *args, **kwargs
        The remaining arguments of the call form. See `newff` for TF and those after it, which may
        also be keywords.

    Returns
    -------
    Network
        The network, with its initial weights.
    """
    return initialize_network(
        build_network("newpr", P, args, kwargs, "tansig", "trainscg", is_classic=False)
    )


@cache_template
def create_unconfigured_network(
    name: str, hiddenSizes: Any, trainFcn: Any, is_cascade: bool = False
) -> Network:
    """Create a network that takes its input and output sizes from the first training data."""
    sizes = parse_layer_sizes(hiddenSizes, "The hidden sizes")
    net = create_layered_network(
        (*sizes, 0), ["tansig"] * len(sizes) + ["purelin"], trainFcn, is_cascade=is_cascade
    )
    net.name, net.divideFcn = name, "dividerand"
    net.plotFcns = (*RECORD_PLOT_FUNCTIONS, "ploterrhist", "plotregression")
    for i, layer in net.get_components("layers").items():
        layer.name = "Output" if i > len(sizes) else f"Hidden {i}" if len(sizes) > 1 else "Hidden"
    for port in (net.input, net.output):
        port.set_default_steps(*DEFAULT_PROCESSING)
    return net


def feedforwardnet(hiddenSizes: Any = 10, trainFcn: Any = "trainlm") -> Network:
    """Create a network of 'tansig' hidden layers and a linear output layer.

    Inputs and targets are scaled to [-1, 1]. Training divides the samples 70/15/15 at random, and
    stops early when the validation error stops falling.

    Parameters
    ----------
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    return initialize_network(
        create_unconfigured_network("Feed-Forward Neural Network", hiddenSizes, trainFcn)
    )


def fitnet(hiddenSizes: Any = 10, trainFcn: Any = "trainlm") -> Network:
    """Create a `feedforwardnet` for function fitting.

    Parameters
    ----------
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    net = create_unconfigured_network("Function Fitting Neural Network", hiddenSizes, trainFcn)
    net.plotFcns = (*net.plotFcns, "plotfit")
    return initialize_network(net)


def cascadeforwardnet(hiddenSizes: Any = 10, trainFcn: Any = "trainlm") -> Network:
    """Create a `feedforwardnet` in which each layer reads the input and every earlier layer.

    Parameters
    ----------
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    return initialize_network(
        create_unconfigured_network("Cascade-Forward Neural Network", hiddenSizes, trainFcn, True)
    )


def patternnet(
    hiddenSizes: Any = 10, trainFcn: Any = "trainscg", performFcn: Any = "crossentropy"
) -> Network:
    """Create a classifier for one-hot targets: a `feedforwardnet` with a 'softmax' output layer.

    With one row of targets the output is 'logsig'.

    Parameters
    ----------
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    trainFcn : str, default 'trainscg'
        The training function.
    performFcn : str, default 'crossentropy'
        The performance function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    net = _build_pattern_network(hiddenSizes, trainFcn, performFcn)
    # MATLAB's patternnet draws as if it first initialized a network of one input and one output.
    sizes = [net.weight_slices["b", i, 1].row_count for i in range(1, net.numLayers)] or [0]
    draw_uniform(sizes[0] + sizes[-1] + 1)
    return initialize_network(net)


@cache_template
def _build_pattern_network(hiddenSizes: Any, trainFcn: Any, performFcn: Any) -> Network:
    net = create_unconfigured_network("Pattern Recognition Neural Network", hiddenSizes, trainFcn)
    net.performFcn = performFcn
    net.plotFcns = (*RECORD_PLOT_FUNCTIONS, "ploterrhist", "plotconfusion", "plotroc")
    net.output.set_default_steps()
    net.layers[net.numLayers].transferFcn = "softmax"
    return net
