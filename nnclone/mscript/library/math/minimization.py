"""Local minimization, scalar roots and linear programming."""

from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from scipy import optimize

from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    to_column,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    to_doubles,
    to_scalar,
)

from ..optimization.options import DEFAULTS, create_options
from .solver_adapters import call_with_two_outputs, create_bounds, wrap_vector_function
from .solver_options import (
    OPTION_NAMES,
    RENAMED_OPTIONS,
    LimitReachedError,
    SolverMonitor,
    merge_options,
)

DIFFERENCE_STEP = np.sqrt(np.finfo(float).eps)

optimset = builtin(lambda *arguments: merge_options("optimset", arguments, OPTION_NAMES))


@builtin
def optimoptions(solver: Value, *pairs: Value) -> Value:
    """Create solver options. `solver` is a name, a handle, or existing options to modify."""
    if type(solver) is dict:
        pairs = (solver, *pairs)
        name = next((k for k, defaults in DEFAULTS.items() if defaults.keys() <= solver.keys()), "")
    else:
        name = resolve_function(solver).text
    if name in DEFAULTS:
        return create_options(name, pairs)
    options = merge_options("optimoptions", pairs, [*OPTION_NAMES, *RENAMED_OPTIONS])
    return {RENAMED_OPTIONS.get(name, name): value for name, value in options.items()}


@builtin
def fzero(function: Value, initial_guess: Value, options: Value = None) -> Value:
    monitor, endpoints = (
        SolverMonitor("fzero", options, "notify"),
        flatten_array(to_doubles(initial_guess)),
    )
    f = cache(monitor.trace_calls(wrap_vector_function(function, 0.0)))
    low, high, step = endpoints[0], endpoints[-1], abs(endpoints[0]) / 50 or 1 / 50
    while len(endpoints) == 1 and f(low) * f(high) > 0 and step < 1e300:
        step *= np.sqrt(2)
        low = endpoints[0] - step
        high = high if f(low) * f(high) <= 0 else endpoints[0] + step
    if not f(low) * f(high) <= 0:
        raise ValueError("fzero needs two points at which the function differs in sign.")
    tolerance = monitor.get_number("TolX", 0.0) or 1e-300
    x, result = optimize.brentq(f, low, high, xtol=tolerance, maxiter=5000, full_output=True)
    monitor.iteration_count = result.iterations
    return x, f(x), *monitor.finish_run(1, f"a zero lies in the interval [{low:g}, {high:g}]")


@builtin
def fminbnd(function: Value, low: Value, high: Value, options: Value = None) -> Value:
    monitor = SolverMonitor("fminbnd", options, "notify")
    tolerance = monitor.get_number("TolX", 1e-4)
    # SciPy's maxiter counts evaluations: the initial one, then one per iteration.
    limit = min(monitor.get_number("MaxFunEvals", 500.0), monitor.get_number("MaxIter", 500.0) + 1)
    result = optimize.minimize_scalar(
        monitor.trace_calls(wrap_vector_function(function, 0.0)),
        bounds=(to_scalar(low), to_scalar(high)),
        options={"xatol": tolerance, "maxiter": limit},
    )
    monitor.iteration_count = monitor.evaluation_count - 1
    reason = f"x is within TolX = {tolerance:g}"
    if not result.success:
        reason = monitor.describe_limit(500.0) or result.message
    return result.x, result.fun, *monitor.finish_run(result.success, reason)


def _update_simplex(simplex: list[float], trial_values: list[float]) -> tuple[list[float], str]:
    """Return the sorted vertex values and step name after Nelder-Mead evaluated `trial_values`."""
    if len(trial_values) > 2:
        return sorted([simplex[0], *trial_values[2:]]), "shrink"
    reflected_value, accepted_value = trial_values[0], trial_values[-1]
    if len(trial_values) == 1 or reflected_value < simplex[0]:
        accepted_value, procedure = (
            min(trial_values),
            "expand" if accepted_value < reflected_value else "reflect",
        )
    else:
        procedure = "contract outside" if reflected_value < simplex[-1] else "contract inside"
    return sorted([*simplex[:-1], accepted_value]), procedure


@builtin
def fminsearch(
    function: Value, initial_guess: Value, options: Value = None, *extra_arguments: Value
) -> Value:
    monitor = SolverMonitor("fminsearch", options, "notify")
    f, x = (
        wrap_vector_function(function, initial_guess, *extra_arguments),
        to_doubles(initial_guess),
    )
    counting_function = monitor.count_calls(lambda x: f(x).item())
    simplex: list[float] = []

    def evaluate_vertex(point: AnyArray) -> float:
        value = counting_function(point)
        if monitor.evaluation_count == 1:
            monitor.print_line("\n Iteration   Func-count     min f(x)         Procedure")
            monitor.print_row(value)
        if monitor.evaluation_count == x.size + 1:
            simplex[:], monitor.values, monitor.iteration_count = sorted(monitor.values), [], 1
            monitor.print_row(simplex[0], "initial simplex")
        return value

    def record_step(intermediate_result: Any) -> None:
        if monitor.values:  # SciPy also calls back after the convergence test
            simplex[:], procedure = _update_simplex(simplex, monitor.values)
            monitor.values, monitor.iteration_count = [], monitor.iteration_count + 1
            monitor.print_row(intermediate_result.fun, procedure)

    names = {"xatol": "TolX", "fatol": "TolFun", "maxiter": "MaxIter", "maxfev": "MaxFunEvals"}
    limit = 200.0 * x.size
    settings = {k: monitor.get_number(v, 1e-4 if "Tol" in v else limit) for k, v in names.items()}
    result = optimize.minimize(
        evaluate_vertex,
        flatten_array(x),
        method="Nelder-Mead",
        callback=record_step,
        options=settings,
    )
    reason = "x is within TolX = {xatol:g} and f(x) within TolFun = {fatol:g}".format(**settings)
    if not result.success:
        reason = monitor.describe_limit(limit) or result.message
    solution = result.x.reshape(x.shape, order="F")
    return solution, result.fun, *monitor.finish_run(result.success, reason)


