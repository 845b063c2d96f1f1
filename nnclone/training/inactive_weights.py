"""Training without the layer weights that read only zeros, as in `layrecnet` on static data.

With one time step, a delayed layer weight reads only the initial states. If those are zero, it has
no effect and a zero gradient, so it keeps its value.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..core.validation import Indices
from ..network.functions.performance import create_loss_spec
from ..network.model.network import Network
from ..network.model.templates import create_template
from ..network.simulation.plan import cache_by_plan, get_plan
from .algorithm import Algorithm
from .run.base import get_trainable_indices, is_static_dense
from .setup import TrainingSetup


def has_inactive_weights(setup: TrainingSetup, algorithm: Algorithm) -> bool:
    """Return whether removing the delayed layer weights leaves the result of training unchanged."""
    net = setup.net
    return (
        get_plan(net).recurrent
        and algorithm.kernel is not None
        and net.trainFcn != "trainbr"  # it decays every weight, as regularization does
        and is_static_dense(setup)
        and get_trainable_indices(setup) is None
        and not setup.has_user_performance()
        and not create_loss_spec(setup.performFcn, setup.performParam, 1).regularization
        and not any(dataset.has_layer_states() for dataset in setup.get_datasets())
        and len((static_net := _build_static_network(net)[0]).weights) > 0
        and not get_plan(static_net).recurrent  # one weight may have the delays 0 and 1
    )


@cache_by_plan
def _build_static_network(net: Network) -> tuple[Network, Indices]:
    """Return `net` without its delayed layer weights, and the indices of the remaining weights."""
    static_net = create_template(net)
    keys = [key for key in net.weight_slices if key[0] == "LW" and net.components[key].delays.all()]
    static_net.set_connections(dict.fromkeys(keys, False))
    is_retained = np.ones(len(net.weights), bool)
    for key in keys:
        is_retained[net.weight_slices[key].span] = False
    return static_net, np.flatnonzero(is_retained)


@contextmanager
def remove_inactive_weights(setup: TrainingSetup) -> Iterator[None]:
    """Remove the delayed layer weights from ``setup.net`` inside the `with` block."""
    net = setup.net
    original, (static_net, indices) = net.copy(), _build_static_network(net)
    setup.inactive_weight_count = len(net.weights) - len(indices)
    net.adopt_components(static_net)
    try:
        yield
    finally:
        original.weights[indices] = net.weights
        net.adopt_components(original)
        net.weights, net.initial_weights = original.weights, original.initial_weights
