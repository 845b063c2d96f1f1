"""Tests of NumPy ports of the functions that solvers, arrayfun and cellfun call."""

import pytest
from port_checks import check_port, get_body

COST = """function [J, g] = cost(w, X, y)
e = X * w - y;
J = e' * e;
g = 2 * X' * e;"""
DATA = "X = [1 0; 1 1; 1 2]; y = [1; 2; 4]; options = optimset('Display', 'off');\n"


@pytest.mark.parametrize(
    "source",
    [
        "w = fminunc(@(t) cost(t, X, y), [0; 0], optimset(options, 'GradObj', 'on'));",
        "f = @(t) cost(t, X, y); w = fminsearch(f, [0; 0], options);",
        "w = fmincon(@(t) cost(t', X, y), [0 0], [], [], [], [], [0 0], [1 1], [], options);",
        "w = lsqnonlin(@(t) X * t - y, [0; 0], [], [], options);",
        "w = fsolve(@(t) X(1:2, :) * t - y(1:2), [0; 0], options);",
        "w = fminbnd(@(t) cost([1; t], X, y), 0, 3);",
        "w = fzero(@(t) t * t - 2, [0 3]);",
        "w = ga(@(t) cost(t', X, y), 2, [], [], [], [], [0 0], [2 2], [], "
        "gaoptimset('Generations', 2, 'Display', 'off'));",
        "w = particleswarm(@(t) cost(t', X, y), 2, [0 0], [2 2], "
        "optimoptions('particleswarm', 'MaxIterations', 2, 'Display', 'off'));",
        "w = fminsearch(@norm2, [1 1], options);\nfunction y = norm2(x)\ny = x(1)^2 + x(2)^2;\nend",
    ],
)
def test_objective_has_numpy_operators(source):
    port = check_port(DATA + source, cost=COST)
    assert not port.notices


@pytest.mark.parametrize(
    "source",
    [
        "w = fminsearch(@cost, [0; 0], options, X, y);",
        "f = @(t) t * t'; a = fminsearch(f, [1 1], options); b = f([1; 2]);"
        "c = {f}; d = c{1}(eye(2));",
        "f = @(t) t * t'; if rand > 2, f = @(t) 1; end; a = fminsearch(f, [1 1], options);",
    ],
)
def test_objective_with_other_arguments(source):
    check_port(DATA + source, cost=COST)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("y = arrayfun(@(t) sin(t) * t, x);", "y = np.array([np.sin(t) * t for t in x])"),
        ("y = arrayfun(@(k) x(k), 1:2);", "y = np.array([x[k - 1] for k in range(1, 3)])"),
        ("y = arrayfun(@(t) t > 0.5, x);", "y = np.array([t > 0.5 for t in x])"),
        ("y = arrayfun(@(t) t * x, x, 'UniformOutput', false);", "y = [t * x for t in x]"),
        ("c = {x, 2 * x}; y = cellfun(@(v) v(2), c);", "y = np.array([v[1] for v in c])"),
    ],
)
def test_map_becomes_comprehension(source, expected):
    assert get_body(check_port(f"x = rand(1, 3); {source}"))[-1] == expected


@pytest.mark.parametrize(
    "source",
    [
        "y = arrayfun(@(t) t^-1, 1:3); y(2) = 0.5; z = arrayfun(@(k) k + 1, (1:3)');",
        "y = arrayfun(@(t) t * t, rand(2)); z = arrayfun(@(a, b) a * b, 1:2, 3:4);",
        "y = arrayfun(@(t) t > 0, zeros(1, 0)); z = arrayfun(@(t) 1 / t, [0 1]);",
        "t = 5; y = arrayfun(@(t) sqrt(t), [-1 4]); z = t;",
        "y = arrayfun(@(t) t, 1:3, 'UniformOutput', 0); z = cell2mat(y); y{1} = 'a';",
        "y = arrayfun(@(t) [t; t], (1:2)', 'UniformOutput', false); z = y{2}';",
        "y = cellfun(@(s) numel(s), {'ab', [1 2 3], {}}); z = cellfun(@isempty, {1, []});",
        "y = arrayfun(@(t) 'a', 1:2); arrayfun(@(t) disp(t), 1:2);",
        "x = rand(1, 2); y = arrayfun(@(k) x, 1:2, 'UniformOutput', false); y{1}(1) = 0;",
        "x = rand(1, 3); y = arrayfun(@(k) x(k) + sum(arrayfun(@(j) j * k, 1:k)), 1:3);",
    ],
)
def test_map_keeps_values(source):
    check_port(source)


@pytest.mark.parametrize(
    "source",
    [
        "y = 0; if y > 1 & missing_function(1), y = 1; end",
        "x = [1 2; 3 4]; k = 3; y = 0; if k > 2 | x(k, :) > 0, y = 1; end",
        "x = [1 0]; y = 0; if (y == 0 & x) | [0 1], y = 1; end",
        "x = [1; 2]; for k = 1:2, x = [x(1:end); k]; end; r = 1:3; s = r(1:end);",
        "x = []; for k = 1:3, x = [x(1:end); k; k]; end",
    ],
)
def test_conditions_and_full_ranges(source):
    check_port(source)


def test_long_call_keeps_lambda_on_one_line():
    source = "w = fminunc(@(t) cost(t, X, y), [0; 0], optimset('GradObj', 'on', 'Display', 'off'));"
    lines = get_body(check_port(DATA + source, cost=COST))[-1].splitlines()
    assert lines[1].startswith("    lambda t: cost(t")
