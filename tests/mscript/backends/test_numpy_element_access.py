"""Ports of subscripts and assignments that need no general MATLAB operator."""

import re

import pytest
from port_checks import check_port

GENERAL_CALL = re.compile(r"\b(subsref|subsasgn|plus|minus|mtimes|mrdivide|is_true|eq|zeros)\(")


def check_direct_port(source):
    text = check_port(source).texts[0].format_module()
    assert not GENERAL_CALL.search(text.replace("np.zeros", "")), text
    return text


@pytest.mark.parametrize(
    "source",
    [
        "s.w = []; for k = 1:3, s.w(k, :) = rand(1, 4); x = s.w(k, :); end, y = s.w(2, :) * 2",
        "s.w = []; for k = 1:3, s.w(:, k) = [k; 2]; end, y = s.w'",
        "s.w = []; s.w(1, 1) = 3; y = s.w + 1",
        "s.e = []; for k = 1:3, s.e(k) = k / 2; end, y = sum(s.e)",
        "s.e = 1; for k = 1:3, s.e(end + 1) = k > 1; end, s.e(2) = 0.5; y = s.e",
        "s.a.e = [1 2]; t = s; s.a.e(5) = 2i; y = t.a.e",
        "A = magic(4); o = zeros(4, 2); [o(:, 1), o(:, 2)] = max(A, [], 2); o",
        "t = []; for k = 1:3, t = [t, rand]; [v(k), z(k)] = max(t); w(k) = min(t); end",
        "z = zeros(1, 2); [z(1), z(2)] = size(ones(3, 5)); z",
        "P = rand(3, 4, 2); p = P(2, :, :); q = p(:); r = P(:, 3, :); v = P(1, 2, :); size(v)",
        "P = rand(3, 4, 2); P(2, :, :) = rand(4, 2); P(1, 1, :) = [7 8]; P(:, 2, :) = 0; P(:)'",
        "for k = 1:3, P(:, :, k) = rand(2, 3); p = P(:, :, k); end, size(P)",
        "S(:, :, 1) = eye(2); y = S * 2; S(:, :, 2) = ones(2); z = S(:, :, 2)",
        "S(:, :, 1) = 0.2; S(:, :, 2) = 0.5; z = S(1, 1, 2)",
        "P = []; for k = 1:2, for j = 1:2, P(j, :, k) = [j k 3]; Q(j, 2, k) = k; end, end",
        "A = magic(3); A(2, 2, 1) = 0; b = A(:, 2, 1)",
        "n = 3; c = cell(n, 1); for k = 1:n, c{k} = rand(k); end, y = c{2} * 2; m = numel(c)",
        "c = cell(2, 1); for k = 1:2, c{k} = struct('e', k); end, y = c{end}.e",
        "h = zeros(3, 'double'); h(2) = h(2) + 1; g = ones(2, 3, 'double') * h",
        "x = cast(magic(3) > 4, 'double'); x(2, 2) = 0.5; y = x(:, 2)",
        "x = [3 1 2]; if find(x == 1), a = 1, end, if find(x == 7), b = 1, end",
        "A = rand(2, 3); y = [1 2 3 4]; y(1) = []; b = A * y'",
        "m = crossvalind('HoldOut', 10, 0.3); if m(2) == 1, a = 1, end",
        "f = crossvalind('Kfold', 10, 3); x = 1:10; y = x(f == 2)",
        "c = cvpartition(10, 'HoldOut', 0.3); X = rand(10, 2); m = c.test; a = X(m, :); X(~m, :)",
        "c = cvpartition(6, 'KFold', 2); x = 1:6; for k = 1:c.NumTestSets, x(c.training(k)), end",
    ],
)
def test_port_uses_no_general_operator(source):
    check_direct_port(source)


@pytest.mark.parametrize(
    "source",
    [
        "for k = 1:3, history.e(k) = k; end",
        "s.e = [1; 2]; s.e(4) = 3; y = s.e",
        "s.e = true; s.e(3) = false; y = s.e",
        "s(1).e = []; s(2).e = 1; s(2).e(3) = 4; y = s(2).e",
        "P = rand(3, 4, 2); p = P(2, :, 1:1); q = P(:, :, 2:2); size(p)",
        "P = []; for k = 1:3, P(:, :, k) = rand(2); p = P(:, :, k); end",
        "for k = 1:randi(1), P(:, :, k) = magic(2); end, y = P + rand(2, 2, 2)",
        "P = [1 2 3]; P(:, :, 1) = [4; 5; 6]; Q = [1; 2]; Q(:, :, 2) = [3 4]; size(Q)",
        "y = 1; y(y < 0) = rand; z = rand",
        "y = 1; y(y > [2 0]) = 5; y",
        "y = 1; x = y; y(y > 0) = 2; v = [4 5]; z = v(y) + x",
        "c = cell(2, 1); c{1} = 5; c{3} = 'a'; s = size(c)",
        "c = cell(2, 1); c{4} = 5; y = c{3}, n = length(c)",
        "c = cell(1, 1); c{3} = 5; y = c{3}",
        "c = cell(0, 1); c{end + 1} = 5; c{end + 1} = 6; y = c{2}",
        "c = cell(2, 1); c{1} = 5; c{2, 1} = 6; y = c{2}",
        "global c, c = cell(2, 1); c{1} = 5; f();\nfunction f(), global c, disp(size(c)), end",
        "c = cell(2, 1); c{1} = 5; save('c.mat', 'c'); s = load('c.mat'); size(s.c)",
        "c = cell(1, 2); [c{1}, c{2}] = max([]); [s.a, s.b] = sort([3 1 2]); c, s",
        "h = zeros(2, 'uint8'); h(1) = 300; g = cast(2.6, 'int8')",
        "x = eval('magic(3)'); y = x; for k = 1:4, x(k) = -k; end, y",
        "a = size(vec2ind(zeros(0, 3))), b = length(con2seq(zeros(0, 3)))",
    ],
)
def test_port_keeps_results_without_direct_form(source):
    check_port(source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = rand(1, 5); x(find(x > 0.5)) = 0.5; x", "x[x > 0.5] = 0.5"),
        ("x = 1:5; y = x(find([1 2] > 1))", "np.flatnonzero("),
        ("n = 3; b = rand(n); for k = 1:n, b(k) = b(k) + 1; end", "b[k, 0] += 1"),
        ("n = 3; b = rand(n); for k = 1:n + 1, y = b(k); end", "b.T.flat[k]"),
        ("s = rand - 1; if s == 0, y = 0; else, y = 1 / s; end", "y = 1 / s"),
        ("s = rand - 1; if s < 0, y = 1 / s; end", "y = 1 / s"),
        ("s = rand; if s > 0, s = s - s; y = 1 / s; end", "np.divide(1, s)"),
        ("s = 0 * rand; if s >= 0, y = 1 / s; end", "np.divide(1, s)"),
        ("s = 0 * rand; if s ~= 0, y = 0; else, y = 1 / s; end", "np.divide(1, s)"),
        ("for k = 1:4, y = randn; y(y < 0) = 0; z(k) = y; end", "if y < 0:"),
        ("for k = 1:4, n = mod(k, 2); n(n == 0) = 2; z(k) = 1 / n; end", "if n == 0:"),
        ("x = [3 1 2]; while find(x > 1), x = x - 1; end", "while np.any(x > 1):"),
        ("y = sinc(-1:0.5:1)", "np.sinc("),
        ("y = cond(magic(3))", "np.linalg.cond("),
    ],
)
def test_port_contains_expected_form(source, expected):
    assert expected in check_port(source).texts[0].format_module()
