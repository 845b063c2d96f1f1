"""Tests of name resolution, and of semantics that depend on resolved names or inferred types."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nnclone import port, run
from nnclone.cli.dispatch import main
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.interpreter import Interpreter
from nnclone.mscript.runner import run_text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("f = @(varargin) nargin; x = f(1, 2);", 2),
        ("f = @(a, b) 10 * nargin; x = f(1) + g();\nfunction y = g()\ny = nargin;\nend", 10),
        ("x = 0; while x < 1 | rest > 0, x = x + 1; rest = 3 - x; end", 3),
        ("x = 1; if false & undefined_name, x = 2; end", 1),
        ("x = 1; v = [1 0]; if v | [0 1], x = 2; end", 2),
        ("x = f(1);\nfunction y = f(a)\ny = 1; if a | exist('b'), y = 2; end\nend", 2),
        ("x = f(0);\nfunction y = f(a)\ny = 1; if a | exist('y'), y = 2; end\nend", 2),
        ("for n = [2 0], for k = 1:n, end, end; x = numel(k);", 0),
        ("x = f(0);\nfunction k = f(n)\nk = 5; for k = 1:n, end\nend", np.empty((0, 0))),
        ("t = true; x = t + t; for k = 1:11, x = x * x; end", np.inf),
        ("t = 1 > 0; x = -t - t; for k = 1:11, x = x * x; end", np.inf),
        (
            "n = 2; f(); x = n .* [1 1; 1 1];\nfunction f()\nassignin('base', 'n', eye(2));\nend",
            np.eye(2),
        ),
        ("n = 2; eval('n = eye(2);'); x = n .* [1 1; 1 1];", np.eye(2)),
        ("n = eye(2); save n; n = 2; load n; x = n .* [1 1; 1 1];", np.eye(2)),
        ("x = f(1);\nfunction y = f(a)\nif a, sum = [7 8]; end\ng = @() sum(2); y = g();\nend", 8),
    ],
)
def test_script_gives_expected_value(source, expected):
    assert np.array_equal(run_text(source)["x"], expected)


def test_function_name_does_not_imply_logical_result():
    with pytest.raises(ScriptError, match="NaN"):
        run_text("if issue_count(), end\nfunction n = issue_count()\nn = NaN;\nend")


def test_display_prints_variable_name(capsys):
    run_text("format compact; accuracy = 5; display(accuracy);")
    assert capsys.readouterr().out == "accuracy =\n     5\n"


def test_invalid_helper_fails_only_when_called(capsys):
    Path("broken.m").write_text("function broken(x)\ny = (1;")
    Path("a.m").write_text("if false, broken(1); end\ndisp finished\nbroken(2)")
    with pytest.raises(ScriptError, match="broken.m, line 2"):
        run("a.m")
    output = capsys.readouterr()
    assert output.out == "finished\n" and "broken cannot be called" in output.err


@pytest.mark.parametrize("header", ["", "function s\n"])
def test_ported_file_keeps_release(header):
    Path("s.m").write_text(f"{header}fprintf('%.4f', rand)")
    assert main(["port", "s.m", "--release", "classic"]) == 0
    assert subprocess.check_output([sys.executable, "s.py"], text=True) == "0.9501"


def test_ported_constant_can_be_edited():
    Path("s.m").write_text("n = 1; w = ones(n); disp(mat2str(w .* [1 2; 3 4]))")
    edited = port("s.m")[0].read_text().replace("n = 1", "n = 2")
    assert subprocess.check_output([sys.executable, "-c", edited], text=True) == "[1 2;3 4]\n"


def test_interpreter_keeps_workspace_and_functions():
    with Interpreter() as first, Interpreter() as second:
        first.execute("global g; g = 1; x = twice(2);\nfunction y = twice(x)\ny = 2 * x;\nend")
        second.execute("global g; x = isempty(g);")
        with pytest.raises(ScriptError, match="line 2"):
            first.execute("y = twice(x);\nz = y(2);")
        first.execute("x -1; z = ans + g;")
        assert first.get_variables() == {"ans": 3, "g": 1, "x": 4, "y": 8, "z": 4}
        assert second.get_variables()["x"] is True
