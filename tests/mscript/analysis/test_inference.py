"""Tests of the precision of type inference. `test_inference_soundness` tests its soundness."""

import numpy as np
import pytest

from nnclone.mscript.analysis import ir
from nnclone.mscript.analysis.inference import infer_module, infer_statements
from nnclone.mscript.analysis.project import SourceFile
from nnclone.mscript.analysis.resolver import resolve_file
from nnclone.mscript.analysis.value_types import infer_value_type


def resolve(source):
    return resolve_file(SourceFile.parse(source, "script.m"))


def infer_result(source):
    """Return the type of the last value that `source` assigns; `n` and `m` are unknown sizes."""
    module = resolve(f"n = randi(9); m = randi(9);\n{source}")
    last = [x for x in module.script.statements if isinstance(x, ir.Assign)][-1]
    return infer_module(module)[last.value]


@pytest.mark.parametrize(
    ("source", "shape_class"),
    [
        ("for i = 1:n, p(i) = i; end; y = p;", "row"),
        ("b = zeros(n, 1); for i = 1:n, b(i) = i; end; y = b;", "column"),
        ("b = zeros(n, 1); b(5) = 1; y = b;", "matrix"),  # a 1x1 array grows into a row
        ("for i = 1:n, h(i) = rand; end; y = rand(m, n) * h';", "column"),
        ("x = rand(n, m); y = x(:, 1)' * x(:, end);", "scalar"),
        ("y = f(rand(3, n));\nfunction s = f(x)\ns = sum(x);\nend", "row"),
        ("f = @(x) 1 ./ (1 + exp(-x)); y = f(rand(n, 1));", "column"),
        ("s.w = rand(1, n); while rand > 0.5, s.w = s.w * 2; end; y = s.w;", "row"),
        ("net = newff([0 1], [3 1], {'tansig', 'purelin'}); y = sim(net, rand(1, n));", "row"),
        ("y = 1; eval('y = [1 2]'); y = y + 1;", "unknown"),
        ("y = f(3);\nfunction r = f(k)\nr = 1; if k, r = [f(k - 1); 1]; end\nend", "unknown"),
    ],
)
def test_inference_gives_expected_shape_class(source, shape_class):
    assert infer_result(source).shape_class == shape_class


@pytest.mark.parametrize(
    ("expression", "is_real", "is_integer"),
    [
        ("n * m - 1", True, True),
        ("n / m", True, False),
        ("sqrt(sum(randn(1, n) .^ 2))", True, False),
        ("sqrt(randn)", False, False),
        ("floor(randn * 10)", True, True),
    ],
)
def test_inference_detects_real_and_integer_values(expression, is_real, is_integer):
    result = infer_result(f"y = {expression};")
    assert (result.class_name, result.is_real, result.is_integer) == ("double", is_real, is_integer)


def test_symbolic_sizes_relate_dimensions():
    rows, columns = infer_result("x = rand(n, m); y = x * x';").shape
    assert rows.constant is None and rows.is_equal_to(columns)


def test_run_time_values_seed_a_loop():
    script = resolve("w = 0; x = 0; for k = 1:3, y = w * x(:, k); end").script
    seeds = {"w": infer_value_type(np.ones((4, 2))), "x": infer_value_type(np.ones((2, 3)))}
    loop = script.statements[-1]
    result = infer_statements([loop], script.scope, seeds)[loop.body[0].value]
    assert [size.constant for size in result.shape] == [4, 1]


def test_deeply_nested_loops_converge():
    loops = "".join(f"for i{k} = 1:n, c{k} = 0; " for k in range(16))
    ends = "".join(f"c{k} = c{k} + 1; total = total + c{k}; end; " for k in reversed(range(16)))
    assert infer_result(f"total = 0; {loops}{ends}y = total;").is_integer
