"""Tests that common coursework idioms are ported to idiomatic NumPy with the same values."""

from pathlib import Path

import numpy as np
import pytest
from port_checks import check_port

from nnclone import port
from nnclone.mscript.frontends.port import create_port

CLASSIC = "net = newff([0 1; 0 1], [3 1], {'tansig' 'purelin'}); p = rand(2, 5);"
IDIOMS = {
    "history in a while loop": (
        "k = 0; e = 1; while e > 0.1, e = e / 2; k = k + 1; E(k) = e; end",
        ["E = []", "E.append(e)", "E = np.array(E, dtype=float)"],
    ),
    "history in a loop that breaks": (
        "for k = 1:9, E(k) = rand; if k > 1 && E(k) > E(k - 1), break, end, end",
        ["E.append(rand())"],
    ),
    "appended rows": (
        "R = []; for k = 1:3, R = [R; k, rand]; end",
        ["R = []", "R.append([k, rand()])"],
    ),
    "appended rows that the loop reads": (
        "R = []; for k = 1:3, R = [R; k, rand]; disp(R); end",
        ["R = np.empty((0, 2))", "R = np.vstack([R, [k, rand()]])"],
    ),
    "rows from an array that grows too": (
        "d = 4; for i = 1:3, A(i, :) = rand(1, d); B(i, :) = 2 * A(i, :); end",
        ["B = np.zeros((3, d))", "A[i, :] = rand(1, d)"],
    ),
    "indices from find": ("x = rand(2, 9); k = find(x(1, :) < 0.5); x(1, k) = 0;", ["x[0, k] = 0"]),
    "mask of a matrix": ("A = rand(3); s = sum(A(A > 0.5));", ["s = np.sum(A[A > 0.5])"]),
    "quotient as a limit": ("n = 7; for i = 0:n / 2 - 1, s = i; end", ["for i in range(n // 2):"]),
    "column of a cell": ("R = {2; 3}; x = ones(1, R{2});", ["R = [2, 3]"]),
    "first field": ("s.a = 1; t = s; s = t; s.b = 2;", ["s.a = 1"]),
    "rows as lines": ("x = 0:0.1:1; Y = [x; x .^ 2]; plot(x, Y);", ["plt.plot(x, Y.T)"]),
    "sizes of weights": (
        f"{CLASSIC} n = net.IW{{1,1}} * p + net.b{{1}}; y = net.LW{{2,1}} * tansig(n);",
        ["n = net.IW[1, 1] @ p + net.b[1]"],
    ),
    "sequence literal": (
        "net = newlin([-1 1], 1, [0 1]); P = {1 2 3}; y = sim(net, P); z = [y{:}];",
        ["P = con2seq([1, 2, 3])", "z = cell2mat(y)"],
    ),
    "states of a Hopfield network": (
        "net = newhop([1 -1; -1 1]); a = {rands(2, 1)}; y = net({1 5}, {}, a);"
        "r = [cell2mat(a), cell2mat(y)];",
        ["r = np.hstack([cell2mat(a), cell2mat(y)])"],
    ),
    "one connection": (
        f"{CLASSIC} net.biasConnect(1) = 0; b = net.b{{1}}; n = numel(b);",
        ["net.biasConnect[1] = 0"],
    ),
    "default argument": (
        "y = scale(2); z = scale(2, 3);\n"
        "function y = scale(x, k)\nif nargin < 2, k = 10; end\ny = k * x;\nend",
        ["def scale(x, k=10):"],
    ),
    "history of rows": (
        "w = [0 0]; k = 0; while k < 3, k = k + 1; w(1) = k; W(k, :) = w; end",
        ["W.append(w.copy())", "W = np.array(W, dtype=float)"],
    ),
    "bsxfun": ("X = rand(3); Y = bsxfun(@minus, X, mean(X));", ["Y = X - np.mean(X, axis=0)"]),
    "cell of weights": (
        "s = [2 3 2]; for l = 1:2, W{l} = rand(s(l + 1), s(l)); end\n"
        "a{1} = rand(2, 1); for l = 1:2, a{l + 1} = tanh(W{l} * a{l}); end",
        ["a[l + 1] = np.tanh(W[l] @ a[l])"],
    ),
    "predicted classes": (
        "x = rand(2, 9); net = train(patternnet(2), x, ind2vec([1 2 3 1 2 3 1 2 3]));"
        "[~, c] = max(net(x));",
        ["c = argmax(net(x), axis=0) + 1"],
    ),
    "mask of a training record": (
        "x = 1:9; [net, tr] = train(fitnet(2), x, x); t = x .* tr.trainMask{1};",
        ["t = x * tr.trainMask"],
    ),
    "name-value pairs": (
        "net = selforgmap([2 2], 'topologyFcn', 'gridtop');",
        ['net = selforgmap([2, 2], topologyFcn="gridtop")'],
    ),
    "descending order": (
        "x = randi(3, 1, 9); [s, k] = sort(x, 'descend'); y = x(k);",
        ["s = np.sort(x)[::-1]", 'k = np.argsort(-x, kind="stable")'],
    ),
    "strcat": ("n = 2; s = strcat('n = ', num2str(n));", ['s = f"n ={n}"']),
    "extremum of a matrix": ("A = rand(3); m = max(max(A));", ["m = np.max(A)"]),
    "delays of each layer": (
        "net = distdelaynet({0:2, 0:1}, 3); m = distdelaynet({0:1, 1:2}, 3);",
        ["net = distdelaynet([np.arange(3), np.arange(2)], 3)"],
    ),
    "shape in a variable": (
        "A = rand(2, 3); s = size(A); B = reshape(1:6, s);",
        ['B = np.arange(1, 7).reshape(s, order="F")'],
    ),
    "comment after a preallocated assignment": (
        "x(1) = 5;  % start\nfor i = 2:4, x(i) = x(i - 1) / 2; end",
        ["x[0] = 5  # start"],
    ),
}


