"""Toolbox 4's interface for a training function in a .m file, and the utilities that it calls.

Signals are cells with a column for each of TS time steps, and each item has Q columns::

    Pd{i,j,ts}   the delayed inputs of the weight from input j to layer i
    Tl{i,ts}     the targets of layer i, and El{i,ts} its errors
    Ai{i,k}      the delay states of layer i; Ac{i,k} is those, then its outputs
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.struct import Struct
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import get_session
from nnclone.mscript.semantics.values import (
    Handle,
    Value,
    describe_value,
    is_cell,
    normalize_value,
    to_doubles,
    to_integer,
    to_text,
)
from nnclone.network.functions.initialization import require_network
from nnclone.network.functions.performance import perform
from nnclone.network.model.network import Network
from nnclone.network.model.parameters import Fields
from nnclone.network.model.weight_vector import get_classic_order
from nnclone.network.simulation.numpy_forward import compute_activations
from nnclone.network.simulation.plan import get_plan
from nnclone.network.simulation.signals import is_empty, split_rows, to_cell_sequence
from nnclone.training.algorithm import Algorithm
from nnclone.training.derivatives import defaultderiv
from nnclone.training.setup import TrainingSetup

from .conversion import NetworkValue, to_argument

EMPTY = np.empty((0, 0))
SIMULATION_SOURCE = """\
function [perf, El, Ac, N, LWZ, IWZ, BZ] = simulate_network(net, Pd, Ai, Tl, Q, TS)
[perf, El, Ac, N, BZ, IWZ, LWZ] = calcperf(net, getx(net), Pd, Tl, Ai, Q, TS);
"""


def _create_cell(*shape: int) -> np.ndarray:
    cell = np.empty(shape, object)
    cell.fill(EMPTY)
    return cell


def _require_cell(value: Value, name: str, *shape: int) -> np.ndarray:
    if not np.prod(shape):
        return _create_cell(*shape)
    if not is_cell(value) or value.size != np.prod(shape):
        expected = "x".join(map(str, shape))
        raise ValueError(f"{name} is a {describe_value(value)}; expected a {expected} cell.")
    return value.reshape(shape, order="F")


def _join_steps(items: Any) -> Array:
    return np.hstack([to_doubles(x) for x in items])


def to_layer_cell(net: Any, rows: Array, step_count: int) -> np.ndarray:
    """Split the stacked `rows` of the outputs into a cell with a row for each layer."""
    plan, cell = get_plan(net), _create_cell(net.numLayers, step_count)
    for i, values in zip(plan.output_layers, split_rows(rows, plan.output_sizes), strict=True):
        cell[i - 1] = [normalize_value(x.copy()) for x in np.hsplit(values, step_count)]
    return cell


def _stack_layer_cell(net: Network, cell: Value, name: str, step_count: int) -> Array:
    """Stack the layer signals in `cell` into a matrix, as the inverse of `to_layer_cell`."""
    cell = _require_cell(cell, name, net.numLayers, step_count)
    return np.vstack([_join_steps(cell[i - 1]) for i in get_plan(net).output_layers])


def _remove_processing(net: Network) -> Network:
    """Return a copy of `net` that takes processed inputs and returns its layers' outputs."""
    net = net.copy()
    for port in net.get_ports():
        ranges = port.processedRange
        port.set_default_steps()
        port.restore_settings(ranges, ranges, [])
    return net


def _get_network(value: Value, function: str) -> Network:
    net = require_network(to_argument(value), function)
    ports = (port for key, port in net.components.items() if key[0] in ("inputs", "outputs"))
    return _remove_processing(net) if any(x.get_fitted_steps() for x in ports) else net


def _delay_inputs(net: Network, inputs: dict[int, Array], Q: int, TS: int) -> np.ndarray:
    """Return the delayed inputs Pd for `Q` samples and `TS` time steps.

    Each matrix in `inputs` holds the delay states, then the time steps, concatenated horizontally.
    """
    cell, origin = _create_cell(net.numLayers, net.numInputs, TS), net.numInputDelays
    for kind, i, j in net.weight_slices:
        for ts in range(TS if kind == "IW" else 0):
            starts = (origin + ts - net.components[kind, i, j].delays) * Q
            taps = [inputs[j][:, start : start + Q] for start in starts]
            cell[i - 1, j - 1, ts] = normalize_value(np.vstack(taps))
    return normalize_value(cell)


