"""Tests of the console on piped input, and of block detection, completion and reloading."""

import io
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

from nnclone.cli import main
from nnclone.mscript.execution.interpreter import Interpreter
from nnclone.mscript.interactive.blocks import BlockScanner
from nnclone.mscript.interactive.completion import find_completions


@pytest.fixture
def run_piped(monkeypatch, capsys):
    def run(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        try:
            status = main(arguments or ["console"])
        except SystemExit as stop:
            status = stop.code
        output, errors = capsys.readouterr()
        return status, " ".join(output.split()), errors

    return run


@pytest.fixture
def interpreter():
    with Interpreter() as interpreter:
        yield interpreter


def evaluate(interpreter, expression):
    interpreter.execute(f"result = {expression};")
    return interpreter.get_variables()["result"]


def test_piped_input_prints_only_output(run_piped):
    text = "\ufefffunction y = f(x)\r\ny = 2*x;\r\nend\r\nf(2);\nn = input('');\n5\ndisp(ans + n)"
    assert run_piped(text) == (0, "9", "")


def test_piped_error_sets_status_and_keeps_workspace(run_piped):
    status, output, errors = run_piped("x = 1;\ny = z;\ndisp(x)\nif x\ndisp(2)\n")
    assert (status, output) == (1, "1")
    assert "variable 'z'" in errors and "y = z;" in errors and "has no 'end'" in errors


@pytest.mark.parametrize("header", ["if x != 1", "x = 1; if (x", "try, disp('a"])
def test_body_of_invalid_block_is_not_executed(run_piped, header):
    assert run_piped(f"{header}\ndisp(2)\nend\ndisp(3)\n")[:2] == (1, "3")


def test_clear_releases_value(run_piped):
    assert run_piped("c = onCleanup(@() disp(1));\nclear c\ndisp(2)")[1] == "1 2"


def test_piped_figures_are_saved_once(run_piped):
    assert run_piped("plot(1:3)\ntitle a\n")[1:] == ("", "Saved figure 1 as console-figure1.png\n")


def test_run_interactive_opens_workspace_after_script(run_piped):
    Path("a.m").write_text("x = 2;\nfunction y = f(x)\ny = x + 1;\nend")
    assert run_piped("disp(f(x))", "run", "-i", "a.m") == (0, "3", "")
    Path("b.m").write_text("x = 4;\nerror('failed');")
    assert run_piped("disp(x)", "run", "-i", "b.m")[:2] == (1, "4")


def test_keyboard_resumes_or_aborts(run_piped):
    Path("a.m").write_text("x = 1;\ntry\nkeyboard\ncatch\nend\ndisp(x)")
    assert run_piped("a\nx = 2;\nreturn\na\ndbquit\ndisp(3)") == (0, "2 3", "")
    assert "only at the K>> prompt" in run_piped("dbcont")[2]


@pytest.mark.parametrize("call", ["keyboard", "uigetfile", "inputdlg('a')", "questdlg('a')"])
def test_prompts_fail_without_input(run_piped, call):
    Path("a.m").write_text(f"{call};")
    status, _, errors = run_piped("", "run", "a.m")
    assert status == 1 and f"line 1: {call.partition('(')[0]} " in errors


def test_first_prompt_does_not_import_numpy():
    code = (
        "import sys, nnclone.cli.console, nnclone.mscript.frontends.console\n"
        "import nnclone.mscript.interactive.line_editor; assert 'numpy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "for k = 1:3\nx(end) = k;\nend",
        "x = [1 2 % ]\n3 4]",
        "c = {'a', ...\n% note\n'end'}",
        "x = f(1, ...\n2)",
        "x = a ...\n+ b';",
        "%{\nend\n%}",
        "if a, disp('end'), else\ns.end = 1; % end\nend",
        "function f(x)\narguments\nx double\nend\nend",
        "switch x\ncase {1, ...\n2}\nend",
    ],
)
def test_command_is_complete_only_at_last_line(text):
    scanner, states = BlockScanner(), []
    for line in text.split("\n"):
        scanner.add_line(line)
        states.append(scanner.is_complete)
    assert states == [False] * text.count("\n") + [True]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("y = linsp", ("linsp", ["linspace"])),
        ("net.trainParam.epo", ("epo", ["epochs"])),
        ("a' * net.layers{1}.transferF", ("transferF", ["transferFcn"])),
        ("net.iw", ("iw", ["IW"])),
        ("my_", ("my_", ["my_value", "my_script"])),
        ("load data/ir", ("data/ir", ["data/iris.csv"])),
        ("x = csvread('da", ("da", ["data/"])),
        ("my_value.", ("", [])),
        ("net.layers{9}.", ("", [])),
        ("missing.a.", ("", [])),
        ("x = 1e", ("", [])),
    ],
)
def test_completion_lists_names_fields_and_files(interpreter, line, expected):
    interpreter.execute("net = feedforwardnet; my_value = 1;")
    Path("data").mkdir()
    for name in ("data/iris.csv", "my_script.m"):
        Path(name).touch()
    with interpreter.activate():
        prefix, candidates = find_completions(line, interpreter.workspace)
    assert (prefix, list(candidates)) == expected


