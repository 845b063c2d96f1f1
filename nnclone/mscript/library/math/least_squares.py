"""Nonlinear least squares and systems of equations."""

from functools import partial
from typing import Any

import numpy as np
from scipy import optimize

from nnclone.mscript.semantics.options import flatten_array, to_column
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import AnyArray, Handle, Value, to_doubles

from .solver_adapters import call_with_two_outputs, create_bounds, wrap_vector_function
from .solver_options import LimitReachedError, SolverMonitor

# Indexed by the status code of SciPy's least_squares.
LEAST_SQUARES_REASONS = [
    "the default limit of 100 steps per variable was reached",
    "the gradient norm is below 1e-08",
    "the relative change in the sum of squares is below TolFun = {ftol:g}",
    "the relative step size is below TolX = {xtol:g}",
    "the relative changes are below TolX = {xtol:g} and TolFun = {ftol:g}",
]


def _solve_least_squares(
    monitor: SolverMonitor, function: Value, initial_guess: Value, low: Value, high: Value
) -> tuple[AnyArray, AnyArray, float, str]:
    """Minimize the sum of squares of `function`, starting from `initial_guess`.

    Return the solution, the residuals, the exit flag and the reason for stopping.
    """
    monitor.check_algorithm("trust-region-reflective", "trust-region")
    x = to_doubles(initial_guess)
    bounds, f = create_bounds(low, high, x.size), wrap_vector_function(function, x)
    jacobian: Any = "2-point"
    if monitor.is_enabled("GradObj"):
        evaluate_with_jacobian = partial(call_with_two_outputs, function, x)
        f, jacobian = (
            lambda point: flatten_array(evaluate_with_jacobian(point)[0]),
            lambda point: evaluate_with_jacobian(point)[1],
        )
    initial_point, counting_function = (
        flatten_array(x).clip(bounds.lb, bounds.ub),
        monitor.count_calls(f),
    )
    monitor.start_iterations(initial_point, np.sum(counting_function(initial_point) ** 2))
    xtol, ftol = monitor.get_number("TolX", 1e-8), monitor.get_number("TolFun", 1e-8)
    is_limited = monitor.options.keys() & {"MaxIter", "MaxFunEvals"}
    try:
        result = optimize.least_squares(
            counting_function,
            initial_point,
            jacobian,
            bounds,
            xtol=xtol,
            ftol=ftol,
            max_nfev=2**31 - 1 if is_limited else None,
            callback=lambda intermediate_result: monitor.record_iteration(
                intermediate_result.x, 2 * intermediate_result.cost
            ),
        )
    except LimitReachedError as limit:
        return monitor.x.reshape(x.shape, order="F"), to_column(f(monitor.x)), 0.0, str(limit)
    reason = LEAST_SQUARES_REASONS[result.status].format(xtol=xtol, ftol=ftol)
    return (
        result.x.reshape(x.shape, order="F"),
        to_column(result.fun),
        float(result.success),
        reason,
    )


def _fit_least_squares(
    solver: str,
    function: Value,
    initial_guess: Value,
    low: Value = None,
    high: Value = None,
    options: Value = None,
) -> Value:
    monitor = SolverMonitor(solver, options, "final")
    x, residuals, exit_flag, reason = _solve_least_squares(
        monitor, function, initial_guess, low, high
    )
    return x, np.sum(residuals**2), residuals, *monitor.finish_run(exit_flag, reason)


lsqnonlin = builtin(partial(_fit_least_squares, "lsqnonlin"))


@builtin
def lsqcurvefit(
    function: Value, initial_guess: Value, x: Value, y: Value, *extra_arguments: Value
) -> Value:
    model = resolve_function(function)

    def compute_residuals(parameters: Value, nargout: int) -> Value:
        if nargout < 2:
            return to_doubles(model(parameters, x)) - to_doubles(y)
        predictions, jacobian = model(parameters, x, nargout=2)
        return to_doubles(predictions) - to_doubles(y), jacobian

    return _fit_least_squares(
        "lsqcurvefit", Handle(compute_residuals, "residuals"), initial_guess, *extra_arguments
    )


@builtin
def fsolve(function: Value, initial_guess: Value, options: Value = None) -> Value:
    monitor = SolverMonitor("fsolve", options, "final")
    x, residuals, exit_flag, reason = _solve_least_squares(
        monitor, function, initial_guess, None, None
    )
    if exit_flag and not (sum_of_squares := np.sum(residuals**2)) < 1e-6:
        exit_flag, reason = -2, f"the sum of squared residuals is {sum_of_squares:g}, above 1e-06"
    return x, residuals, *monitor.finish_run(exit_flag, reason)
