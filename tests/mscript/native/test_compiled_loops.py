"""Tests of compiled loops against the same loops in Python, which `test_against_octave` checks."""

import pytest
from compiled_runs import assert_same_observation, compare_modes, observe_script
from octave_cases import CASES, read_blocks
from random_loops import generate_loop_program
from random_programs import generate_program

ROUNDING = 1e-11
SETUP = """
A = reshape(sin(1:12), 3, 4); B = reshape(cos(1:16), 4, 4); v = [3 1 2]; u = [0.5; -1; 2];
big = reshape(sin(1:6000), 60, 100); T = reshape(1:24, 2, 3, 4); x = 0; y = []; word = 'tanh';
s = struct('W', A, 'rate', 0.1); c = {A, v}; p = struct('cost', {3, 1, 2}); gain = 2;
f = @(z) gain * z + 1; g = @sin; h = @twice;
"""
FUNCTIONS = """
function y = apply_gain(gain, x)
scale = @(z) gain * z + x(2); gain = 0; y = scale(x) + gain;
end
function y = twice(x)
y = 2 * x;
end
function [low, high] = get_limits(x, margin)
if nargin < 2, margin = 0; end
if isempty(x), error('x is empty'); end
low = min(x(:)) - margin; high = max(x(:)) + margin;
end
function net = train_once(net, x)
for k = 1:numel(x), net.W(k) = net.W(k) + net.rate * x(k); end
end
function y = scale_by_global(x)
global factor call_count
call_count = call_count + 1;
y = sqrt(factor * x);
end
function index = find_first(x, limit)
index = 0;
for k = 1:numel(x)
    for repeat = 1:2
        if x(k) > limit, index = k; return, end
    end
end
index = -1;
end
"""
SCALAR_STATEMENTS = [
    "x = x + sin(i) / i - cos(i)^2 + exp(-i) * log(i + 1) + tanh(i / 7) + atan2(i, 3) + i^0.3;",
    "y(i, :) = [mod(-i, 3), mod(i, -2), rem(-i, 2), mod(i * 0.1, 0.1), mod(i, 0), rem(i, 0)];",
    "y(i, :) = 1 ./ [round(i - 2.5), floor(-0 * i), ceil(-i / 9), fix(-i / 9), sign(i - 2)];",
    "y(i, :) = [max(i, NaN), min(NaN, i), i / 0, -i / 0, 0 / 0, (-i)^3, 0^(i - 2), isnan(i)];",
    "for j = 1:4, for k = 1:3, A(k, j) = A(k, j) + 0.1 * u(k) * B(j, i) / 3; end, end",
    "for t = 0:0.1:1, y(end + 1) = t * i; end",
    "for j = 3:-1:i, x = x + v(j) * T(2, j, i); end",
    "for j = v, if j == 1, continue, elseif j == 2, break, end, x = x + j; end",
    "k = 0; while k < i && x < 100 || k == 0, k = k + 1; x = x + k; end",
    "switch i, case {1, 2}, x = x + 1; case 3, x = 2 * x; otherwise, x = -x; end",
    "switch word, case 'relu', x = 1; case 'tanh', x = x + strcmp(word, 'tanh'); end",
    "y(end + 1, :) = [rand, randn, randi(6), randi([-2 2]), normrnd(1, 2), unifrnd(1, 2)];",
    "y = [y, randperm(5), rand(1, 2), randn(1, 300)];",
    "s.W(2, i) = s.rate * i; s.history(i) = i; c{2}(i) = 7; p(2).cost = p(1).cost + i;",
    "x = f(x) + g(i) + h(i) + feval(f, i) + twice(i) + find_first(v, i - 1);",
    "[x, y] = get_limits(A * i); [~, index] = max(v * i); [y(2), index] = min(u);",
    "[j, k] = ind2sub(size(A), 4 * i); y(i, :) = [sub2ind([5 4], j, k), randperm(9, 4), j];",
    "[u, v] = deal(fliplr(v), flipud(u)); y = diag(v); x = isfield(s, 'W') + hardlims(i - 2);",
    "[s.low, s.rate] = get_limits(s.rate * A); [y(i), u(i)] = max(v * i); x = apply_gain(i, v);",
    "y = arrayfun(@(k) v(k) * i + rand, 1:3) + arrayfun(f, v); x = arrayfun(@gt, A, A * i);",
    "dims = {':', ':'}; y = T(dims{:}, i); z = T(2, dims{:}); x = sum(y, 'all') + any(z, 'all');",
    "old = s; s = train_once(s, u); y = old.W;",
    "y(i) = sum(big(:, i)) + mean(big(:)) + prod(v) + nnz(A > 0) + any(v > i) + all(u);",
]
ARRAY_STATEMENTS = [
    "A = A + 0.1 * u * (u' * A) - (A * B') / 7; y = A' * A;",
    "y = big * big' * big(:, i) + big * big(i, :)'; x = big' * big(:, 1:30);",
    "y = 1 ./ (1 + exp(-A * i)) .* tanh(A) + logsig(A) - tansig(A) + sqrt(abs(A)) + A .^ 3;",
    "y = (A - u) .* (1:4) + bsxfun(@max, A, u); x = norm(u) + dot(u, v) + sumsqr(A);",
    "A(A < 0) = i; y = A(A > 0.5 & A < 3); x = find(v >= i, 1); v(v == i) = [];",
    "A(:, i) = u; B(i, :) = 0; y(:, i) = A(1:2, end); x = A([3 1], 2:end);",
    "T(:, :, i) = T(:, :, i) * 2; y = squeeze(T(1, :, :)); x = sum(T, 3);",
    "[y, order] = sort([p.cost] * (-1)^i, 'descend'); p = p(order); p(end + 1) = p(1);",
    "c{end + 1} = c{end} * 2; c{1} = c{1}(:, end:-1:1); y = [c{2}; cumsum(v)];",
    "y = [y; repmat(v, 20, 1) * i]; x = y(end, :) + max(y, [], 1); z = reshape(y, [], 2);",
    "y = struct('position', v * i, 'cost', i); p(i).cost = y; x = zeros(size(A)) + eye(3, 4);",
    "y = inv(B + i * eye(4)) * A' + std(v); x = B \\ A'; word = ['n = ', num2str(i)];",
]