def test_edited_function_reloads_for_callers_and_handles(interpreter):
    Path("inner.m").write_text("function y = inner(x)\ny = x + 1;")
    Path("outer.m").write_text("function y = outer(x)\ny = inner(x) * 2;")
    interpreter.execute("f = @inner; g = @(x) outer(x);")
    calls = "[inner(1), outer(1), f(1), g(1), feval('inner', 1)]"
    assert evaluate(interpreter, calls).tolist() == [[2, 4, 2, 4, 2]]
    Path("inner.m").write_text("function y = inner(x)\ny = x +;")
    with pytest.raises(ValueError, match="inner.m, line 2"):
        evaluate(interpreter, "outer(1)")
    Path("inner.m").write_text("function y = inner(x)\ny = x + 10;")
    assert evaluate(interpreter, calls).tolist() == [[11, 22, 11, 22, 11]]


def test_console_detects_added_and_removed_files(interpreter):
    Path("outer.m").write_text("function y = outer\ny = magic(1);")
    assert evaluate(interpreter, "outer") == 1
    Path("magic.m").write_text("function y = magic(n)\ny = 7;")
    assert evaluate(interpreter, "outer") == 7
    Path("magic.m").unlink()
    assert evaluate(interpreter, "outer + magic(1)") == 2


def test_only_typed_functions_shadow_builtins(interpreter):
    Path("main.m").write_text("a = norm(3);\nfunction y = norm(x)\ny = 0;\nend")
    interpreter.execute("main")
    assert evaluate(interpreter, "[a, norm(3)]").tolist() == [[0, 3]]
    interpreter.execute("function y = norm(x)\ny = 7;\nend")
    assert evaluate(interpreter, "norm(3)") == 7


def test_only_edit_resets_persistent_variables(interpreter):
    source = "function y = tally\npersistent n\nn = [n 1];\ny = numel(n);\n"
    Path("tally.m").write_text(source)
    assert evaluate(interpreter, "tally") == 1
    Path("other.m").write_text("x = 1;")
    assert evaluate(interpreter, "tally") == 2
    Path("tally.m").write_text(source + "% edited")
    assert evaluate(interpreter, "tally") == 1


def test_edited_class_is_reloaded(interpreter):
    for value in (1, 20):
        Path("Box.m").write_text(f"classdef Box\nproperties\nwidth = {value};\nend\nend")
        interpreter.execute("b = Box;")
        assert evaluate(interpreter, "b.width") == value


def test_cd_selects_functions_of_new_directory(interpreter):
    Path("lab2").mkdir()
    Path("f.m").write_text("function y = f\ny = 1;")
    Path("lab2/f.m").write_text("function y = f\ny = 2;")
    for command, expected in [("", 1), ("cd lab2", 2), ("cd ..", 1)]:
        interpreter.execute(command)
        assert evaluate(interpreter, "f + feval('f')") == 2 * expected


def test_called_script_reads_its_name_and_base_workspace(interpreter):
    Path("setup.m").write_text("name = mfilename; a = 1; store;")
    Path("store.m").write_text("function store\nassignin('caller', 'b', evalin('base', 'a') + 1);")
    interpreter.execute("setup")
    assert interpreter.get_variables() == {"a": 1, "b": 2, "name": "setup"}