def _recover_inputs(net: Network, Pd: Value, Q: int, TS: int) -> dict[int, Array]:
    """Return the inputs that `_delay_inputs` maps to `Pd`. Values that no weight reads are 0."""
    Pd, origin = _require_cell(Pd, "Pd", net.numLayers, net.numInputs, TS), net.numInputDelays
    sizes = enumerate(get_plan(net).input_sizes, 1)
    inputs = {j: np.zeros((size, (origin + TS) * Q)) for j, size in sizes}
    for kind, i, j in net.weight_slices:
        if kind == "IW":
            delays = net.components[kind, i, j].delays.tolist()
            taps = _join_steps(Pd[i - 1, j - 1]).reshape(len(delays), len(inputs[j]), TS * Q)
            for delay, values in zip(delays, taps, strict=True):
                inputs[j][:, (origin - delay) * Q :][:, : TS * Q] = values
    return inputs


class ClassicTrainingFunction(Algorithm):
    """``[net, tr] = f(net, Pd, Tl, Ai, Q, TS, VV, TV)``, which receives processed data."""

    def __init__(self, name: str, fields: Fields, function: Handle) -> None:
        self.__name__, self.fields, self._handle = name, fields, function
        self.prepare, self.curvature, self.train_network = None, False, self._train_network

    def _train_network(self, setup: TrainingSetup) -> None:
        net, name = setup.net, self.__name__
        if setup.error_weights is not None:
            raise ValueError(f"{name} has toolbox 4's interface, which has no error weights.")
        training, *other_subsets = (_build_subset(setup, subset) for subset in range(3))
        arguments = [NetworkValue(_remove_processing(net)), *training.values(), *other_subsets]
        count = self._handle.input_count if self._handle.input_count >= 0 else len(arguments)
        trained, record = map(to_argument, self._handle(*arguments[:count], nargout=2))
        if not isinstance(trained, Network) or trained.weight_slices != net.weight_slices:
            raise ValueError(f"{name} must return the network that it got, with new weights.")
        net.weights = trained.weights
        indices = dict(zip(("trainInd", "valInd", "testInd"), setup.indices, strict=True))
        net.tr = Struct(
            {"trainFcn": name, **indices, **(record if isinstance(record, Struct) else {})}
        )


def _build_subset(setup: TrainingSetup, subset: int) -> Any:
    """Return the struct of Pd, Tl, Ai, Q and TS for `subset`, or [] if that has no samples."""
    net, (dataset, columns) = setup.net, setup.get_subsets()[subset]
    if not len(columns):
        return EMPTY
    x, history = dataset.x, dataset.history
    # A sequence stays complete, and NaN marks the targets of the other subsets.
    samples = columns if x.step_count == 1 else np.arange(x.sample_count)

    def select_samples(values: Array) -> Array:
        return values.reshape(len(values), -1, x.sample_count)[:, :, samples].reshape(
            len(values), -1
        )

    Q, TS, targets = len(samples), x.step_count, _create_cell(net.numLayers, x.step_count)
    if dataset.t:
        mask = setup.build_mask(subset) if dataset is setup.dataset else 1.0
        ports = net.get_components("outputs").values()
        parts = split_rows(dataset.targets * mask, [port.size for port in ports])
        rows = np.vstack([port.apply_processing(t) for port, t in zip(ports, parts, strict=True)])
        targets = to_layer_cell(_remove_processing(net), select_samples(rows), TS)
    inputs = {j: select_samples(history["IW", j]) for j in net.get_components("inputs")}
    states = _create_cell(net.numLayers, net.numLayerDelays)
    for i, k in np.ndindex(states.shape):
        values = select_samples(history["LW", i + 1])[:, k * Q : (k + 1) * Q]
        states[i, k] = normalize_value(values.copy())
    Pd = _delay_inputs(net, inputs, Q, TS)
    return {"Pd": Pd, "Tl": targets, "Ai": states, "Q": float(Q), "TS": float(TS)}


