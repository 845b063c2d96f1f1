"""Tests that a function expression evaluates as in MATLAB and generates equivalent code."""

import shutil
import subprocess

import numpy as np
import pytest

from nnclone.lab.documents.formulas import normalize_formula
from nnclone.lab.studies.tuning.expression import parse_expression
from nnclone.mscript.runner import run_text

X = np.array([0.3, 1.1, 2.5])
CASES = {
    "exp(-x).*sin(3*x)": np.exp(-X) * np.sin(3 * X),
    "y = -t^2/(1 + t)": -(X**2) / (1 + X),
    "@(p) 2.^p.^2": (2**X) ** 2,
    "2^-x*3": 3 * 2**-X,
    "1./x./2 - (x - 1e-1) - -x": 0.5 / X + 0.1,
    "(x>1).*x + (x<=1 | x>2) + (x>2)": [1, 1.1, 4.5],
    "max(x, 1) + mod(-x, 2) + abs(sqrt(x) - 1)": np.maximum(X, 1) + -X % 2 + abs(X**0.5 - 1),
    "sin（π*x）+ x²": np.sin(np.pi * X) + X**2,
}


@pytest.mark.parametrize("source", CASES)
def test_value_and_generated_code_agree(source):
    expression = parse_expression(source, "function")
    python_value = eval(expression.format_code("python"), {"np": np, "x": X})
    matlab_value = run_text(f"x = {X.tolist()}; y = {expression.format_code('matlab')};")["y"]
    for actual in (expression.evaluate(X), python_value, np.ravel(matlab_value)):
        np.testing.assert_allclose(actual, CASES[source])
    assert normalize_formula(expression.format_tex())


@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave")
def test_precedence_matches_octave():
    sources = ["2^3^2", "-2^2", "2^-1^2", "2^-1*4", "8/2/2", "1-2-3", "-1+2>0&1|0", "2*-3^2"]
    script = "".join(f"disp({source});" for source in sources)
    output = subprocess.check_output(["octave", "-q", "--eval", script], text=True)
    actual = [float(parse_expression(source, "range").evaluate()) for source in sources]
    assert actual == list(map(float, output.split()))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("3x", "as in 3\\*x"),
        ("sinn(x)", "Did you mean 'sin'"),
        ("e^x", "one variable"),
        ("sin(x", "expected '\\)'"),
        ("x +", "expected a value"),
        ("system('ls')", "not a function"),
        ("(" * 299, "expected a value"),
        ("x" * 301, "the limit"),
    ],
)
def test_invalid_expression_is_rejected(source, message):
    with pytest.raises(ValueError, match=message):
        parse_expression(source, "function")
