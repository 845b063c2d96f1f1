"""Tests of integer and logical results that cases/numeric_classes.m does not cover."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from nnclone.mscript.runner import run_text
from nnclone.mscript.semantics.registry import get_builtin
from nnclone.mscript.semantics.values import normalize_value


def call_builtin(name, *arguments):
    return get_builtin(name)(*map(normalize_value, arguments))


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_64_bit_results_match_python_integers(dtype):
    limits, generator = np.iinfo(dtype), random.Random(0)
    a = [limits.min, limits.max, *(generator.randint(limits.min, limits.max) for _ in range(40))]
    b = [generator.randint(limits.min, limits.max) >> generator.randrange(50) or 1 for _ in a]
    x, y = np.array([a], dtype), np.array([b], dtype)

    def saturate(number):
        return min(max(number, limits.min), limits.max)

    binary_rules = {
        "mod": lambda p, q: p % q,
        "rem": lambda p, q: p - q * math.trunc(Fraction(p, q)),
        "idivide": lambda p, q: math.trunc(Fraction(p, q)),
        "max": max,
        "min": min,
    }
    for name, rule in binary_rules.items():
        assert call_builtin(name, x, y).tolist() == [
            [saturate(v) for v in map(rule, a, b, strict=True)]
        ], name
    for name in ("floor", "ceil", "fix", "round", "real", "conj"):
        assert call_builtin(name, x).tolist() == [a], name
    assert call_builtin("abs", x).tolist() == [[saturate(abs(v)) for v in a]]
    assert call_builtin("max", x, 1.0).tolist() == [[max(v, 1) for v in a]]
    assert call_builtin("mod", x, 10.0).tolist() == [[v % 10 for v in a]]
    assert call_builtin("clip", x, 1.0, np.inf).tolist() == [[max(v, 1) for v in a]]
    assert call_builtin("cummax", x).tolist() == [[max(a[: k + 1]) for k in range(len(a))]]
    total = 0
    partial_sums = [total := saturate(total + v) for v in a]
    assert call_builtin("cumsum", x).tolist() == [partial_sums]
    assert call_builtin("sum", x, "native").tolist() == [partial_sums[-1:]]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("cumsum(int8([127 1 -1]))", np.array([[127, 127, 126]], "i1")),
        ("cumprod(int8([100 2 -1]))", np.array([[100, 127, -127]], "i1")),
        ("cummax([false true false])", np.array([[False, True, True]])),
        ("max([true false], [false false])", np.array([[True, False]])),
        ("max(int8([-5 3]), NaN)", np.array([[-5, 3]], "i1")),
        ("min(false(0, 3))", np.empty((0, 3), bool)),
        ("min([1i 3], 2)", np.array([[1j, 2]])),
        ("max([1i 3], NaN)", np.array([[1j, 3]])),
        ("diff(int64(2)^62 + int64([1 2 4]))", np.array([[1, 2]], "i8")),
        ("mod(single(0.3), 0.1)", np.array([[0]], "f4")),
    ],
)
def test_expression_has_expected_class_and_value(expression, expected):
    np.testing.assert_array_equal(run_text(f"y = {expression};")["y"], expected, strict=True)


@pytest.mark.parametrize(("name", "option"), [("any", "omitnan"), ("cumsum", "all")])
def test_unsupported_option_is_rejected(name, option):
    with pytest.raises(ValueError, match=option):
        call_builtin(name, np.eye(2), option)
