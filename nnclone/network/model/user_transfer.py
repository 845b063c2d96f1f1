"""User-defined transfer functions, which run in NumPy instead of the compiled engine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from nnclone.core.arrays import Array, format_shape, to_float_array
from nnclone.engine.transfer import TRANSFER, UNBOUNDED, Normalization

from .function_tables import FunctionTable, create_undefined_error

RELATIVE_STEP = np.finfo(float).eps ** (1 / 3)  # balances truncation and rounding errors


def require_result_shape(result: Any, argument: Array, description: str) -> Array:
    """Return `result` as a float array, if it has an element for each element of `argument`."""
    values = to_float_array(result, f"The result of {description}")
    if values.shape != argument.shape and not values.size == argument.size == 1:
        raise ValueError(
            f"{description} returned {format_shape(np.atleast_2d(values))} values for an argument "
            f"of {format_shape(argument)}; expected one for each element."
        )
    return values.reshape(argument.shape)


def compute_central_difference(function: Callable[[Array], Any], x: Array, step: Any) -> Array:
    """Return the derivative of the elementwise `function` at `x`."""
    upper, lower = x + step, x - step
    return (function(upper) - function(lower)) / (upper - lower)


@dataclass(frozen=True)
class UserTransfer:
    """A transfer function with the fields of `engine.transfer.TransferFunction`."""

    name: str
    formula: Callable[[Any], Any]
    derivative: Callable[[Any, Any], Any] | None = None  # da/dn of each element, from n and a
    output: tuple[float, float] = UNBOUNDED
    active: tuple[float, float] = UNBOUNDED
    backprop: Callable[[Any, Any, Any], Any] | None = None  # d_n, from d_a, n and a
    normalization = Normalization.NONE

    def apply(self, n: Array) -> Array:
        # The copy is for a formula that modifies its argument.
        return require_result_shape(self.formula(n.copy()), n, self.name)

    def backpropagate(self, d_a: Array, n: Array, a: Array) -> Array:
        """Return the derivatives with respect to `n`, given the derivatives `d_a` for `a`."""
        description = f"The derivative of {self.name}"
        if self.backprop:
            return require_result_shape(self.backprop(d_a, n.copy(), a.copy()), n, description)
        if self.derivative:
            derivative = self.derivative(n.copy(), a.copy())
            if np.size(derivative) == 1:
                return d_a * derivative
            return d_a * require_result_shape(derivative, n, description)
        step = RELATIVE_STEP * np.maximum(abs(n), 1)
        row_masks = np.eye(len(n))[:, :, None]
        if np.array_equal(self.apply(n + row_masks[0])[1:], a[1:], equal_nan=True):
            return d_a * compute_central_difference(self.apply, n, step)
        # The neurons are coupled, as in softmax, so each net input is varied separately.
        differences = (self.apply(n + m * step) - self.apply(n - m * step) for m in row_masks)
        return np.array([(d_a * change).sum(axis=0) for change in differences]) / (2 * step)


def _create_placeholder(name: str) -> UserTransfer:
    def reject_call(n: Any) -> NoReturn:
        raise create_undefined_error("transfer", name)

    return UserTransfer(name, reject_call)


TRANSFER_FUNCTIONS = FunctionTable("transfer", TRANSFER, _create_placeholder)
