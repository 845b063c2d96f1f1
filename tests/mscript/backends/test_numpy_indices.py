"""Tests of the indices, ranges and growing arrays in NumPy ports."""

import cProfile
import pstats

import numpy as np
import pytest
from port_checks import check_port, create_numpy_port

from nnclone.matlab import floor_limit, to_slice

DATA = "x = rand(1, 9); A = rand(4, 9); "

# Each case has a script that follows DATA, then texts that its port contains.
ZERO_BASED = {
    "counter": (
        "k = 1; s = 0; while k <= numel(x), s = s + x(k); k = k + 1; end",
        "k = 0",
        "while k < len(x):",
        "s += x[k]",
    ),
    "count from zero": ("k = 0; while k < 5, k = k + 1; s = x(k); end", "k = 0", "x[k - 1]"),
    "constant": ("n = 4; s = x(n) + A(1, n);", "n = 4"),
    "best index": (
        "b = 1; for i = 2:9, if x(i) > x(b), b = i; end, end, c = b; s = A(:, c);",
        "b = i",
        "c = b",
        "A[:, c]",
    ),
    "range": ("n = 6; t = 1:n; v = n+1:9; s = x(t); u = x(v);", "t = np.arange(n)", "x[v]"),
    "literal": ("t = [1 3 5]'; s = x(t);", "t = np.array([0, 2, 4])"),
    "index of an index": (
        "p = randperm(9); a = find(x > 0.2); t = [a, p(1:2)]; s = x(p(t));",
        "t = np.concatenate([a, p[:2]])",
        "s = x[p[t]]",
    ),
    "set difference": (
        "t = randperm(9, 3); r = setdiff(1:9, t); s = x(r); u = x(sort(t));",
        "r = np.setdiff1d(np.arange(9), t)",
        "x[np.sort(t)]",
    ),
    "filled array": (
        "for i = 1:4, [~, w(i)] = max(A(i, :)); end, s = x(w);",
        "w = np.full(4, -1)",
        "s = x[w]",
    ),
    "partly filled array": (
        "w = zeros(1, 5); for i = 1:3, w(i) = i + 1; end, s = x(w(1:3));",
        "w = np.full(5, -1)",
    ),
    "padded array": ("w = randperm(3); w(6) = 2; s = x(w([1 6]));", "assign(w, 5, 2)"),
    "array with a fraction": ("w = randperm(3); s = x(w); w(2) = 0.5;", "w[1] = 0.5"),
    "collected indices": (
        "w = []; for i = 1:9, if x(i) > 0.5, w = [w i]; end, end, s = A(:, w);",
        "w.append(i)",
        "w = np.array(w, dtype=int)",
    ),
    "no collected index": ("w = []; for i = 1:9, if x(i) > 2, w = [w i]; end, end, s = x(w); w",),
    "first and last match": (
        "a = find(x > 0.3, 1); b = find(x > 0.3, 2, 'last'); c = find(x > 2, 1); s = x([a b c]);",
        "a = np.flatnonzero(x > 0.3)[:1]",
        "b = np.flatnonzero(x > 0.3)[-2:]",
    ),
    "rows and columns": (
        "[r, c] = find(A > 0.5); for k = 1:numel(r), A(r(k), c(k)) = k; end",
        "A[r[k], c[k]] = k + 1",
    ),
    "subscripts of a maximum": (
        "[~, k] = max(A(:)); [r, c] = ind2sub(size(A), k); s = A(r, c);",
        'r, c = np.unravel_index(k, A.shape, order="F")',
    ),
    "one element of each column": (
        "[~, r] = max(A); s = A(sub2ind(size(A), r, 1:9)); A(sub2ind(size(A), r, 1:9)) = 0;",
        "A[r, np.arange(9)] = 0",
    ),
    "swap in a copy": (
        "p = randperm(9); q = p; t = q(1); q(1) = q(2); q(2) = t; s = x(p) - x(q);",
        "q = p.copy()",
    ),
    "loop over a changed array": ("p = randperm(9); for i = p, s = x(i); p(9) = p(1); end",),
    "division": (
        "net = feedforwardnet(2); net.divideFcn = 'divideind'; t = 1:6; e = []; "
        "net.divideParam.trainInd = t; net.divideParam.valInd = 7:9; net.divideParam.testInd = e;",
        "net.divideParam.trainInd = t",
        "net.divideParam.valInd = np.arange(6, 9)",
        "e = np.array([], dtype=int)",
    ),
    "function result and parameter": (
        "k = pick(x); s = fetch(A, k);\n"
        "function k = pick(v)\n[~, k] = max(v);\nend\n"
        "function c = fetch(M, k)\nc = M(:, k);\nend",
        "c = M[:, k]",
        "s = fetch(A, k)",
    ),
    "changed parameter": (
        "p = randperm(9); q = swap(p); s = x(p) - x(q);\n"
        "function p = swap(p)\nt = p(1); p(1) = p(2); p(2) = t;\nend",
        "p = p.copy()",
    ),
    "function handle": (
        "f = @pick; s = x(pick(x)); u = f(x);\nfunction k = pick(v)\n[~, k] = max(v);\nend",
        "- 1]",
    ),
}
RANGES = {
    "count": (
        "dt = 0.25; n = 2 / dt + 1; y = zeros(1, n); for i = 2:n, y(i) = y(i - 1) + x(i); end",
        "n = to_count(2 / dt + 1)",
        "for i in range(1, n):",
    ),
    "limit just below an integer": (
        "n = 0.3 / 0.1; s = x(1:n); c = 0; for i = 1:n, y(i) = i; end",
        "x[:floor_limit(n)]",
        "np.zeros(floor_limit(n))",
    ),
    "fractional first index": ("m = 9 * 0.65; s = x(m + 1:end);", "x[to_slice(m + 1, len(x))]"),
    "fractional step": ("s = x(2:0.5:2); m = 1.4; u = x(8:-2:m);",),
    "negative limit": ("m = -0.5; s = x(1:m); for i = 0:m, u = 1; end",),
    "vector limit": ("v = [3 5]; s = x(1:v);", "x[:v[0]]"),
    "update of a column": ("A(:, 2) = A(:, 2) + A(:, 1);", "A[:, 1] += A[:, 0]"),
    "update of a whole row": ("y = x; x(1, :) = x(1, :) - 2 * y(1, :);", "x -= 2 * y"),
    "ordered mask": ("s = cumsum(A(A > 0.5));", "A.T[(A > 0.5).T]"),
}
GROWTH = {
    "allocated array": (
        "y = zeros(2, 9); k = 1; for v = x, y(1:2, k) = [v; 1]; k = k + 1; end",
        "y[:2, k] = [v, 1]",
    ),
    "outgrown array": ("y = zeros(1, 4); for i = 1:9, y(i) = x(i); end", "assign(y, i, x[i])"),
    "array outgrown by one": ("n = 5; y = zeros(1, n); for i = 1:n, y(i + 1) = y(i) + 1; end",),
    "placeholder": (
        "y = zeros(2, 1); k = 1; while rand < 2 && k < 4, y(:, k) = k; k = k + 1; end",
    ),
    "slice that NumPy would clip": (
        "y = zeros(1, 4); k = 4 + sum(x > 0); y(2:k) = 1;",
        "assign(y, np.s_[1:k], 1)",
    ),
    "concatenated numbers": (
        "e = 1; while e(end) > 0.01, e = [e, e(end) / (1 + numel(e))]; end",
        "e = [1.0]",
        "e.append(e[-1] / (len(e) + 1))",
    ),
    "concatenated column": ("e = []; for v = x, e = [e; v]; end", "e.append(v)"),
    "concatenated rows": ("R = []; for i = 1:3, R = [R; i, x(i)]; end", "R.append([i + 1, x[i]])"),
    "no concatenated row": ("R = []; for v = x, if v > 2, R = [R; v, 1]; end, end, R",),
    "concatenation read as a whole": ("e = 1; for v = x, e = [e, sum(e) * v]; end", "np.append"),
    "captured list": (
        "e = 1; for v = x, e = [e, v]; if v == x(1), f = @() e(end); end, end, s = f();",
    ),
    "early exit": (
        "for r = 1:2, e = []; for v = x, e = [e v]; end, if r, break, end, end, s = e';",
    ),
    "large recurrence": (
        "f = [1 1]; while numel(f) < 90, f(end + 1) = f(end) + f(end - 1); end, s = mod(f, 7);",
    ),
    "history of a changed vector": (
        "w = A(:, 1); H = w; while w(1) < 3, w(1) = w(1) + 1; H(:, end + 1) = w; end",
        "H.append(w.copy())",
    ),
    "column by a counter": ("k = 0; for v = x, k = k + 1; y(k, 1) = v; end", "y.append(v)"),
    "two results": (
        "k = 1; for v = x, [a(k), b(k)] = both(v); k = k + 1; end\n"
        "function [a, b] = both(v)\na = v; b = -v;\nend",
        "a.append(a_value)",
    ),
    "two results in place": (
        "for k = 1:9, [a(k), b(k)] = both(x(k)); end\n"
        "function [a, b] = both(v)\na = v; b = -v;\nend",
        "a[k], b[k] = both(x[k])",
    ),
    "state recursion": (
        "z0 = [1; 0]; n = 5; z(:, 1) = z0; for k = 1:n, z(:, k + 1) = [0 1; -1 0] * z(:, k); end",
        "z = np.zeros((len(z0), n + 1))",
    ),
    "computed width": (
        "t = 0:0.1:1; for i = 1:3, y(i, :) = sin(i * t); end",
        "y = np.zeros((3, len(t)))",
    ),
    "blocks": ("D(1:4, :) = A; D(5:8, :) = 2 * A;", "D[4:8, :] = 2 * A"),
    "descending loop": ("n = 9; for i = n:-1:2, y(i) = x(i); end", "y = np.zeros(n)"),
    "pages": (
        "n = 3; for k = 1:n, P(:, :, k) = k * A; end, s = P(:, :, 2); u = size(P);",
        "P[:, :, k] = (k + 1) * A",
    ),
    "last element first": ("n = 6; y(n) = 1; for i = 1:n-1, y(i) = x(i); end", "y = np.zeros(n)"),
    "both ends": (
        "n = 6; y(1) = 1; for i = 2:n-1, y(i) = y(i - 1) + 1; end, y(n) = 0;",
        "y = np.zeros(n)",
    ),
    "changed count": ("n = 2; y(n) = 1; n = 5; y(n) = 2; n = 3; y(n) = 4;",),
    "reused array": (
        "for i = 1:3, y(i) = i; end, s = sum(y); for i = 1:2:7, y(i) = s; end",
        "y = np.zeros(3)",
    ),
    "exit before the last element": (
        "for r = 1:2, y = []; y(1) = 1; if r > 1, break, end, y(3) = 1; end, s = y;",
    ),
    "displayed initial value": ("e = 0, for v = x, e = [e v]; end", "e.append(v)"),
    "block in each iteration": (
        "h = 4; for i = 1:3, D((i-1)*h+1:i*h, :) = i * A; end",
        "D = np.zeros((3 * h, A.shape[1]))",
    ),
    "flattened matrix": (
        "n = 9; for i = 1:4, for j = 1:n, z((i-1)*n+j) = A(i, j); end, end",
        "z = np.zeros(4 * n)",
    ),
    "short inner loop": ("n = 9; for i = 1:4, for j = 1:5, z((i-1)*n+j) = A(i, j); end, end",),
    "step": ("n = 8; for i = 1:3:n, y(i) = 1; y(i + 1) = 2; end", "np.zeros(n - (n - 1) % 3 + 1)"),
    "row read after its loop": (
        "for i = 1:3, for j = 1:4, M(i, j) = i * j; end, s(i) = mean(M(i, :)); end",
        "M = np.zeros((3, 4))",
    ),
    "row read in its loop": (
        "for i = 1:3, for j = 1:4, M(i, j) = j; s(i, j) = mean(M(i, :)); end, end",
    ),
    "column read early": ("for i = 1:3, for j = 1:4, M(i, j) = j; end, s(i) = mean(M(:, 1)); end",),
    "one page": ("for k = 1:1, P(:, :, k) = k * A; end, s = size(P);",),
}
CASES = ZERO_BASED | RANGES | GROWTH


