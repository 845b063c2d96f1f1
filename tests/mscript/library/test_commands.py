"""Tests of builtins that return no value: argument validators and desktop commands."""

import io

import pytest

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values

# Each row: the validator, arguments that it accepts, and arguments that it rejects.
VALIDATOR_CASES = [
    ("mustBeA", "int8(1), {'char', 'int8'}", "1, 'char'"),
    ("mustBeColumn", "[1; 2]", "[1 2]"),
    ("mustBeFloat", "single(1)", "int8(1)"),
    ("mustBeGreaterThan", "[2 3], 1", "[1 3], 1"),
    ("mustBeGreaterThanOrEqual", "[1 3], 1", "[0 3], 1"),
    ("mustBeInteger", "[-1 2]", "[1 2.5]"),
    ("mustBeInteger", "true", "Inf"),
    ("mustBeLessThanOrEqual", "[0 1], 1", "[0 2], 1"),
    ("mustBeMatrix", "eye(2)", "ones(2, 2, 2)"),
    ("mustBeNegative", "[-1 -2]", "[-1 0]"),
    ("mustBeNonNan", "[1 Inf]", "[1 NaN]"),
    ("mustBeNonempty", "0", "{}"),
    ("mustBeNonnegative", "[0 1]", "[0 -1]"),
    ("mustBeNonpositive", "[0 -1]", "[0 1]"),
    ("mustBeNonzero", "[-1 1]", "[1 0]"),
    ("mustBeNumeric", "uint8(1)", "true"),
    ("mustBeNumericOrLogical", "true", "'a'"),
    ("mustBeReal", "1", "1i"),
    ("mustBeRow", "[1 2]", "[1; 2]"),
    ("mustBeScalarOrEmpty", "[]", "[1 2]"),
    ("mustBeText", "{'a', 'b'}", "{1}"),
    ("mustBeTextScalar", "'ab'", '["a" "b"]'),
    ("mustBeVector", "[1; 2]", "eye(2)"),
]

DESKTOP_COMMANDS = (
    "axtoolbar(gca, {'zoomin'}); datacursormode on; movegui(gcf, 'center'); opengl software; "
    "orient landscape; pan on; plotedit off; refresh; rotate3d on; shg; uiresume(gcf); "
    "uiwait(gcf); waitfor(gcf); zoom on; beep; commandwindow; dbstop if error; dbclear all; "
    "mlock; munlock; nntraintool('close')"
)


@pytest.mark.parametrize(("name", "valid_arguments", "invalid_arguments"), VALIDATOR_CASES)
def test_validator_rejects_only_invalid_arguments(name, valid_arguments, invalid_arguments):
    collect_script_values(f"{name}({valid_arguments});")
    with pytest.raises(ScriptError, match="expected it to be"):
        collect_script_values(f"{name}({invalid_arguments});")


@pytest.mark.parametrize("command", DESKTOP_COMMANDS.split("; "))
def test_desktop_command_leaves_plot_unchanged(command, capsys):
    variables = collect_script_values(
        f"h = plot([4 5]); before = axis; {command};\n"
        "is_unchanged = isequal(axis, before) && get(gca, 'Children') == h;"
    )
    assert variables["is_unchanged"]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("command", "feature"),
    [
        ("camva(5)", "view angle"),
        ("camzoom(2)", "view angle"),
        ("lightangle(45, 30)", "Lighting"),
        ("material shiny", "Lighting"),
    ],
)
def test_unsupported_graphics_command_warns(command, feature):
    variables = collect_script_values(f"surf(eye(2)); {command}; message = lastwarn;")
    assert f"{feature} is not supported" in variables["message"]


def test_quit_ends_script(capsys):
    collect_script_values("disp('first'); quit; disp('second');")
    assert capsys.readouterr().out == "first\n"


def test_unix_is_rejected(tmp_path):
    with pytest.raises(ScriptError, match="shell"):
        collect_script_values("unix('echo a > a.txt');")
    assert not (tmp_path / "a.txt").exists()


def test_waitforbuttonpress_reports_key_press(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n"))
    assert collect_script_values("is_key = waitforbuttonpress;")["is_key"] == 1


def test_soundsc_warns():
    variables = collect_script_values("soundsc([0 1 0], 8000); message = lastwarn;")
    assert "sound" in variables["message"].lower()
