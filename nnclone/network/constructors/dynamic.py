"""Constructors of networks with delays."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from nnclone.core.arrays import is_cell
from nnclone.core.suggestions import resolve_function_name

from ..model.components import validate_delays
from ..model.network import Network
from ..model.templates import cache_template
from ..simulation.signals import is_empty
from .arguments import is_classic_call, is_function_name_argument, parse_input_ranges
from .feedback import closeloop
from .feedforward import build_network, create_unconfigured_network, initialize_network

FEEDBACK_MODES = dict.fromkeys(["open", "closed", "none"])


def timedelaynet(
    inputDelays: Any = (1, 2), hiddenSizes: Any = 10, trainFcn: Any = "trainlm"
) -> Network:
    """Create a `feedforwardnet` that reads delayed inputs. `preparets` arranges its data.

    Parameters
    ----------
    inputDelays : list of int, default (1, 2)
        The delays of the input, each 0 or more.
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    return initialize_network(_build_timedelaynet(inputDelays, hiddenSizes, trainFcn))


@cache_template
def _build_timedelaynet(inputDelays: Any, hiddenSizes: Any, trainFcn: Any) -> Network:
    net = _create_time_series_network("Time Delay Neural Network", hiddenSizes, trainFcn)
    net.inputWeights[1, 1].delays = _parse_delays(inputDelays, "inputDelays")
    return net


def distdelaynet(
    delays: Any = ((1, 2), (1, 2)), hiddenSizes: Any = 10, trainFcn: Any = "trainlm"
) -> Network:
    """Create a `timedelaynet` with a tapped delay line before every layer.

    Parameters
    ----------
    delays : list of list of int, default ((1, 2), (1, 2))
        A list of delays for each layer, including the output layer.
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    return _set_layer_delays(
        _create_time_series_network("Distributed Delay Neural Network", hiddenSizes, trainFcn),
        delays,
    )


def newdtdnn(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create a `newff` network with a tapped delay line before every layer.

    The forms are ``newdtdnn(PR, sizes, D, TF, ...)`` and ``newdtdnn(P, T, hidden, D, TF, ...)``. D
    has a list of delays for each layer.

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
    if len(args) < 2:
        raise TypeError("Expected newdtdnn(PR, sizes, D, ...) or newdtdnn(P, T, hidden, D, ...).")
    is_classic = len(args) == 2 or is_empty(args[2]) or is_function_name_argument(args[2])
    delays_index = 1 if is_classic else 2
    net = build_network(
        "newdtdnn",
        P,
        [*args[:delays_index], *args[delays_index + 1 :]],
        kwargs,
        is_classic=is_classic,
    )
    return _set_layer_delays(net, args[delays_index])


def _set_layer_delays(net: Network, delays: Any) -> Network:
    delay_lists = list(
        delays.flat if is_cell(delays) else delays if np.iterable(delays) else [delays]
    )
    if len(delay_lists) != net.numLayers:
        raise ValueError(
            f"Got {len(delay_lists)} list(s) of delays for {net.numLayers} layers. Each layer "
            "needs one, the output layer too, as in [[0, 1, 2], [0, 1]]."
        )
    for i, layer_delays in enumerate(delay_lists, 1):
        weight = net.layerWeights[i, i - 1] if i > 1 else net.inputWeights[1, 1]
        weight.delays = _parse_delays(layer_delays, "delays")
    return initialize_network(net)


def narnet(
    feedbackDelays: Any = (1, 2),
    hiddenSizes: Any = 10,
    feedbackMode: Any = "open",
    trainFcn: Any = "trainlm",
) -> Network:
    """Create a network that predicts a series from its past: y(t) = f(y(t-1), y(t-2), ...).

    In open loop it reads the measured values, and trains quickly; after `closeloop` it reads its
    own predictions. Prepare its data with ``preparets(net, [], [], y)``.

    Parameters
    ----------
    feedbackDelays : list of int, default (1, 2)
        The delays of the fed-back output, each 1 or more.
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    feedbackMode : {'open', 'closed', 'none'}, default 'open'
        Whether the network reads the measured outputs ('open') or its own predictions ('closed').
        With 'none' the last input is an ordinary input.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    return initialize_network(_build_narnet(feedbackDelays, hiddenSizes, feedbackMode, trainFcn))


@cache_template
def _build_narnet(
    feedbackDelays: Any, hiddenSizes: Any, feedbackMode: Any, trainFcn: Any
) -> Network:
    net = _create_time_series_network("NAR Neural Network", hiddenSizes, trainFcn)
    net.plotFcns = net.plotFcns[:-1]  # plotinerrcorr needs an external input
    return _connect_feedback(net, feedbackDelays, feedbackMode)