def _create_linear_constraints(matrix: Value, limits: Value, is_equality: bool) -> list[Any]:
    if not is_provided(matrix):
        return []
    upper_bounds = flatten_array(to_doubles(limits))
    return [
        optimize.LinearConstraint(
            to_doubles(matrix), upper_bounds if is_equality else -np.inf, upper_bounds
        )
    ]


def _minimize_objective(
    solver: str, function: Value, initial_guess: Value, *arguments: Value
) -> Value:
    a, b, a_equal, b_equal, low, high, nonlinear_constraints, options = arguments + (None,) * (
        8 - len(arguments)
    )
    monitor, f, x = (
        SolverMonitor(solver, options, "final"),
        wrap_vector_function(function, initial_guess),
        to_doubles(initial_guess),
    )
    monitor.check_algorithm("sqp" if solver == "fmincon" else "quasi-newton")
    constraints = _create_linear_constraints(a, b, False) + _create_linear_constraints(
        a_equal, b_equal, True
    )
    has_gradient, step_tolerance = monitor.is_enabled("GradObj"), monitor.get_number("TolX", 0.0)

    value_tolerance = monitor.get_number("TolFun", 1e-12)

    def evaluate_constraint(k: int, point: AnyArray) -> AnyArray:
        return -flatten_array(call_with_two_outputs(nonlinear_constraints, x, point)[k])

    @lru_cache(maxsize=1)
    def evaluate_point(point: tuple[float, ...]) -> list[AnyArray]:
        monitor.evaluation_count += 1
        if has_gradient:
            return call_with_two_outputs(function, x, np.array(point))
        return [f(np.array(point))]

    def compute_objective(point: AnyArray) -> float:
        return evaluate_point(tuple(point))[0].item()

    def record_step(point: AnyArray) -> None:
        if step := np.linalg.norm(point - monitor.x):
            monitor.record_iteration(point, compute_objective(point))
            if step < step_tolerance:
                raise LimitReachedError(
                    f"the step size {step:g} is below TolX = {step_tolerance:g}", 2
                )

    def compute_gradient(point: AnyArray) -> AnyArray:
        # SLSQP's callback receives trial points; only accepted iterates get a gradient.
        if uses_slsqp:
            record_step(point)
        if has_gradient:
            return flatten_array(evaluate_point(tuple(point))[1])
        steps = DIFFERENCE_STEP * np.maximum(np.abs(point), 1)
        steps = np.where(point + steps > bounds.ub, -steps, steps)
        return optimize.approx_fprime(point, compute_objective, steps)

    if is_provided(nonlinear_constraints):
        constraints += [
            {"type": t, "fun": partial(evaluate_constraint, k)}
            for k, t in enumerate(["ineq", "eq"])
        ]
    bounds = create_bounds(low, high, x.size)
    initial_point = flatten_array(x).clip(bounds.lb, bounds.ub)
    monitor.start_iterations(initial_point, compute_objective(initial_point))
    uses_slsqp = bool(constraints) or x.size < 100
    try:
        result = optimize.minimize(
            compute_objective,
            initial_point,
            method="SLSQP" if uses_slsqp else "L-BFGS-B",
            jac=compute_gradient,
            bounds=bounds,
            constraints=constraints,
            callback=None if uses_slsqp else record_step,
            options={
                "maxiter": int(min(monitor.get_number("MaxIter", 999.0) + 1, 2**31 - 1)),
                "ftol": value_tolerance,
            },
        )
        solution, value, exit_flag, reason = result.x, result.fun, result.success, result.message
        if result.success:
            reason = f"f(x) is within TolFun = {value_tolerance:g}"
    except LimitReachedError as limit:
        solution, value = monitor.x, compute_objective(monitor.x)
        exit_flag, reason = limit.exit_flag, str(limit)
    return solution.reshape(x.shape, order="F"), value, *monitor.finish_run(exit_flag, reason)


fmincon = builtin(partial(_minimize_objective, "fmincon"))
fminunc = builtin(
    lambda f, initial_guess, options=None: _minimize_objective(
        "fminunc", f, initial_guess, *[None] * 7, options
    )
)


@builtin
def linprog(costs: Value, a: Value, b: Value, *arguments: Value) -> Value:
    a_equal, b_equal, low, high = arguments + (None,) * (4 - len(arguments))
    constraints = _create_linear_constraints(a, b, False) + _create_linear_constraints(
        a_equal, b_equal, True
    )
    result = optimize.milp(
        flatten_array(to_doubles(costs)),
        bounds=create_bounds(low, high, np.size(costs)),
        constraints=constraints,
    )
    return (
        (to_column(result.x), result.fun, 1) if result.success else (EMPTY, EMPTY, -result.status)
    )
