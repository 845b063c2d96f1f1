"""Ports of time series and label vectors need few conversions, and give the script's values."""

import pytest
from port_checks import check_port

LINEAR = "net = newlin([-1 1], 1, [0 1]); net.IW{1,1} = [1 2]; X = con2seq(rand(1, 6));"
CASES = {
    "scalar time step": (
        f"{LINEAR} Y = sim(net, X); y = Y{{2}}; z = 1 / (0 * y);",
        ["y = Y[0, 1].item()"],
    ),
    "scalar bias": ("net = newp([0 1], 1); b = net.b{1} + 1;", ["b = net.b[1].item() + 1"]),
    "num2cell of a row": (
        f"{LINEAR} r = rand(1, 5); C = num2cell(r); Y = sim(net, C); c = C{{2}};",
        ["C = con2seq(r)"],
    ),
    "num2cell of integers": (
        f"{LINEAR} Y = sim(net, num2cell(1:4));",
        ["Y = sim(net, con2seq(np.arange(1, 5)))"],
    ),
    "cell of one column": (
        "net = newhop([1 -1; -1 1]); a = {rands(2, 1)}; y = sim(net, {1 3}, {}, a);",
        ["a = con2seq(rands(2, 1))"],
    ),
    "cell of one number": (f"{LINEAR} Pi = {{1}}; Y = sim(net, X, Pi);", ["Pi = con2seq([1])"]),
    "difference of sequences": (
        f"{LINEAR} E = gsubtract(X, sim(net, X)); e = cell2mat(E); F = gadd(E, 1); f = F{{2}};",
        ["e = cell2mat(E)"],
    ),
    "zero rows, then every element": (
        "x = rand(1, 4); s = zeros(0, length(x));\n% signs\n"
        "for i = 1:length(x), if x(i) > 0.5, s(i) = 1; else, s(i) = -1; end, end",
        ["s = np.zeros(len(x))", "s[i] = 1"],
    ),
    "loop that changes a variable of its limit": (
        "n = 3; for k = 2:2 * n, y(k) = k; n = 1; end",
        ["y = np.zeros(2 * n)"],
    ),
    "column that is only transposed": (
        "v = rand(6, 1); s = sum(v); t = v(2:5); [u, settings] = mapminmax(t');",
        ["t = v[1:5]", "u, settings = mapminmax(t)"],
    ),
    "arithmetic on a random row": (
        "y = (rand(1, 4) - 0.5) * 4; z = y - rand(1, 4); s = y(2) + z(3);",
        ["y = (rand(size=4) - 0.5) * 4", "z = y - rand(size=4)"],
    ),
    "label vectors": (
        "g = [1; 2; 1; 2; 2; 1]; h = g(end:-1:1); C = confusionmat(g, h); [k, n, l] = grp2idx(g);"
        "m = training(cvpartition(g, 'HoldOut', 0.4)); f = crossvalind('Kfold', g, 2);",
        ["C = confusionmat(g, h)"],
    ),
}


@pytest.mark.parametrize(("source", "expected_lines"), CASES.values(), ids=CASES)
def test_port_omits_conversion(source, expected_lines):
    text = check_port(source).texts[0].format_module()
    assert set(expected_lines) <= set(map(str.strip, text.split("\n"))), text
    assert not any(x in text for x in ("cell_array", "to_toolbox", "assign", "None]")), text


@pytest.mark.parametrize(
    "source",
    [
        "s = zeros(0, 4); for i = 1:4, if i < 3, s(i) = 1; end, end",
        "s = zeros(0, 4); for i = 1:2, s(i) = 1; end",
        "s = zeros(0, 4); for i = 1:4, if i > 2, break, end, s(i) = 1; end",
        "s = zeros(0, 4); for i = 1:4, s(i) = size(s, 2); end",
        "s = zeros(0, 4); for i = 1:4, s(i) = i > 2; end",
        "s = zeros(0, 4); s(2) = 1;",
        "s = zeros(0, 1); s(2) = 1; s(4) = 2;",
        "s = zeros(1, 0); s(2) = 1; s(4) = 2;",
        "s = ones(1, 4); s(1, :) = []; s(2) = 1;",
        "s = ones(2, 4); t = s(s(:, 1) > 1, :); t(2) = 1;",
        "n = 2; for k = 1:n, y(k) = k; n = 5; end, for k = 1:n, y(k) = 2; end",
        "n = 5; for k = 1:n, y(k) = k; n = 2; end, for k = 1:n, y(k) = 2; end",
        f"{LINEAR} a = {{rand(1, 3)}}; Y = sim(net, a);",
        "c = []; for i = 1:randi(3), c = (rand > 0.5) & c; end",
        "a = {rand(2, 3)}; m = cell2mat(a);",
    ],
)
def test_similar_code_keeps_its_values(source):
    check_port(source)


def test_helper_called_with_two_sizes_assigns_in_place():
    encode = (
        "function t = encode(y)\nt = zeros(size(y));\n"
        "for i = 1:size(y, 2), [~, k] = max(y(:, i)); t(k, i) = 1; end"
    )
    source = "a = rand(3, 2 + randi(3)); b = rand(3, 2 + randi(3)); s = encode(a); t = encode(b);"
    assert "t[k, i] = 1" in check_port(source, encode=encode).list_helpers()["encode.py"]


@pytest.mark.parametrize("sizes", [(5, 2), (2, 5)])
def test_helper_grows_array_in_one_of_its_calls(sizes):
    mark = "function t = mark(n)\nt = zeros(1, n); t(4) = 1;"
    check_port("s = mark({}); t = mark({});".format(*sizes), mark=mark)