def narxnet(
    inputDelays: Any = (1, 2),
    feedbackDelays: Any = (1, 2),
    hiddenSizes: Any = 10,
    feedbackMode: Any = "open",
    trainFcn: Any = "trainlm",
) -> Network:
    """Create a `narnet` with an external input x.

    Prepare its data with ``preparets(net, x, [], y)``.

    Parameters
    ----------
    inputDelays : list of int, default (1, 2)
        The delays of the input, each 0 or more.
    feedbackDelays : list of int, default (1, 2)
        The delays of the fed-back output, each 1 or more.
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    feedbackMode : {'open', 'closed', 'none'}, default 'open'
        Whether the network reads the measured outputs ('open') or its own predictions ('closed').
        With 'none' the last input is an ordinary input.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    return initialize_network(
        _build_narxnet(inputDelays, feedbackDelays, hiddenSizes, feedbackMode, trainFcn)
    )


@cache_template
def _build_narxnet(
    inputDelays: Any, feedbackDelays: Any, hiddenSizes: Any, feedbackMode: Any, trainFcn: Any
) -> Network:
    net = _create_time_series_network("NARX Neural Network", hiddenSizes, trainFcn)
    net.input.name, net.inputWeights[1, 1].delays = "x", _parse_delays(inputDelays, "inputDelays")
    _add_input(net)
    return _connect_feedback(net, feedbackDelays, feedbackMode)


def layrecnet(
    layerDelays: Any = (1, 2), hiddenSizes: Any = 10, trainFcn: Any = "trainlm"
) -> Network:
    """Create a network whose hidden layers also read their own delayed outputs.

    Training uses the exact gradient through time.

    Parameters
    ----------
    layerDelays : list of int, default (1, 2)
        The delays of each hidden layer's connection to itself, each 1 or more.
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    name = "Layer Recurrent Neural Network"
    return initialize_network(
        _build_recurrent_network(name, layerDelays, hiddenSizes, trainFcn, "defaultderiv")
    )


def elmannet(
    layerDelays: Any = (1, 2), hiddenSizes: Any = 10, trainFcn: Any = "trainlm"
) -> Network:
    """Create a `layrecnet` with Elman's gradient, which treats delayed outputs as constants.

    Parameters
    ----------
    layerDelays : list of int, default (1, 2)
        The delays of each hidden layer's connection to itself, each 1 or more.
    hiddenSizes : int or list of int, default 10
        The number of neurons in each hidden layer.
    trainFcn : str, default 'trainlm'
        The training function.

    Returns
    -------
    Network
        The network. `configure` or the first `train` sets its input and output sizes.
    """
    name = "Elman Neural Network"
    return initialize_network(
        _build_recurrent_network(name, layerDelays, hiddenSizes, trainFcn, "staticderiv")
    )


@cache_template
def _build_recurrent_network(
    name: str, layerDelays: Any, hiddenSizes: Any, trainFcn: Any, derivFcn: str
) -> Network:
    net = _create_time_series_network(name, hiddenSizes, trainFcn)
    return _connect_recurrent_layers(net, layerDelays, derivFcn)