def wrap_statement(statement):
    return f"{SETUP}for i = 1:3\n{statement}\nend\n{FUNCTIONS}"


@pytest.mark.parametrize("statement", SCALAR_STATEMENTS)
def test_scalar_code_is_compiled_and_agrees_exactly(statement):
    run = compare_modes(wrap_statement(statement))
    assert run.error is None and run.runners and not run.python_statements


@pytest.mark.parametrize("statement", ARRAY_STATEMENTS)
def test_array_code_is_compiled_and_agrees_to_rounding(statement):
    run = compare_modes(wrap_statement(statement), ROUNDING)
    assert run.error is None and run.runners and not run.python_statements


@pytest.mark.parametrize(
    "statement",
    [
        "x = x + 1; y(i) = rand + v(i + 1);",
        "for j = 1:3, A(j, i) = 5; x = A(j + i - 1, 1); end",
        "x = i; v(2 - i) = 1;",
        "x = v(1 + (i == 3) / 2);",
        "x = A * B(1:5 - i, :);",
        "s.new(1:2) = 1:i + 1;",
        "y = get_limits(v(i + 1:end));",
        "if i > 2, x = undefined_name; end",
        "if 0 / (3 - i), x = 1; end",
        "x = c{i};",
        "[s.rate, v(3 - i)] = get_limits(s.rate + u);",
        "[y(i), v(3 - i)] = get_limits(u + rand);",
        "fprintf('%d\\n', v(i)); fclose(v(i) * 100 * (i == 3) + (i < 3) * error_free);",
        "x = -2^63 * (i == 3) + 1; A(x, 1) = 1;",
    ],
)
def test_error_has_same_message_line_and_workspace(statement):
    assert compare_modes(wrap_statement(statement), ROUNDING).error


