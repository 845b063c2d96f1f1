"""Ordinary differential equations."""

from collections.abc import Callable

import numpy as np
from scipy import integrate

from nnclone.mscript.semantics.options import flatten_array, to_column
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import (
    Value,
    create_struct,
    normalize_value,
    to_doubles,
    to_scalar,
)

from .solver_options import merge_options, read_options

ODE_OPTION_NAMES = ["RelTol", "AbsTol", "MaxStep", "InitialStep"]
odeset = builtin(lambda *arguments: merge_options("odeset", arguments, ODE_OPTION_NAMES))


def _create_ode_solver(name: str, method: str, refinement: int) -> Callable[..., Value]:
    def solve_ode(
        function: Value,
        times: Value,
        initial_state: Value,
        options: Value = None,
        *extra_arguments: Value,
        nargout: int,
    ) -> Value:
        compute_derivative, t = resolve_function(function), flatten_array(to_doubles(times))
        settings = read_options(name, options, ODE_OPTION_NAMES)
        result = integrate.solve_ivp(
            lambda t, y: flatten_array(
                to_doubles(
                    compute_derivative(
                        float(t), normalize_value(to_column(y.copy())), *extra_arguments
                    )
                )
            ),
            t[[0, -1]],
            flatten_array(to_doubles(initial_state)),
            method,
            dense_output=True,
            rtol=to_scalar(settings.get("RelTol", 1e-3)),
            atol=flatten_array(to_doubles(settings.get("AbsTol", 1e-6))).squeeze(),
            max_step=to_scalar(settings.get("MaxStep", float(abs(t[-1] - t[0]) / 10))),
            first_step=to_scalar(settings.get("InitialStep", 0.0)) or None,
        )
        if not result.success:
            raise ValueError(f"The solution failed at t = {result.t[-1]:g}. {result.message}")
        if nargout == 1:
            return create_struct({"solver": name, "x": result.t, "y": result.y})
        if len(t) == 2:
            steps = np.arange(len(result.t))
            t = np.interp(np.arange(steps[-1] * refinement + 1) / refinement, steps, result.t)
        return to_column(t), result.sol(t).T

    return solve_ode


ode45 = builtin(_create_ode_solver("ode45", "RK45", 4))
ode23 = builtin(_create_ode_solver("ode23", "RK23", 1))
ode113 = builtin(_create_ode_solver("ode113", "LSODA", 1))
ode23s = builtin(_create_ode_solver("ode23s", "Radau", 1))
ode15s = builtin(_create_ode_solver("ode15s", "BDF", 1))
