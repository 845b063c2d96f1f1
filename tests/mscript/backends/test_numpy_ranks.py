"""The choice between 1-D and 2-D arrays in a port, and its structs."""

import numpy as np
import pytest
from port_checks import check_port, get_body

import nnclone

NEURON = "net = newlin([-1 1], 1); net.IW{1,1} = 2;\n"


@pytest.mark.parametrize(
    ("source", "expected_line"),
    [
        ("n = 4; w = rand(1, n); y = w(2);", "w = rand(size=n)"),
        ("w = 2 * randn(5, 1); y = w(2);", "w = 2 * randn(size=5)"),
        ("k = randi(6, 1, 3); y = sum(k);", "k = randi(6, size=3)"),
        ("T = [1 2 3]; [S, Q] = size(T); y = T(:, 2);", "S, Q = T.shape"),
        ("T = [1 2 3]; [S, Q] = size(T); y = T(:, 2);", "y = T[0, 1]"),
        ("T = [1 2 3]; [~, Q] = size(T); y = T(2);", "y = T[1]"),
        ("a = [1; 3; 2] * 2; c = vec2ind(a);", "c = vec2ind(a)"),
        ("p = 1:4; [pn, a, b] = premnmx(p); y = pn(2);", "pn, a, b = premnmx(p)"),
        (NEURON + "p = 1:4; [net, y] = adapt(net, p, p); z = y(2);", "z = y[1]"),
        ("A = rand(2, 3); s = size(A); B = reshape(A', s); n = s(2)", "s = A.shape"),
        ("A = rand(2, 3); s = size(A); y = 2 * s;", "s = np.array(A.shape)"),
        ("a = ones(1, 2); b = 1:3; G = [a b; b a];", "G = np.block([[a, b], [b, a]])"),
        ("a = eye(2); b = ones(2, 3); G = [a b; b a];", "G = np.block([[a, b], [b, a]])"),
        ("c = cell(0); c{end + 1} = 'a'; c", "c = []"),
        ("n = 3; y = numel(n) == 2;", "y = np.size(n) == 2"),
        ("[x, t] = iris_dataset; y = x(2, 3) + t(1, 1);", "x, t = iris_dataset()"),
    ],
)
def test_vector_has_no_redundant_conversion(source, expected_line):
    body = get_body(check_port(source))
    assert expected_line in body
    assert not any("ravel" in line or "None" in line for line in body)


def test_vector_stays_2d_if_that_saves_conversions():
    first = "function y = first(x)\n[m, n] = size(x);\ny = x(m, n);"
    source = "v = rand(1, 3) / 2; a = first(v); b = first(v) + 1; c = first(v) + 2;"
    assert not any("None" in line for line in get_body(check_port(source, first=first)))


def test_function_that_traverses_both_axes_accepts_matrices():
    total = """function s = total(a, b)
    s = 0;
    for i = 1:size(a, 1), for j = 1:size(a, 2), s = s + a(i, j) * b(i, j); end, end"""
    namespace = {}
    exec(check_port("s = total(1:3, 4:6);", total=total).list_helpers()["total.py"], namespace)
    assert namespace["total"](np.eye(2), np.array([[1, 2], [3, 4]])) == 5


@pytest.mark.parametrize("draw", [nnclone.rand, nnclone.randn])
def test_size_keyword_draws_the_same_numbers_as_a_row(draw):
    nnclone.rng(3)
    expected = draw(1, 5)[0]
    nnclone.rng(3)
    np.testing.assert_array_equal(draw(size=5), expected, strict=True)
    with pytest.raises(TypeError, match="size=5"):
        draw(2, size=5)


@pytest.mark.parametrize(
    "source",
    [
        "s.w = 1; s.W = 2; y = s.w + s.W, s",
        "s = struct('b', 1); s.B = [1 2]; y = s.b + s.B",
        "s.items = 1; s.keys = 2; s.values = 3; s.copy = 4; q = s; q.items = 5; s, q",
        "s.a = [1 2]; q = s; q.a(1) = 5; s, q",
    ],
)
def test_struct_fields_keep_their_names(source):
    check_port(source)


def test_series_of_a_record_is_extended_in_place():
    source = NEURON + (
        "net.trainParam.epochs = 2; net.trainParam.show = NaN;\n"
        "[net, tr] = train(net, [0 1], [0 1]); r = tr;\n"
        "for k = 1:2, r.perf = [r.perf tr.perf(1)]; end"
    )
    assert "    r.perf = np.append(r.perf, tr.perf[0])" in get_body(check_port(source))