def newelm(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create an Elman network, in which each hidden layer reads its own previous output.

    The call forms are those of `newff`, but BTF defaults to 'traingdx'. The gradient treats the
    previous output as a constant. The columns of a matrix are independent samples, so the network
    keeps state only within a sequence (`con2seq`).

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
    net = build_network("newelm", P, args, kwargs, trainFcn="traingdx")
    return initialize_network(_connect_recurrent_layers(net, 1, "staticderiv"))


def newlrn(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create a `newelm` network that uses the exact gradient, with BTF defaulting to 'trainlm'.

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
    net = build_network("newlrn", P, args, kwargs)
    return initialize_network(_connect_recurrent_layers(net, 1, "defaultderiv"))


def newfftd(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create a `newff` network that reads its input at the delays ID.

    The forms are ``newfftd(PR, ID, sizes, TF, ...)`` and ``newfftd(P, T, ID, hidden, TF, ...)``.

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
    net, [delays] = _build_delay_network("newfftd", ["ID"], P, args, kwargs)
    net.inputWeights[1, 1].delays = delays
    return initialize_network(net)


def newffd(*args: Any, **kwargs: Any) -> NoReturn:
    """Raise a ValueError that suggests `newfftd`, which some handouts misspell as newffd.

    Parameters
    ----------
    *args, **kwargs
        Ignored.
    """
    raise ValueError(
        "The toolbox has no newffd. The feed-forward network with input delays is newfftd: "
        "newfftd(PR, delays, sizes, ...)."
    )


def newnarxsp(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create an open-loop NARX network with the input delays ID and the output delays OD.

    The forms are ``newnarxsp([PRx, PRy], ID, OD, sizes, TF, ...)``, with the ranges of the input
    and of the output, and ``newnarxsp(P, T, ID, OD, hidden, TF, ...)``.

    Parameters
    ----------
    P : array_like
        The pair [PRx, PRy] of range matrices, or the inputs (R x Q).
    *args, **kwargs
        The remaining arguments of the call form. See `newff` for TF and those after it, which may
        also be keywords.

    Returns
    -------
    Network
        The network, with its initial weights.
    """
    ranges = None
    pair = P.ravel() if is_cell(P) else P if isinstance(P, list | tuple) else ()
    are_ranges = len(pair) == 2 and all(np.shape(x)[-1:] == (2,) for x in pair)
    if are_ranges and is_classic_call(pair[0], args, 2):
        P, ranges = pair[0], parse_input_ranges(pair[1])
    return _build_narx_network("newnarxsp", P, args, kwargs, ranges)


def newnarx(P: Any, *args: Any, **kwargs: Any) -> Network:
    """Create a closed-loop NARX network with the input delays ID and the output delays OD.

    The forms are ``newnarx(PR, ID, OD, sizes, TF, ...)`` and
    ``newnarx(P, T, ID, OD, hidden, TF, ...)``.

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
    return closeloop(_build_narx_network("newnarx", P, args, kwargs, None))


def _parse_delays(value: Any, name: str, min_delay: int = 0) -> np.ndarray:
    delays = validate_delays(value, name)
    if delays.size and delays.min() < min_delay:
        raise ValueError(
            f"{name} is {delays}; expected delays of {min_delay} or more, such as [1, 2]."
        )
    return delays


def _create_time_series_network(name: str, hiddenSizes: Any, trainFcn: Any) -> Network:
    net = create_unconfigured_network(name, hiddenSizes, trainFcn)
    net.divideMode = "time"
    net.plotFcns = (*net.plotFcns, "plotresponse", "ploterrcorr", "plotinerrcorr")
    return net


def _build_delay_network(
    function: str, names: Sequence[str], P: Any, args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[Network, list[np.ndarray]]:
    """Return the network and the delay lists for a `newff`-style call of `function`.

    In `args`, the delays precede the layer sizes.
    """
    is_classic = len(args) > len(names) and is_classic_call(P, args, len(names))
    start = 0 if is_classic else 1
    stop = start + len(names)
    if len(args) < stop:
        argument_list = f"{', '.join(names)}, sizes, ..."
        raise TypeError(
            f"Expected {function}(PR, {argument_list}) or {function}(P, T, {argument_list})."
        )
    delays = [_parse_delays(*pair) for pair in zip(args[start:stop], names, strict=True)]
    return build_network(
        function, P, [*args[:start], *args[stop:]], kwargs, is_classic=is_classic
    ), delays


def _build_narx_network(
    function: str, P: Any, args: Sequence[Any], kwargs: Any, ranges: Any
) -> Network:
    net, (input_delays, output_delays) = _build_delay_network(
        function, ["ID", "OD"], P, args, kwargs
    )
    net.inputWeights[1, 1].delays = input_delays
    _add_input(net)
    feedback_input = net.inputs[2]
    feedback_input.copy_processing(net.output)
    feedback_input.size = net.output.size
    if ranges is not None:
        if len(ranges) != feedback_input.size:
            raise ValueError(
                f"Got {len(ranges)} output range(s) for {feedback_input.size} output(s)."
            )
        feedback_input.range = ranges
    return initialize_network(_connect_feedback(net, output_delays, "open"))


def _add_input(net: Network) -> None:
    net.numInputs = 2
    net.inputConnect[1, 2] = True
    net.inputs[2].copy_processing(net.input)
    net.inputWeights[1, 2].learnFcn = net.inputWeights[1, 1].learnFcn


def _connect_feedback(net: Network, delays: Any, mode: Any) -> Network:
    """Connect the output of `net` to its last input, with `delays` and the feedback `mode`."""
    mode = resolve_function_name(mode, FEEDBACK_MODES, "feedback mode")
    feedback_input, output = net.inputs[net.numInputs], net.output
    net.inputWeights[1, net.numInputs].delays = _parse_delays(delays, "feedbackDelays", min_delay=1)
    feedback_input.name = output.name = "y"
    if mode != "none":
        feedback_input.feedbackOutput, output.feedbackInput = net.numLayers, net.numInputs
        output.feedbackMode = "open"
    return closeloop(net) if mode == "closed" else net


def _connect_recurrent_layers(net: Network, delays: Any, derivFcn: str) -> Network:
    delays = _parse_delays(delays, "layerDelays", min_delay=1)
    for i in range(1, net.numLayers):
        net.layerConnect[i, i] = True
        weight = net.layerWeights[i, i]
        weight.delays, weight.learnFcn = delays, net.inputWeights[1, 1].learnFcn
    net.derivFcn = derivFcn
    return net