@pytest.mark.parametrize(
    "statement",
    [
        "for j = 1:3, x = sqrt(2.5 - i) + rand; y(end + 1) = x; end",
        "for j = 1:2, k = 0; while k < 2, k = k + 1; x = find(v > i + k); end, end",
        "if i == 2, x = int8(x); end, x = x + 100;",
        "if i == 2, x = true; end, y(i) = x;",
        "y = A; A(i) = 0; c{1} = A; A(end) = i; c{2} = c; s.W = s;",
        "y = big; big(i) = 0; plot_data = {big, inv(B)}; disp(size(big)); big(end) = i;",
        "x = x + 1, fprintf('%g %s\\n', v(i), word);",
        "try, x = v(2 * i); y(i) = 1; catch failure, y(i) = failure.stack(1).line; end",
        "for j = i:2, x = j; end, y{i} = j;",
        "clear x; if i > 1, x = i; end, y(i) = exist('x', 'var');",
        "eval('x = x + i;'); y(i) = x;",
        "x = inv(zeros(2)) + v(2 * i);",
        "y(i) = exprnd(1) + rand + sqrt(2 - i);",
        "y(i) = rand; if i == 2, rng(5); end, x = x + randn;",
        "y(i, :) = [rand, randn]; rand('seed', i); x = [rand, randn, rand];",
        "y(i, :) = [rand, randn]; rng(i, 'v4'); x = [rand, randn, rand];",
        "if i == 2, f = @(z) z - i; gain = 5; end, x = f(x);",
        "if i == 2, return, end, x = i;",
        "for j = 1:60, c = {c}; end, x = numel(c); if i == 3, c = 0; end",
    ],
)
def test_python_fallback_preserves_results(statement):
    compare_modes(wrap_statement(statement), ROUNDING)


def test_function_reads_and_writes_globals():
    start = "global factor call_count\nfactor = 2; call_count = 0;"
    statement = "factor = factor + 1; y(i) = scale_by_global(i) + scale_by_global(LIMIT - i);"
    run = compare_modes(start + wrap_statement(statement.replace("LIMIT", "9")))
    assert run.variables["call_count"] == 6 and not run.python_statements
    run = compare_modes(start + wrap_statement(statement.replace("LIMIT", "2")))
    assert run.variables["call_count"] == 6 and run.python_statements


def test_vector_exp_and_tanh_are_accurate_over_whole_range():
    source = """x = [linspace(-750, 712, 4001), 10 .^ (-20:0.01:2), -10 .^ (-20:2), NaN, Inf, -Inf];
    for i = 1:2, y = exp(x); z = tanh(x); end"""
    actual, expected = (observe_script(source, mode).variables for mode in ("always", "never"))
    for name in "yz":
        assert actual[name] == pytest.approx(expected[name], rel=1e-15, abs=1e-323, nan_ok=True)


@pytest.mark.parametrize("seed", range(6))
def test_generated_loops_agree(seed):
    run = compare_modes(generate_loop_program(seed), 1e-9, forced_starts=[seed % 2])
    assert run.error is None and len(run.runners) >= 10


@pytest.mark.parametrize("seed", range(2))
def test_generated_programs_agree(seed):
    assert compare_modes(generate_program(seed), 1e-9, forced_starts=[0]).runners


@pytest.mark.parametrize("family", sorted(path.stem for path in CASES.glob("*.m")))
def test_recorded_cases_with_loops_agree(family, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source in read_blocks(family).values():
        if ("for " in source or "while " in source) and "tempname" not in source:
            expected = observe_script(source, "never")
            assert_same_observation(observe_script(source, "always"), expected, ROUNDING)
