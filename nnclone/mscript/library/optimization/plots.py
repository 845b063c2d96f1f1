"""The plot functions of the global search solvers."""

import numpy as np

from ...semantics.registry import builtin, get_builtin
from ...semantics.values import Value, normalize_value, to_doubles, to_scalar


def _call_builtin(name: str, *arguments: Value) -> None:
    get_builtin(name)(*map(normalize_value, arguments), nargout=0)


def _label_axes(title: str, x_label: str, y_label: str) -> bool:
    """Set the current axes' `title` and labels. Return False, the plot function's stop flag."""
    for name, text in (("title", title), ("xlabel", x_label), ("ylabel", y_label)):
        _call_builtin(name, text)
    return False


def _plot_history(history: Value, row: int, name: str, x_label: str = "Iteration") -> bool:
    values = to_doubles(history)[row]
    _call_builtin("plot", np.arange(values.size, dtype=float), values, ".")
    return _label_axes(f"{name}: {values[-1]:g}", x_label, name)


def _plot_bars(values: Value, name: str, x_label: str = "Variable") -> bool:
    _call_builtin("bar", to_doubles(values).ravel(order="F"))
    return _label_axes(name, x_label, name)


@builtin
def gaplotbestf(_options: Value, state: Value, _flag: Value) -> Value:
    best_scores, mean_scores = (to_doubles(state[name]).ravel() for name in ("Best", "Mean"))
    generations = np.arange(best_scores.size, dtype=float)
    _call_builtin("plot", generations, best_scores, "k.", generations, mean_scores, "b.")
    _call_builtin("legend", "Best fitness", "Mean fitness")
    _label_axes(
        f"Best: {best_scores[-1]:g}  Mean: {mean_scores[-1]:g}", "Generation", "Fitness value"
    )
    return state


@builtin
def gaplotbestindiv(_options: Value, state: Value, _flag: Value) -> Value:
    _plot_bars(
        to_doubles(state["Population"])[to_doubles(state["Score"]).argmin()], "Best individual"
    )
    return state


@builtin
def gaplotscores(_options: Value, state: Value, _flag: Value) -> Value:
    _plot_bars(state["Score"], "Fitness", "Individual")
    return state


@builtin
def gaplotscorediversity(_options: Value, state: Value, _flag: Value) -> Value:
    _call_builtin("histogram", state["Score"])
    _label_axes("Score histogram", "Score", "Individuals")
    return state


@builtin
def gaplotstopping(options: Value, state: Value, _flag: Value) -> Value:
    counts = {
        "MaxGenerations": state["Generation"],
        "MaxStallGenerations": state["Generation"] - state["LastImprovement"],
    }
    _call_builtin(
        "barh",
        np.array(
            [
                100 * generation_count / to_scalar(options[name])
                for name, generation_count in counts.items()
            ]
        ),
    )
    _call_builtin("yticklabels", np.array([["Generations", "Stall"]], object))
    _label_axes("Stopping criteria", "Percent of the limit", "")
    return state


pswplotbestf = builtin(
    lambda values, _flag: _plot_history(values["history"], 0, "Best function value")
)
psplotbestf = builtin(pswplotbestf)
psplotmeshsize = builtin(lambda values, _flag: _plot_history(values["history"], 1, "Mesh size"))
psplotfuncount = builtin(lambda values, _flag: _plot_history(values["history"], 2, "Evaluations"))
psplotbestx = builtin(lambda values, _flag: _plot_bars(values["x"], "Best point"))
saplotbestf = builtin(lambda _options, values, flag: pswplotbestf(values, flag))
saplotf = builtin(
    lambda _options, values, _flag: _plot_history(values["history"], 1, "Function value")
)
saplotbestx = builtin(lambda _options, values, _flag: _plot_bars(values["bestx"], "Best point"))
saplotx = builtin(lambda _options, values, _flag: _plot_bars(values["x"], "Current point"))
saplottemperature = builtin(
    lambda _options, values, _flag: _plot_bars(values["temperature"], "Temperature")
)
