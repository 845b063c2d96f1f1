"""Tests that the fast paths of scripts match the general paths and preserve value semantics."""

import numpy as np
import pytest
from compiled_runs import compare_modes
from scipy.signal import convolve2d

from nnclone.mscript.execution.vectorization import apply_vectorized
from nnclone.mscript.library.math.signal_processing import conv2

NETWORK = "net = newff([0 1; 0 1], [3 1], {'tansig', 'purelin'}); W = [1 2; 3 4; 5 6];"


@pytest.mark.parametrize(
    "body",
    ["1 / (1 + exp(-x))", "exp(-x) / (1 + exp(-x))^2", "max(0, x) / x", "gain * tanh(x) - x^3"]
    + ["x > 0.5", "(x > 0) + (x > 1)", "atan2(x, 0.3)", "isnan(x)", "-abs(x)"],
)
@np.errstate(all="ignore")
def test_vectorized_arrayfun_is_bit_identical(body):
    run = compare_modes(f"gain = 3; f = @(x) {body}; A = [randn(3, 5); 0:4]; y = arrayfun(f, A);")
    assert run.error is None
    assert apply_vectorized(run.variables["f"], [run.variables["A"]]) is not None


@pytest.mark.parametrize(
    "body", ["sqrt(x)", "x^0.5", "exp(1000 * x)", "1", "rand + x", "[x x]", "A * x", "max(x)"]
)
def test_arrayfun_falls_back_to_calls(body):
    run = compare_modes(f"A = randn(3, 5); f = @(x) {body}; y = arrayfun(f, A);")
    assert apply_vectorized(run.variables["f"], [run.variables["A"]]) is None


def test_matrix_shortcuts_match_full_builtins():
    calls = ["reshape(v, 4, 50)", "sum(v)", "mean(v')", "size(v, 2)", "numel(v)", "size(v, 3)"]
    pairs = (f"isequal({x}, feval(@{x.replace('(', ', ', 1)})" for x in calls)
    slices = "isequal(v(3:9), v(3:1:9)), isequal(c(198:end), c([198 199 200])), v(2:2) == v(2)"
    run = compare_modes(f"v = randn(1, 200); c = v'; agrees = [{', '.join(pairs)}, {slices}];")
    assert run.variables["agrees"].tolist() == [[True] * 9]


@pytest.mark.parametrize(
    ("alias", "read"),
    [
        ("old = net", "old.IW{1, 1}"),
        ("old = {net}", "old{1}.IW{1, 1}"),
        ("old = net.IW", "old{1}"),
        ("old = net.IW{1, 1}", "old"),
        ("old = getwb(net)", "reshape(old(4:9), 3, 2)"),
        ("old = @() net.IW{1, 1}", "old()"),
    ],
)
def test_weight_assignment_preserves_earlier_values(alias, read):
    run = compare_modes(
        f"{NETWORK} net.IW{{1, 1}} = W; {alias}; net.IW{{1, 1}} = -W; net.b{{2}} = 7;"
        f"before = {read}; after = net.IW{{1, 1}}; bias = net.b{{2}};"
    )
    np.testing.assert_array_equal(run.variables["before"], run.variables["W"])
    np.testing.assert_array_equal(run.variables["after"], -run.variables["W"])
    assert run.variables["bias"] == 7


@pytest.mark.parametrize("array", ["10:10:60", "(10:10:60)'", "[10 30 50; 20 40 60]"])
@pytest.mark.parametrize(
    ("subscript", "expected"),
    [
        ("end", [60]),
        ("end - s.k", [40]),
        ("end - s.k + 1:end", [50, 60]),
        ("s.k:end - 3", [20, 30]),
        ("1:s.k", [10, 20]),
        ("end:end", [60]),
        ("end + 1:end", []),
        ("end:-2:s.k", [60, 40, 20]),
        ("end - int8(1):end", [50, 60]),
        (":", [10, 20, 30, 40, 50, 60]),
    ],
)
def test_linear_subscript_is_independent_of_array(array, subscript, expected):
    run = compare_modes(f"x = {array}; s.k = 2; y = x({subscript}); x(end) = s.k; x(2) = 0;")
    assert np.ravel(run.variables["y"]).tolist() == expected


