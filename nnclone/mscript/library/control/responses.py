"""Time responses of linear models."""

import math

import numpy as np
from scipy import signal

from ...semantics.options import flatten_array, is_provided
from ...semantics.registry import builtin, get_builtin
from ...semantics.values import (
    AnyArray,
    Value,
    describe_value,
    normalize_value,
    to_doubles,
    validate_shape,
)
from .models import LinearModel, require_model, ss, tf

DEFAULT_POINT_COUNT = 201
SETTLING_TIME_CONSTANTS = 7  # of the slowest pole, after which a response is within 0.1%


def _simulate_model(
    model: LinearModel,
    inputs: AnyArray,
    times: AnyArray,
    state: AnyArray | None,
    interpolate_inputs: bool = False,
) -> tuple[AnyArray, AnyArray]:
    """Return the outputs and states, with one row for each of `times`."""
    A, B, C, D = model.get_matrices()
    if not len(A):
        return inputs @ D.T, np.empty((len(times), 0))
    if model.sample_time:
        _, outputs, states = signal.dlsim((A, B, C, D, 1), inputs, x0=state)
    else:
        _, outputs, states = signal.lsim(
            (A, B, C, D), inputs, times - times[0], state, interpolate_inputs
        )
    return outputs.reshape(len(times), -1), states.reshape(len(times), -1)


def _select_times(model: LinearModel, requested_times: Value) -> AnyArray:
    """Return `requested_times`, or a grid up to the requested or estimated final time."""
    if is_provided(requested_times) and to_doubles(requested_times).size > 1:
        return flatten_array(to_doubles(requested_times))
    period, poles = (
        abs(model.sample_time),
        np.linalg.eigvals(model.get_matrices()[0]).astype(complex),
    )
    rates = np.abs(np.log(np.abs(poles[poles != 0])) / period if period else poles.real)
    duration = SETTLING_TIME_CONSTANTS / min(rates[rates > 1e-8], default=0.35 / (period or 1))
    duration = to_doubles(requested_times).item() if is_provided(requested_times) else duration
    if not period:
        return np.linspace(0, duration, DEFAULT_POINT_COUNT)
    return period * np.arange(validate_shape([math.floor(duration / period + 1e-9) + 1])[0])


def _output_response(
    model: LinearModel,
    times: AnyArray,
    response: tuple[AnyArray, AnyArray],
    title: str,
    nargout: int,
) -> Value:
    if nargout:
        return response[0], times[:, None], response[1]
    draw = get_builtin("stairs" if model.sample_time else "plot")
    draw(normalize_value(times[:, None]), normalize_value(response[0]), nargout=0)
    for name, text in (("title", title), ("xlabel", "Time (seconds)"), ("ylabel", "Amplitude")):
        get_builtin(name)(text, nargout=0)
    return None


def _require_single_input(model: Value, function: str) -> LinearModel:
    if (input_count := require_model(model, function).get_matrices()[1].shape[1]) != 1:
        raise ValueError(f"{function} got a model with {input_count} inputs; expected 1. Use lsim.")
    return model


@builtin
def step(model: Value, times: Value = None, *, nargout: int) -> Value:
    grid = _select_times(_require_single_input(model, "step"), times)
    return _output_response(
        model,
        grid,
        _simulate_model(model, np.ones((len(grid), 1)), grid, None),
        "Step Response",
        nargout,
    )


@builtin
def impulse(model: Value, times: Value = None, *, nargout: int) -> Value:
    grid = _select_times(_require_single_input(model, "impulse"), times)
    inputs, state = np.zeros((len(grid), 1)), None
    if model.sample_time:
        inputs[0] = 1 / abs(model.sample_time)  # a pulse of unit area
    else:
        state = model.get_matrices()[1].ravel()
    return _output_response(
        model, grid, _simulate_model(model, inputs, grid, state), "Impulse Response", nargout
    )


@builtin
def lsim(
    model: Value, inputs: Value, times: Value = None, state: Value = None, *, nargout: int
) -> Value:
    order, input_count = require_model(model, "lsim").get_matrices()[1].shape
    u = to_doubles(inputs, "The input")
    u = u if u.shape[1] == input_count else u.T
    if not is_provided(times) and not model.sample_time:
        raise ValueError("lsim needs the times for a continuous model: lsim(sys, u, t).")
    grid = (
        flatten_array(to_doubles(times))
        if is_provided(times)
        else abs(model.sample_time) * np.arange(len(u))
    )
    if u.shape != (len(grid), input_count):
        raise ValueError(
            f"lsim's input is a {describe_value(inputs)}; "
            f"expected {len(grid)} samples of {input_count} inputs."
        )
    initial_state = np.zeros(order) + to_doubles(state).ravel() if is_provided(state) else None
    # Like MATLAB, hold an input that jumps, and interpolate a smooth one.
    is_smooth = bool(np.abs(np.diff(u, axis=0)).max(initial=0) < 0.75 * np.ptp(u))
    return _output_response(
        model,
        grid,
        _simulate_model(model, u, grid, initial_state, is_smooth),
        "Linear Simulation Results",
        nargout,
    )


@builtin
def dlsim(*arguments: Value, nargout: int) -> Value:
    """Simulate a discrete model. `arguments` are (num, den, u) or (A, B, C, D, u, x0)."""
    if len(arguments) not in (3, 5, 6):
        raise TypeError(
            f"dlsim got {len(arguments)} arguments; expected num, den, u or A, B, C, D, u."
        )
    coefficient_count = 2 if len(arguments) == 3 else 4
    model = (
        tf(arguments[0], arguments[1], 1.0) if coefficient_count == 2 else ss(*arguments[:4], 1.0)
    )
    results = lsim(
        model,
        arguments[coefficient_count],
        None,
        *arguments[coefficient_count + 1 :],
        nargout=nargout,
    )
    return results and results[::2]
