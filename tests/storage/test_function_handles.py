"""Tests that function handles keep their text and captured variables, and have no side effects."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text

SCIPY_DATA = Path(scipy.io.__file__).parent / "matlab" / "tests" / "data"


def write_handle(text):
    handle = {"nnclone_class": "function_handle", "text": text, "values": {"delete_count": 1.0}}
    scipy.io.savemat("x.mat", {"x": handle})


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("f = @sqrt;", 2),
        ("lambda = 3; f = @(x) lambda * x; lambda = 0;", 12),
        ("a = 2; g = @(x) a + x; f = @(x) g(x) ^ 2;", 36),
        ("s.w = [1 2]; f = @(varargin) sum(s.w) + varargin{1};", 7),
        ("save_count = 1; f = @(plot) plot + save_count;", 5),
        ("f = @(x) 1 ./ (1 + exp(-0 * x));", 0.5),
    ],
)
def test_handle_survives_two_round_trips(definition, expected):
    original_text = run_text(f"{definition} text = func2str(f); c = {{f}}; save x.mat c")["text"]
    loaded_variables = run_text(
        "load x.mat; save y.mat c; load y.mat; y = c{1}(4); text = func2str(c{1});"
    )
    assert (loaded_variables["y"], loaded_variables["text"]) == (expected, original_text)


def test_loaded_handle_calls_user_function_with_two_outputs():
    Path("split_sign.m").write_text("function [a, b] = split_sign(x)\na = x; b = -x;\n")
    run_text("f = @split_sign; save x.mat")
    assert run_text("load x.mat; [a, b] = f(2);")["b"] == -2


@pytest.mark.parametrize(
    "text",
    [
        "delete",
        "@(k) delete('data.txt')",
        "@(k) eval('delete data.txt')",
        "@(k) cellfun('delete', {'data.txt'})",
        "@(k) k; delete data.txt",
        "@(k) {@(delete) 1, delete('data.txt')}",
    ],
)
def test_loaded_handle_has_no_side_effect(text):
    Path("data.txt").write_text("1")
    write_handle(text)
    with pytest.raises(ScriptError, match="came from a file"):
        run_text("load x.mat; x('data.txt')")
    assert Path("data.txt").exists()


def test_load_reads_matlab_anonymous_function():
    pytest.importorskip("matio")
    if not (path := SCIPY_DATA / "some_functions.mat").exists():
        pytest.skip("SciPy was installed without its test data")
    y = run_text(f"s = load('{path}'); y = [s.sqr(3), s.parabola(2)];")["y"]
    np.testing.assert_allclose(y, [[9, -3.9 * 4 + 52 * 2]])