@builtin
def calcpd(net: Value, TS: Value, Q: Value, Pc: Value) -> Value:
    """Return Pd from the cell `Pc` of input delay states and inputs."""
    network, step_count = _get_network(net, "calcpd"), to_integer(TS, "TS")
    cell = _require_cell(Pc, "Pc", network.numInputs, network.numInputDelays + step_count)
    inputs = dict(enumerate(map(_join_steps, cell), 1))
    return _delay_inputs(network, inputs, to_integer(Q, "Q"), step_count)


@builtin
def calca(net: Value, Pd: Value, Ai: Value, Q: Value, TS: Value) -> Value:
    """Return Ac, the net inputs N, and the weighted layer outputs, weighted inputs and biases."""
    network, Q, TS = _get_network(net, "calca"), to_integer(Q, "Q"), to_integer(TS, "TS")
    inputs, layer_count = _recover_inputs(network, Pd, Q, TS), network.numLayers
    input_origin, layer_origin = network.numInputDelays, network.numLayerDelays
    Ac = np.hstack(
        [_require_cell(Ai, "Ai", layer_count, layer_origin), _create_cell(layer_count, TS)]
    )
    N, BZ = _create_cell(layer_count, TS), _create_cell(layer_count, 1)
    weighted = {
        "IW": _create_cell(layer_count, network.numInputs, TS),
        "LW": _create_cell(layer_count, layer_count, TS),
    }
    for ts in range(TS):
        taps = [
            inputs[tap.source][:, (input_origin + ts - tap.delay) * Q :][:, :Q]
            if tap.kind == "IW"
            else to_doubles(Ac[tap.source - 1, layer_origin + ts - tap.delay])
            for tap in get_plan(network).wiring.taps
        ]
        for i, layer in compute_activations(network, network.weights, taps, Q).items():
            Ac[i - 1, layer_origin + ts] = normalize_value(layer.a)
            N[i - 1, ts] = normalize_value(layer.n.copy())
            for (kind, _, j), z in layer.terms.items():
                if kind == "b":
                    BZ[i - 1, 0] = normalize_value(z.repeat(Q, axis=1))
                else:
                    weighted[kind][i - 1, j - 1, ts] = normalize_value(z)
    return Ac, N, weighted["LW"], weighted["IW"], BZ


def _stack_outputs(net: Network, Ac: Value, TS: int) -> Array:
    cell = _require_cell(Ac, "Ac", net.numLayers, net.numLayerDelays + TS)
    return _stack_layer_cell(net, cell[:, -TS:], "Ac", TS)


@builtin
def calce(net: Value, Ac: Value, Tl: Value, TS: Value) -> Value:
    """Return the layer errors El for the layer outputs `Ac` and the layer targets `Tl`."""
    network, TS = _get_network(net, "calce"), to_integer(TS, "TS")
    errors = _stack_layer_cell(network, Tl, "Tl", TS) - _stack_outputs(network, Ac, TS)
    return to_layer_cell(network, errors, TS)


@builtin
def calcperf(net: Value, X: Value, Pd: Value, Tl: Value, Ai: Value, Q: Value, TS: Value) -> Value:
    """Return perf, El, Ac, N, BZ, IWZ and LWZ. The weight vector `X` enters only regularization."""
    network, TS = _get_network(net, "calcperf"), to_integer(TS, "TS")
    Ac, N, LWZ, IWZ, BZ = calca(NetworkValue(network), Pd, Ai, Q, float(TS))
    t, y = _stack_layer_cell(network, Tl, "Tl", TS), _stack_outputs(network, Ac, TS)
    weights = to_doubles(X, "X").ravel()[get_classic_order(network).argsort()]
    if not np.array_equal(weights, network.weights):
        network = network.copy()
        network.weights = weights
    return perform(network, t, y), to_layer_cell(network, t - y, TS), Ac, N, BZ, IWZ, LWZ