@pytest.mark.parametrize("name", CASES)
def test_port_has_expected_form(name):
    source, *expected = CASES[name]
    text = check_port(DATA + source).texts[0].format_module()
    assert all(x in text for x in expected), text


def test_main_function_keeps_one_based_indices():
    port = check_port("function k = script()\nx = [3 9 4];\n[~, k] = max(x);\ndisp(x(k));\nend")
    assert not port.variables["k"].is_zero_based


@pytest.mark.parametrize(
    ("limit", "expected"), [(0.3 / 0.1, 3), (2.999999, 2), (-0.5, -1), ([4.5, 9], 4), ([], 0)]
)
def test_floor_limit_has_a_tolerance(limit, expected):
    assert floor_limit(limit) == expected


def test_invalid_limits_raise():
    with pytest.raises(ValueError, match="range limit nan"):
        floor_limit(np.nan)
    with pytest.raises(IndexError, match="expected 1 or more"):
        to_slice(0, 3)


def count_planning_calls(loop_count):
    loops = (
        f"for i = 1:n, a{k}(i) = i; end, c = 0; while rand > 0.1, c = c + 1; b{k}(c) = c; end"
        for k in range(loop_count)
    )
    with cProfile.Profile() as profile:
        create_numpy_port("\n".join(["n = 5;", *loops]))
    modules = (
        "appends.py",
        "extents.py",
        "accumulation.py",
        "preallocation.py",
        "control_flow.py",
        "planner.py",
    )
    statistics = pstats.Stats(profile).stats.items()
    return sum(counts[1] for (file, _, _), counts in statistics if file.endswith(modules))


def test_planning_is_linear_in_the_array_count():
    assert count_planning_calls(24) < 4.2 * count_planning_calls(6)


@pytest.mark.filterwarnings("ignore:divideParam lists 2 time step")
def test_division_ignores_the_delay_steps_beyond_the_last():
    check_port(
        "x = con2seq(sin(1:20)); net = timedelaynet(1:2, 2); net.divideFcn = 'divideind';\n"
        "net.divideParam.trainInd = 1:12; net.divideParam.valInd = 13:16;\n"
        "net.divideParam.testInd = 17:20; net.trainParam.epochs = 1;\n"
        "[X, Xi, Ai, T] = preparets(net, x, x); [net, tr] = train(net, X, T, Xi, Ai);\n"
        "assert(isequal(tr.testInd, 17:18)); clear tr"
    )
