"""Tests of the global search solvers on problems whose minima have closed forms."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text

QUADRATIC_PROBLEM = "f = @(x) sum((x - [1 2]) .^ 2) + 3; lb = [-5 -5]; ub = [5 5];"
SOLVER_CALLS = {
    "ga": "ga(f, 2, [], [], [], [], lb, ub, [], options)",
    "particleswarm": "particleswarm(f, 2, lb, ub, options)",
    "patternsearch": "patternsearch(f, [0.3 0.1], [], [], [], [], lb, ub, [], options)",
    "simulannealbnd": "simulannealbnd(f, [0 0], lb, ub, options)",
}


def run_solver(solver, options="", setup="", functions=""):
    return run_text(
        f"{QUADRATIC_PROBLEM} {setup} options = optimoptions('{solver}', 'Display', "
        f"'off'{options});"
        f"[x, value, flag, output] = {SOLVER_CALLS[solver]};\n{functions}"
    )


@pytest.mark.parametrize("solver", SOLVER_CALLS)
@pytest.mark.parametrize(("setup", "expected"), [("", [1, 2]), ("ub = [0.5 5];", [0.5, 2])])
def test_solver_finds_bounded_minimum(solver, setup, expected):
    result = run_solver(solver, setup=setup)
    np.testing.assert_allclose(result["x"], [expected], atol=0.05)
    assert result["value"] == pytest.approx(((result["x"] - [1, 2]) ** 2).sum() + 3)
    assert result["flag"] > 0 and (result["x"] <= result["ub"]).all()


@pytest.mark.parametrize("solver", ["ga", "particleswarm", "simulannealbnd"])
def test_search_follows_random_stream(solver):
    first_solution, repeated_solution, other_solution = (
        run_solver(solver, setup=f"rng({seed});")["x"] for seed in (1, 1, 2)
    )
    assert np.array_equal(first_solution, repeated_solution) and not np.array_equal(
        first_solution, other_solution
    )


@pytest.mark.parametrize(
    ("option", "names"),
    [
        ("FitnessScalingFcn", "fitscalingrank fitscalingprop fitscalingtop"),
        ("SelectionFcn", "selectionstochunif selectionroulette selectionuniform"),
        ("SelectionFcn", "selectionremainder selectiontournament"),
        ("CrossoverFcn", "crossoverscattered crossoversinglepoint crossovertwopoint"),
        ("CrossoverFcn", "crossoverintermediate crossoverarithmetic crossoverheuristic"),
        ("MutationFcn", "mutationgaussian mutationuniform mutationadaptfeasible"),
        ("AnnealingFcn", "annealingfast annealingboltz"),
        ("TemperatureFcn", "temperatureexp temperaturefast temperatureboltz"),
    ],
)
def test_each_operator_changes_search_and_converges(option, names):
    solver = "simulannealbnd" if option in ("AnnealingFcn", "TemperatureFcn") else "ga"
    values = [
        run_solver(solver, f", '{option}', @{name}", "rng(0);")["value"] for name in names.split()
    ]
    assert len(set(values)) == len(values) and max(values) < 3.5


@pytest.mark.parametrize("call_prefix", ["ga(f, 2", "patternsearch(f, [0 0]"])
@pytest.mark.parametrize(
    ("constraints", "expected"),
    [
        ("[1 1], 1", [0, 1]),
        ("[], [], [1 -1], 0", [1.5, 1.5]),
        ("[], [], [], [], lb, ub, @(x) deal(x(2) ^ 2 - 1, [])", [1, 1]),
    ],
)
def test_constraints_are_met(call_prefix, constraints, expected):
    np.testing.assert_allclose(
        run_text(f"{QUADRATIC_PROBLEM} x = {call_prefix}, {constraints});")["x"],
        [expected],
        atol=0.05,
    )


def test_ga_supports_integer_and_bit_string_populations():
    result = run_text("""
        x = ga(@(x) sum((x - [1.3 2.6]) .^ 2), 2, [], [], [], [], [-5 -5], [5 5], [], 2);
        options = gaoptimset('PopulationType', 'bitstring', 'CreationFcn', @gacreationuniform);
        bits = ga(@(x) sum(x ~= [1 0 1 1 0 0 1 0]), 8, options);""")
    assert result["x"][0, 1] == 3 and result["bits"].tolist() == [[1, 0, 1, 1, 0, 0, 1, 0]]


def test_pattern_search_polls_in_order():
    # From [0 0]: [1 0] succeeds; with mesh 2, [3 0] fails and [1 2] succeeds.
    result = run_text(
        f"{QUADRATIC_PROBLEM} [x, ~, flag, output] = patternsearch(f, [0 0], "
        "psoptimset('MaxIter', 2));"
    )
    assert result["x"].tolist() == [[1, 2]] and result["flag"] == 0
    assert (result["output"]["funccount"], result["output"]["meshsize"]) == (4, 4)


def test_solver_applies_limit_hybrid_and_vectorized_options(capsys):
    result = run_solver("ga", ", 'MaxGenerations', 3, 'PopulationSize', 10, 'Display', 'iter'")
    assert (result["flag"], result["output"]["funccount"]) == (0, 10 + 3 * 9)
    assert len(capsys.readouterr().out.strip().splitlines()) == 6
    hybrid_result = run_solver("particleswarm", ", 'MaxIterations', 1, 'HybridFcn', @fmincon")
    assert hybrid_result["value"] == pytest.approx(3, abs=1e-8)
    vectorized_result = run_solver(
        "ga",
        ", 'UseVectorized', true, 'FitnessLimit', 3.5",
        "f = @(x) sum((x - [1 2]) .^ 2, 2) + 3;",
    )
    assert vectorized_result["flag"] == 5 and vectorized_result["value"] <= 3.5


def test_output_function_stops_search():
    callback = "function stop = check_stop(s, ~)\nstop = s.iteration == 4 && isrow(s.bestx);\nend"
    result = run_solver("particleswarm", ", 'OutputFcn', @check_stop", functions=callback)
    assert (result["flag"], result["output"]["iterations"]) == (-1, 4)


@pytest.mark.parametrize(
    ("solver", "names"),
    [
        ("ga", "gaplotbestf gaplotbestindiv gaplotscorediversity gaplotscores gaplotstopping"),
        ("particleswarm", "pswplotbestf"),
        ("patternsearch", "psplotbestf psplotbestx psplotfuncount psplotmeshsize"),
        ("simulannealbnd", "saplotbestf saplotbestx saplotf saplottemperature saplotx"),
    ],
)
def test_plot_functions_show_result(solver, names):
    result = run_solver(solver, f", 'PlotFcn', {{{', '.join(map(repr, names.split()))}}}")
    axes = plt.gcf().axes
    assert len(axes) == len(names.split())
    assert axes[0].lines[0].get_ydata()[-1] == result["value"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("saoptimset('Temprature', 1)", "Temprature"),
        ("ga(@(x) x, 2)", "one real number"),
        ("particleswarm(@sum, 2, [1 1], [2 0])", "lb exceeds ub for variable 2"),
        ("ga(@sum, 2, [1 2 3], 1)", "2 columns"),
    ],
)
def test_invalid_problem_is_rejected(source, message):
    with pytest.raises(ScriptError, match=message):
        run_text(source)