def _differentiate(
    quantity: str, net: Value, Pd: Value, Ac: Value, El: Value, Q: Value, TS: Value
) -> Array:
    """Return `defaultderiv` for the signals of `calcperf`, in the order of ``getx``."""
    network, Q, TS = _get_network(net, "calcgx"), to_integer(Q, "Q"), to_integer(TS, "TS")
    inputs, origin = list(_recover_inputs(network, Pd, Q, TS).values()), network.numInputDelays
    sequence = to_cell_sequence(inputs, Q, origin + TS)
    t = _stack_outputs(network, Ac, TS)
    if not is_empty(El):
        t = t + _stack_layer_cell(network, El, "El", TS)
    targets = to_cell_sequence(split_rows(t, get_plan(network).output_sizes), Q, TS)
    states = np.empty((network.numLayers, network.numLayerDelays), object)
    for index in np.ndindex(states.shape):
        states[index] = to_doubles(Ac[index])
    arguments = sequence[:, origin:], targets, sequence[:, :origin], states
    return defaultderiv(quantity, network, *arguments)[get_classic_order(network)]


@builtin
def calcgx(
    net: Value,
    X: Value,
    Pd: Value,
    BZ: Value,
    IWZ: Value,
    LWZ: Value,
    N: Value,
    Ac: Value,
    El: Value,
    perf: Value,
    Q: Value,
    TS: Value,
) -> Value:
    """Return gX, the negative gradient that ``X + lr*gX`` descends, and its norm."""
    direction = -_differentiate("dperf_dwb", net, Pd, Ac, El, Q, TS)
    return direction[:, None], float(np.linalg.norm(direction))


@builtin
def calcjx(
    net: Value,
    Pd: Value,
    BZ: Value,
    IWZ: Value,
    LWZ: Value,
    N: Value,
    Ac: Value,
    Q: Value,
    TS: Value,
) -> Value:
    """Return the Jacobian of the errors, with a row for each weight."""
    return _differentiate("de_dwb", net, Pd, Ac, EMPTY, Q, TS)


@builtin
def calcjejj(
    net: Value,
    Pd: Value,
    BZ: Value,
    IWZ: Value,
    LWZ: Value,
    N: Value,
    Ac: Value,
    El: Value,
    Q: Value,
    TS: Value,
    MR: Value = 1.0,
) -> Value:
    """Return J*e, J*J' and the norm of J*e, for the Jacobian J of `calcjx`."""
    jacobian = _differentiate("de_dwb", net, Pd, Ac, El, Q, TS)
    errors = _stack_layer_cell(_get_network(net, "calcjejj"), El, "El", to_integer(TS, "TS"))
    product = jacobian @ np.where(np.isnan(errors), 0.0, errors).ravel("F")
    return product[:, None], jacobian @ jacobian.T, float(np.linalg.norm(product))


@builtin
def gensimm(net: Value) -> Value:
    """Write a temporary function that evaluates a network like `calcperf`, and return its path."""
    require_network(to_argument(net), "gensimm")
    session = get_session()
    directory = Path(session.cleanup.enter_context(TemporaryDirectory()))
    path = directory / "simulate_network.m"
    path.write_text(SIMULATION_SOURCE, encoding="utf-8")
    session.directories.append(directory)
    return str(path)


@builtin
def newtr(epochs: Value, *names: Value) -> Value:
    """Return a training record for epochs 0 to `epochs`, with NaN in each series of `names`."""
    count = to_integer(epochs, "epochs") + 1
    series_names = ("perf", "vperf", "tperf", *map(to_text, names))
    series = {"epoch": np.arange(float(count))} | {x: np.full(count, np.nan) for x in series_names}
    return {name: normalize_value(values) for name, values in series.items()}


@builtin
def cliptr(tr: Value, epochs: Value) -> Value:
    """Return the record `tr` without the epochs after `epochs`."""
    if type(tr) is not dict:
        raise TypeError(f"cliptr got a {describe_value(tr)}; expected a training record.")
    count = to_integer(epochs, "epochs") + 1
    return {
        name: normalize_value(x[:, :count]) if isinstance(x, np.ndarray) else x
        for name, x in tr.items()
    }
