"""Fast paths of the toolbox functions that a fitness function calls for each particle.

Each takes the arguments of a call for one result, and returns it, or None to select the full
function, which handles the other call forms and reports errors.
"""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy import ndarray

from nnclone.engine.losses import LOSSES
from nnclone.mscript.semantics.values import DOUBLE, Value
from nnclone.network.functions.performance import (
    BUILTIN_PERFORMANCE_FUNCTIONS,
    LossSpec,
    create_loss_spec,
)
from nnclone.network.model.interface import WeightSlice
from nnclone.network.model.parameters import create_default_parameters

from .conversion import NetworkValue


def _set_weight_vector(net: Value = None, vector: Value = None, *options: Value) -> Value:
    if options or type(net) is not NetworkValue or type(vector) is not ndarray:
        return None
    net_copy = net.owner.copy()
    weights = net_copy.weights
    shape = (1, len(weights)) if len(vector) == 1 else (len(weights), 1)
    return NetworkValue(net_copy) if WeightSlice(0, *shape).try_store(weights, vector) else None


def _compute_plain_loss(loss_spec: LossSpec, t: Value, y: Value) -> Value:
    """Return the loss `loss_spec` of the targets `t` and outputs `y`, or None if unsupported.

    Both must be double matrices without NaN, except that `y` may be a scalar.
    """
    if type(t) is not ndarray or t.dtype is not DOUBLE or t.ndim != 2 or not t.size:
        return None
    if type(y) is float or (type(y) is ndarray and y.dtype is DOUBLE and y.shape == t.shape):
        total = float(np.add.reduce(LOSSES[loss_spec.loss].formula(y, t).ravel()))
        return None if math.isnan(total) else loss_spec.compute_scale(t.size) * total
    return None


@cache
def _get_default_loss_spec(name: str) -> LossSpec:
    return create_loss_spec(name, create_default_parameters("performance", name), 1)


def _compute_performance(name: str, *arguments: Value) -> Value:
    match arguments:
        case [errors]:
            return _compute_plain_loss(_get_default_loss_spec(name), errors, 0.0)
        case [t, y] | [NetworkValue(), t, y]:
            return _compute_plain_loss(_get_default_loss_spec(name), t, y)
    return None


def _compute_network_performance(*arguments: Value) -> Value:
    match arguments:
        case [NetworkValue(owner=net), t, y] if net.performFcn in BUILTIN_PERFORMANCE_FUNCTIONS:
            loss_spec = create_loss_spec(net.performFcn, net.performParam, 1)
            if loss_spec.is_plain_error_loss():
                return _compute_plain_loss(loss_spec, t, y)
    return None


FAST_PATHS: dict[str, Callable[..., Value]] = {
    "setwb": _set_weight_vector,
    "perform": _compute_network_performance,
    **{name: partial(_compute_performance, name) for name in ("mse", "sse", "mae", "sae")},
}
