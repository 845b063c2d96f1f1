"""The base class of the global search solvers: options, stop tests, display and callbacks."""

import math
import time
from collections.abc import Callable, Sequence

from ...semantics.options import flatten_array, is_provided, match_keyword
from ...semantics.registry import get_builtin
from ...semantics.session import resolve_function
from ...semantics.values import (
    EMPTY,
    AnyArray,
    Handle,
    Value,
    get_elements,
    is_cell,
    is_text,
    is_true,
    to_doubles,
    to_scalar,
    to_text,
)
from ...signatures.index import get_signatures
from .options import create_options
from .problem import Problem, split_callback

type StopCondition = tuple[int, str]  # the exit flag and the reason
CALLBACK_STOP = (-1, "an output or plot function requested it")
_DISPLAY_LEVELS = ("off", "none", "final", "iter", "diagnose")


class Search:
    """One run of `solver` on `problem`. `history` holds the best objective after each iteration."""

    def __init__(self, solver: str, problem: Problem, options: Value) -> None:
        self.solver, self.problem = solver, problem
        self.options = create_options(solver, [EMPTY if options is None else options])
        self._display = match_keyword("Display", self.options["Display"], _DISPLAY_LEVELS)
        problem.is_vectorized = "UseVectorized" in self.options and self.is_enabled("UseVectorized")
        self.history: list[float] = []
        self._start_time = self._improvement_time = time.monotonic()
        self._axes: list[Value] = []

    @property
    def iteration(self) -> int:
        return len(self.history) - 1

    def set_defaults(self, **defaults: Value) -> None:
        self.options |= {
            name: x for name, x in defaults.items() if not is_provided(self.options[name])
        }

    def get_number(self, name: str, low: float = -math.inf, high: float = math.inf) -> float:
        value = to_scalar(self.options[name], name)
        if not low <= value <= high:
            raise ValueError(f"{self.solver}'s {name} is {value:g}; expected {low:g} to {high:g}.")
        return value

    def is_enabled(self, name: str) -> bool:
        value = self.options[name]
        return to_text(value).lower() in ("on", "always") if is_text(value) else is_true(value)

    def record_progress(self, best_score: float, **columns: float | str) -> None:
        """Record an iteration's `best_score`, and display it with the other `columns`."""
        if not self.history or best_score < self.history[-1]:
            self._improvement_time = time.monotonic()
        self.history.append(best_score)
        interval = to_scalar(self.options.get("DisplayInterval", 1.0))
        if self._display in ("iter", "diagnose") and not self.iteration % interval:
            row = {
                "Iteration": self.iteration,
                "Func-count": self.problem.evaluation_count,
                "Best f(x)": best_score,
            } | columns
            if not self.iteration:
                print("\n" + "".join(f"{title:>15}" for title in row))
            print("".join(f"{x:>15}" if isinstance(x, str) else f"{x:15.6g}" for x in row.values()))

    def check_limits(
        self, iteration_option: str, stall_flag: int = -4, time_flag: int = -5
    ) -> StopCondition | None:
        now = time.monotonic()
        criteria = [
            (iteration_option, self.iteration, 0),
            ("MaxFunctionEvaluations", self.problem.evaluation_count, 0),
            ("MaxTime", now - self._start_time, time_flag),
            ("MaxStallTime", now - self._improvement_time, stall_flag),
        ]
        for name, value, exit_flag in criteria:
            if name in self.options and value >= (limit := self.get_number(name, 0)):
                return exit_flag, f"{value:g} reached the limit {name} = {limit:g}"
        return None

    def check_objective(self, name: str, exit_flag: int) -> StopCondition | None:
        best_score, limit = self.history[-1], self.get_number(name)
        return (
            (exit_flag, f"the objective {best_score:g} reached {name} = {limit:g}")
            if best_score <= limit
            else None
        )

    def check_stall(self, name: str, is_averaged: bool) -> StopCondition | None:
        """Return a stop condition if the best score has stalled, or else None.

        The option `name` holds the number of iterations over which the change is measured.
        """
        stall_limit, tolerance = self.get_number(name, 1), self.get_number("FunctionTolerance", 0)
        if self.iteration < stall_limit:
            return None
        change = abs(self.history[-1 - int(stall_limit)] - self.history[-1]) / max(
            abs(self.history[-1]), 1
        )
        change /= stall_limit if is_averaged else 1
        reason = f"the change {change:.3g} over {name} = {stall_limit:g} is below "
        reason += f"FunctionTolerance = {tolerance:g}"
        return (1, reason) if change < tolerance else None

    def get_callbacks(self, name: str) -> list[Handle]:
        value = self.options[name]
        items = get_elements(value) if is_cell(value) else [value]
        return [resolve_function(x) for x in items if is_provided(x)]

    def call_output_functions(self, get_arguments: Callable[[], Sequence[Value]]) -> bool:
        """Call each OutputFcn with `get_arguments()`; return whether any requests a stop."""
        should_stop = False
        for function in self.get_callbacks("OutputFcn"):
            stop, options, is_changed = function(*get_arguments(), nargout=3)
            self.options = options if is_true(is_changed) else self.options
            should_stop |= is_true(stop)
        return should_stop

    def call_plot_functions(self, phase: str, call_function: Callable[[Handle], bool]) -> bool:
        """Pass each plot function to `call_function`, with its subplot selected.

        Return whether any plot function requests a stop.
        """
        functions, should_stop = self.get_callbacks("PlotFcn"), False
        if functions and not self._axes:
            get_builtin("figure")(nargout=0)
            row_count = math.ceil(math.sqrt(len(functions)))
            grid = float(row_count), float(math.ceil(len(functions) / row_count))
            for subplot_index in range(1, len(functions) + 1):
                get_builtin("subplot")(*grid, float(subplot_index), nargout=0)
                self._axes.append(get_builtin("gca")())
        for function, axes in zip(functions, self._axes, strict=True):
            is_due = phase != "iter" or not self.iteration % self.get_number("PlotInterval", 1)
            # The library's plot functions draw the whole history once.
            if phase == "done" if function.text in get_signatures() else is_due:
                get_builtin("axes")(axes, nargout=0)
                should_stop |= call_function(function)
        return should_stop

    def _refine_solution(self, x: AnyArray, best_score: float) -> tuple[AnyArray, float]:
        """Continue from `x` with the ``HybridFcn``, and return the better point."""
        problem = self.problem
        solver, options = split_callback(self.options["HybridFcn"])
        is_constrained = solver.text in ("fmincon", "patternsearch")
        if not is_constrained and any(map(is_provided, problem.constraints)):
            raise ValueError(
                f"The HybridFcn {solver.text} ignores constraints. Use fmincon or patternsearch."
            )
        objective = Handle(
            lambda point, nargout: problem.evaluate_objective(
                to_doubles(point).reshape(1, -1, order="F")
            ).item(),
            "objective",
        )
        arguments = [
            *(problem.constraints if is_constrained else ()),
            *(options or [{"Display": "off"}]),
        ]
        point, value = solver(objective, problem.to_value(x), *arguments, nargout=2)
        return (flatten_array(to_doubles(point)), value) if value < best_score else (x, best_score)

    def create_results(
        self,
        x: AnyArray,
        best_score: float,
        stop_condition: StopCondition,
        count_name: str = "iterations",
    ) -> Sequence[Value]:
        """Return x, fval, exitflag and output for the solution `x` and its `stop_condition`."""
        exit_flag, reason = stop_condition
        if exit_flag != -1 and is_provided(self.options.get("HybridFcn")):
            x, best_score = self._refine_solution(x, best_score)
        violation = self.problem.measure_violation(x[None]).item()
        if violation > (tolerance := to_scalar(self.options.get("ConstraintTolerance", 0.0))):
            exit_flag, reason = (
                -2,
                "no feasible point was found; "
                f"the violation {violation:g} exceeds ConstraintTolerance = {tolerance:g}",
            )
        message = f"{self.solver} stopped: {reason}."
        if self._display not in ("off", "none"):
            print(message)
        output = {
            count_name: float(self.iteration),
            "funccount": float(self.problem.evaluation_count),
        }
        return (
            self.problem.to_value(x),
            float(best_score),
            float(exit_flag),
            output | {"message": message, "maxconstraint": violation},
        )
