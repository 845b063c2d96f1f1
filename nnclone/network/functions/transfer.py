"""The public transfer functions, which operate on arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, is_cell, to_float_array
from nnclone.data.sequences import map_cell
from nnclone.engine.transfer import TRANSFER, Normalization

from ..model.user_transfer import TRANSFER_FUNCTIONS

TRANSFER_DOCUMENTATION = """\
Parameters
----------
n : array_like, shape (S, Q), cell or str
    The net inputs. The string 'output' or 'active' requests the output range or the active input
    range, and 'dn' the derivative.
*args
    After 'dn', the net inputs and optionally the outputs. After net inputs, a bias to add.

Returns
-------
ndarray or cell
    The outputs or derivatives, shaped like the net inputs; or a range [min, max]."""
DERIVATIVE_DOCUMENTATION = """\
Parameters
----------
n : array_like, shape (S, Q)
    The net inputs.
a : array_like, shape (S, Q), optional
    The outputs at `n`. They are computed by default.

Returns
-------
ndarray, shape (S, Q)
    The derivative da/dn of each element."""


def apply_transfer(name: str, n: Array) -> Array:
    function = TRANSFER_FUNCTIONS[name]
    with np.errstate(all="ignore"):
        if name not in TRANSFER:
            return function.apply(n)
        a = np.asarray(function.formula(n))
        if function.normalization == Normalization.NONE or not a.size:
            return a.copy() if a is n else a
        if function.normalization == Normalization.SOFT:
            a = np.exp(a - a.max(axis=0))
            return a / a.sum(axis=0)
    row_indices = np.arange(len(a)).reshape(-1, *[1] * (a.ndim - 1))
    return np.where(np.isnan(a).any(axis=0), np.nan, row_indices == a.argmax(axis=0))


def backpropagate_transfer(name: str, d_a: Array, n: Array, a: Array) -> Array:
    """Return the derivatives with respect to the net input `n`, given `d_a` for the output `a`."""
    function = TRANSFER_FUNCTIONS[name]
    if name not in TRANSFER:
        return function.backpropagate(d_a, n, a)
    if function.normalization == Normalization.SOFT:
        d_a = a * (d_a - (a * d_a).sum(axis=0))
    return d_a * function.derivative(n, a)


def _compute_derivative(name: str, n: Any, a: Any = None) -> Any:
    if TRANSFER[name].normalization == Normalization.SOFT:
        raise ValueError(f"{name} couples its neurons, so its derivative is a matrix per sample.")
    n = to_float_array(n, "N")
    a = apply_transfer(name, n) if a is None else to_float_array(a, "A")
    return (TRANSFER[name].derivative(n, a) * np.ones_like(n))[()]


def _create_transfer_function(name: str) -> Callable[..., Any]:
    def apply_function(n: Any, *args: Any) -> Any:
        if isinstance(n, str):
            return _answer_query(name, n.lower(), args)
        if is_cell(n):
            return map_cell(apply_function, n)
        values = to_float_array(n, "N")
        if args and not isinstance(args[0], dict):  # toolbox 2 passed the bias separately
            values = values + to_float_array(args[0], "B")
        return apply_transfer(name, np.atleast_1d(values)).reshape(values.shape)[()]

    apply_function.__name__ = apply_function.__qualname__ = name
    apply_function.__doc__ = f"{TRANSFER[name].description}\n\n{TRANSFER_DOCUMENTATION}"
    return apply_function


def _answer_query(name: str, code: str, arguments: tuple[Any, ...]) -> Any:
    if code in ("dn", "da_dn") and arguments:
        return _compute_derivative(name, *arguments[:2])
    if code in ("output", "active"):
        return np.array(getattr(TRANSFER[name], code), float)
    raise ValueError(f"{name} got the text {code!r}; expected numbers, 'dn', 'output' or 'active'.")


def _create_derivative_function(name: str) -> Callable[..., Any]:
    def differentiate(n: Any, a: Any = None) -> Any:
        return _compute_derivative(name, n, a)

    differentiate.__name__ = differentiate.__qualname__ = f"d{name}"
    differentiate.__doc__ = f"Return the derivative of `{name}`.\n\n{DERIVATIVE_DOCUMENTATION}"
    return differentiate


tansig = _create_transfer_function("tansig")
logsig = _create_transfer_function("logsig")
purelin = _create_transfer_function("purelin")
poslin = _create_transfer_function("poslin")
satlin = _create_transfer_function("satlin")
satlins = _create_transfer_function("satlins")
hardlim = _create_transfer_function("hardlim")
hardlims = _create_transfer_function("hardlims")
radbas = _create_transfer_function("radbas")
radbasn = _create_transfer_function("radbasn")
tribas = _create_transfer_function("tribas")
elliotsig = _create_transfer_function("elliotsig")
netinv = _create_transfer_function("netinv")
softmax = _create_transfer_function("softmax")
compet = _create_transfer_function("compet")

dtansig = _create_derivative_function("tansig")
dlogsig = _create_derivative_function("logsig")
dpurelin = _create_derivative_function("purelin")
dposlin = _create_derivative_function("poslin")
dsatlin = _create_derivative_function("satlin")
dsatlins = _create_derivative_function("satlins")
dradbas = _create_derivative_function("radbas")
dtribas = _create_derivative_function("tribas")
dhardlim = _create_derivative_function("hardlim")
