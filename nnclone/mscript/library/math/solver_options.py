"""The options of the optimization solvers, and the monitor that applies limits and Display."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nnclone.mscript.semantics.options import is_provided, match_keyword, parse_named_options
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    describe_value,
    is_text,
    is_true,
    to_scalar,
    to_text,
)
from nnclone.mscript.semantics.warnings import warn

OPTION_NAMES = ["TolX", "TolFun", "MaxIter", "MaxFunEvals", "Display", "GradObj"]
OPTION_NAMES += ["Algorithm", "LargeScale"]
RENAMED_OPTIONS = {"MaxIterations": "MaxIter", "MaxFunctionEvaluations": "MaxFunEvals"}
RENAMED_OPTIONS |= {"StepTolerance": "TolX", "FunctionTolerance": "TolFun"}
RENAMED_OPTIONS |= {"OptimalityTolerance": "TolFun", "SpecifyObjectiveGradient": "GradObj"}
DISPLAY_LEVELS = ["off", "none", "iter", "final", "notify"]
DISPLAY_LEVELS += ["iter-detailed", "final-detailed", "notify-detailed"]


def merge_options(function: str, arguments: Sequence[Value], names: Sequence[str]) -> Value:
    """Merge the structs and name-value pairs in `arguments`; later values override."""
    merged_options: dict[str, Value] = {}
    while arguments and type(arguments[0]) is dict:
        merged_options |= {
            name: value for name, value in arguments[0].items() if is_provided(value)
        }
        arguments = arguments[1:]
    merged_options = parse_named_options(function, arguments, dict.fromkeys(names) | merged_options)
    return {name: value for name, value in merged_options.items() if is_provided(value)}


def read_options(
    function: str,
    options: Value,
    names: Sequence[str],
    renamed_options: dict[str, str] | None = None,
) -> dict[str, Value]:
    """Return the non-empty fields of `options`, and warn about each field not in `names`."""
    if not is_provided(options):
        return {}
    if type(options) is not dict:
        raise TypeError(f"{function}'s options are a {describe_value(options)}; expected a struct.")
    fields: dict[str, Value] = {
        (renamed_options or {}).get(k) or k: value
        for k, value in options.items()
        if is_provided(value)
    }
    if unsupported_names := [name for name in fields if name not in names]:
        warn(
            f"{function} does not support the option {', '.join(unsupported_names)}.",
            "nnclone:option",
        )
    return fields


SUCCESS_HEADLINES = {
    "fminunc": "Local minimum found.",
    "fmincon": "Local minimum found that satisfies the constraints.",
    "fsolve": "Equation solved.",
}


class LimitReachedError(Exception):
    """Raised by a callback to stop the solver."""

    def __init__(self, reason: str, exit_flag: float = 0) -> None:
        super().__init__(reason)
        self.exit_flag = exit_flag


class SolverMonitor:
    """One solver run: its options, its evaluation and iteration counts, and its display."""

    def __init__(self, solver: str, options: Value, default_display: str) -> None:
        self.solver = solver
        self.options = read_options(solver, options, OPTION_NAMES, RENAMED_OPTIONS)
        level = match_keyword(
            "Display", self.options.get("Display", default_display), DISPLAY_LEVELS
        )
        self.display = level.removesuffix("-detailed")
        self.values: list[Any] = []  # evaluated since the previous iteration
        self.evaluation_count = self.iteration_count = 0
        self.x = np.empty(0)  # the latest iterate

    def get_number(self, name: str, default: float) -> float:
        return to_scalar(self.options.get(name, default), name)

    def is_enabled(self, name: str) -> bool:
        value = self.options.get(name, False)
        return (
            match_keyword(name, value, ["on", "off"]) == "on" if is_text(value) else is_true(value)
        )

    def check_algorithm(self, *supported_algorithms: str) -> None:
        """Warn if the options request an algorithm that is not in `supported_algorithms`."""
        default_algorithm = (
            "large-scale" if self.is_enabled("LargeScale") else supported_algorithms[0]
        )
        requested_algorithm = to_text(self.options.get("Algorithm", default_algorithm), "Algorithm")
        if requested_algorithm.lower() not in supported_algorithms:
            warn(
                f"{self.solver} has no {requested_algorithm!r} algorithm, "
                f"and uses {supported_algorithms[0]!r}.",
                "nnclone:algorithm",
            )

    def count_calls(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def call_function(x: Any) -> Any:
            self.evaluation_count += 1
            self.values.append(function(x))
            return self.values[-1]

        return call_function

    def print_line(self, line: str) -> None:
        if self.display == "iter":
            print(line)

    def trace_calls(self, function: Callable[[Any], AnyArray]) -> Callable[[float], float]:
        """Wrap the scalar `function` to count its calls and print a display row for each."""
        self.print_line("\n Func-count     x          f(x)")

        def call_function(x: float) -> float:
            value = function(x).item()
            self.evaluation_count += 1
            self.print_line(f"{self.evaluation_count:5d}   {x:12.6g} {value:12.6g}")
            return value

        return call_function

    def start_iterations(self, x: AnyArray, value: float) -> None:
        self.x = x
        self.print_line("\n Iteration   Func-count         f(x)")
        self.print_row(value)

    def print_row(self, value: float, procedure: str = "") -> None:
        counts = f" {self.iteration_count:5d}        {self.evaluation_count:5d}"
        self.print_line(f"{counts}     {value:12.6g}         {procedure}".rstrip())

    def record_iteration(self, x: AnyArray, value: float) -> None:
        """Record `x` and display `value`. Raise LimitReachedError at MaxIter or MaxFunEvals."""
        self.x, self.values = x.copy(), []
        self.iteration_count += 1
        self.print_row(value)
        if message := self.describe_limit():
            raise LimitReachedError(message)

    def describe_limit(self, default: float = np.inf) -> str:
        """Return a message if MaxFunEvals or MaxIter (`default` if unset) is reached, else ''."""
        for name, current_count, unit in (
            ("MaxFunEvals", self.evaluation_count, "function evaluations"),
            ("MaxIter", self.iteration_count, "iterations"),
        ):
            if current_count >= (limit := self.get_number(name, default)):
                return f"{current_count} {unit} reached the limit {name} = {limit:g}"
        return ""

    def finish_run(self, exit_flag: float, reason: str) -> tuple[float, dict[str, Value]]:
        """Display `reason`, and return the results exitflag and output for `exit_flag`."""
        outcome = "converged" if exit_flag > 0 else "stopped without converging"
        message = f"{self.solver} {outcome}: {reason.rstrip('.')}."
        if exit_flag > 0 and self.solver in SUCCESS_HEADLINES:
            message = f"{SUCCESS_HEADLINES[self.solver]}\n\n{message}"
        if self.display in ("iter", "final") or (self.display == "notify" and exit_flag <= 0):
            print(f"\n{message}\n")
        counts = {"iterations": self.iteration_count, "funcCount": self.evaluation_count}
        return float(exit_flag), {k: float(n) for k, n in counts.items()} | {"message": message}