@pytest.mark.parametrize("subscript", ["end + 1", "end - 3", "end - 3:end", "2:end + 1"])
def test_out_of_range_end_subscript_raises(subscript):
    assert compare_modes(f"x = [1 2 3]; y = x({subscript});").error


@pytest.mark.parametrize("setup", ["", "T(2) = NaN;", "T(2) = Inf;", "T = T > 0;", "Y = 0.5;"])
@pytest.mark.parametrize(
    "call",
    ["mse(T - Y)", "sse(T, Y)", "mae(net, T, Y)", "sae(T')", "mse(net, T)", "perform(net, T, Y)"]
    + ["perform(regularized, T, Y)", "sim(net, Y .* ones(2, 150))", "sum(Y(:))", "length(T')"],
)
def test_fast_path_matches_call_through_handle(setup, call):
    run = compare_modes(
        f"{NETWORK} regularized = net; regularized.performParam.regularization = 0.3;"
        f"T = randn(2, 150); Y = randn(2, 150); {setup}"
        f"actual = {call}; expected = feval(@{call.replace('(', ', ', 1)};"
    )
    np.testing.assert_array_equal(run.variables["actual"], run.variables["expected"])


@pytest.mark.parametrize("vector", ["1:13", "(1:13)'", "single(1:13)"])
def test_setwb_returns_independent_network(vector):
    run = compare_modes(
        f"{NETWORK} initial = getwb(net) + 0; x = {vector}; other = setwb(net, x); x(1) = 0;"
        "weights = getwb(other); is_unchanged = isequal(getwb(net), initial);"
    )
    assert run.variables["weights"].ravel().tolist() == list(range(1, 14))
    assert run.variables["is_unchanged"]


def test_square_equals_product():
    run = compare_modes("x = [randn(2, 9), [NaN; -Inf]]; agrees = isequaln(x .^ 2, x .* x);")
    assert run.variables["agrees"]


def test_function_modifies_copies_of_its_arguments():
    run = compare_modes(
        f"{NETWORK} net.IW{{1, 1}} = W; c = {{W, net}}; inner = negate(c{{:}}); negate(W, net);"
        "outer = [W, net.IW{1, 1}, c{1}, c{2}.IW{1, 1}];\n"
        "function y = negate(W, net)\nW(:) = -W(:); net.iw{1, 1} = W; y = net.IW{1, 1};\nend"
    )
    expected = np.array([[1, 2], [3, 4], [5, 6]])
    np.testing.assert_array_equal(run.variables["inner"], -expected)
    np.testing.assert_array_equal(run.variables["outer"], np.tile(expected, 4))


@pytest.mark.parametrize("vector", ["1:12", "[1:12, NaN]", "ones(13, 2)"])
def test_invalid_weight_vector_raises(vector):
    assert compare_modes(f"{NETWORK} net = setwb(net, {vector});").error


@pytest.mark.parametrize("statement", ["net.IW{1, 1} = W'", "net.b{2} = NaN", "net.b{3} = 1"])
def test_invalid_weight_assignment_raises(statement):
    assert compare_modes(f"{NETWORK} net.b{{2}} = 1; {statement};").error


@pytest.mark.parametrize("shapes", [((9, 7), (3, 4)), ((2, 1), (5, 6)), ((1, 2), (3, 1))])
def test_conv2_matches_scipy(shapes):
    a, b = map(np.random.default_rng(0).standard_normal, shapes)
    np.testing.assert_allclose(conv2(a, b), convolve2d(a, b), atol=1e-13)


def test_rmpath_hides_called_function(tmp_path):
    for name, value in (("first", 1), ("second", 2)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "answer.m").write_text(f"function y = answer()\ny = {value};\nend")
    (tmp_path / "main.m").write_text(
        "addpath first; x = answer(); rmpath first; x(2) = exist('answer');"
        "addpath second; x(3) = feval('answer'); rmpath second; addpath first; x(4) = answer();"
    )
    assert compare_modes(tmp_path / "main.m").variables["x"].tolist() == [[1, 0, 2, 1]]