@pytest.mark.parametrize(("source", "expected_lines"), IDIOMS.values(), ids=IDIOMS)
def test_idiom_has_numpy_form(source, expected_lines):
    text = check_port(source).texts[0].format_module()
    assert set(expected_lines) <= set(map(str.strip, text.split("\n"))), text


@pytest.mark.parametrize(
    "source",
    [
        "B(:) = 7; s = size(B);",
        "d = {}; for i = 2:3, d{i} = [1 2]; end, e = isempty(d{1});",
        "for i = 1:2, for j = 1:3, c{i, j} = [i j]; end, end, s = size(c); x = c{2, 1};",
        "for i = 1:3, c{i, 1} = [i 2]; end, s = size(c); x = c{2};",
        "x{1} = 1; for k = 1:2, if k, break, end, for i = 1:3, x{i + 1} = 2; end, end",
        "g = randi(3, 12, 1); c = cvpartition(g, 'KFold', 3); t = g(test(c, 1));"
        "[u, ~, k] = unique(g);",
        "z = complex(randn(1, 40), randn(1, 40)); for k = 1:40, p(k) = z(k) * z(1); end\n"
        "fprintf('%.17g\\n', 1e17 * (real(p) - real(z * z(1))));",
        "net = newlin([1; 2], 3); y = sim(net, [1; 2]); w = net.IW{1}; s = sum(w); t = sum(y);",
        f"{CLASSIC} net.inputWeights{{1}}.delays = 0:1; s = size(net.IW{{1}});",
        f"{CLASSIC} net.layers{{1}}.size = 1; s = sum(net.IW{{1}});",
        "net = newp([0 1], 1); net = configure(net, rand(3, 4), rand(2, 4)); s = sum(net.IW{1});",
    ],
)
def test_unusual_case_matches_its_port(source):
    check_port(source)


@pytest.mark.parametrize(
    "source", ["x = 1:3; y = x(0);", "y = [3 5 7]; for i = 1:3, d(i) = y(i) - y(i - 1); end"]
)
def test_subscript_below_one_is_reported(source):
    Path("script.m").write_text(source)
    result = create_port(Path("script.m"))
    assert "script.m, line 1: A subscript is 0" in result.notices[0]
    with pytest.raises(Exception, match="must be positive integers"):
        exec(result.texts[0].format_module(), {})


def test_guarded_subscript_is_accepted():
    check_port("y = [3 5 7]; for i = 1:3, if i > 1, d(i) = y(i) - y(i - 1); end, end")


def test_failed_verification_names_written_file():
    Path("script.m").write_text("error('stop');")
    with pytest.raises(ValueError, match=r"Wrote .*script\.py \(not verified\)"):
        port("script.m", verify=True)


def test_positional_output_path_produces_hint():
    Path("script.m").write_text("x = 1;")
    with pytest.raises(ValueError, match=r"Did you mean -o b\.py\?"):
        port("script.m", arguments=["b.py"])


def test_size_dependent_helper_accepts_batch():
    layer = "function a = layer(p, w, b)\n[~, q] = size(p);\na = w * p + b * ones(1, q);"
    result = check_port("a = layer([1; 2], [1 2; 3 4], [5; 6]);", layer=layer)
    namespace = {}
    exec(result.list_helpers()["layer.py"], namespace)
    actual = namespace["layer"](np.eye(2), np.array([[1, 2], [3, 4]]), np.array([5, 6]))
    assert actual.tolist() == [[6, 7], [9, 10]]
