"""Tests of semantics that Octave cannot verify: MATLAB differences, errors, files and memory."""

import io
import re
from pathlib import Path

import numpy as np
import pytest

from nnclone import port, run
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import run_sections
from nnclone.mscript.runner import run_text
from nnclone.mscript.semantics import copy_on_write


def write_scripts(**files):
    for name, text in files.items():
        Path(f"{name}.m").write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("b = [true false]; b(2) = 5; x = class(b);", "logical"),
        ("x = magic(3); x([1; 2]) = []; x = size(x);", [[1, 7]]),
        ("c = {1}; c = {c, {}}; x = size(c);", [[1, 2]]),
        ("x = 0; if 1 | nothing(1), x = 1; end", 1),
        ("v = []; x = 1; if ~isempty(v) & v(1), x = 2; end", 1),
        ("x = 0:0.1:1; x = x(8) == 1 - 3 * 0.1;", True),
        ("x = [1 1] \\ 2; x = nnz(x);", 1),
        ('x = "a" + 1 + "b" + 2.5; x = char(x);', "a1b2.5"),
        ('s = ["a", "bc"]; s(3) = "d"; x = [s{2}, s{3}, class(s)];', "bcdstring"),
        ('x = ["a", "b"] == \'b\';', [[False, True]]),
        ("switch \"b\", case {'a', 'b'}, x = 1; end", 1),
        ("x = func2str(@(a, b) a + [b, 'q''s']);", "@(a,b)a+[b,'q''s']"),
        ("x = [[1 2][3]];", [[1, 2, 3]]),
        ("x = double(int64(9007199254740992) + 1 - int64(9007199254740992));", 1),
        (
            "try, throw(MException('a:b', '%d!', 3)); catch e, x = [e.identifier e.message]; end",
            "a:b3!",
        ),
        ("try, error('100% \\n'); catch, x = lasterr; end", "100% \\n"),
        ("try, v = 1; v(2); catch e, x = e.identifier; end", "MATLAB:badsubscript"),
        ("parfor k = 1:3, x(k) = k; end", [[1, 2, 3]]),
        ("x = 1; return; x = 2;", 1),
        ("x = 0x1F;", 31),
        ("x = size(zeros(size([1; 2; 3]), 2));", [[3, 2]]),
        ("v = 0 / 0; try, if v, x = 1; end, catch, x = 2; end", 2),
        ("v = [1 NaN]; x = 0; try, while 1 && v(x + 1), x = x + 1; end, catch, end", 1),
        (
            "global g; g = 1; x = [g + f(), g, f(), g];\n"
            "function y = f\nglobal g\ng = g + 1; y = 0;",
            [[1, 2, 0, 3]],
        ),
        ("s = struct('a', {4, 5}); y = s.a; c = {6, 7}; z = c{:}; x = [y z];", [[4, 6]]),
        ("x = f(1, Name=2);\nfunction y = f(varargin)\ny = varargin{2};\nend", "Name"),
        ("f(); x = x + 1;\nfunction f\nassignin('base', 'x', evalin('base', '2'));\nend", 3),
        ("[a, x] = f();\nfunction varargout = f\n[varargout{1:nargout}] = max([1 7]);\nend", 2),
    ],
)
def test_matlab_specific_semantics_give_expected_values(source, expected):
    assert np.asarray(run_text(source)["x"]).tolist() == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("y = lenght(1);", "Did you mean 'length'"),
        ("total = 1; y = totl;", "'totl'"),
        ("x = 1; clear x; x + 1", "Unrecognized function or variable 'x'"),
        ("y = id;", "Unrecognized function or variable 'id'"),
        ("open_system(1)", "belongs to Simulink"),
        ("[x, t] = maglev_dataset;", "sample data that ships with MATLAB"),
        ("x = 1:3; x(0)", "positive integers or logical values; this one is 0"),
        ("x = 1:3; x(-1) = 2;", "this one is -1"),
        ("x = eye(2); x(3, 1)", "position 1 exceeds array bounds: 3 was asked of a 2x2"),
        ("[1 2] * [1 2]", "1x2 times 1x2"),
        ("x = 1:3; x.a", "no fields"),
        ("c = {1, 2}; c{:} + 1", "One value is needed"),
        ("c = {1}; c + 1", "1x1 cell; expected numbers"),
        ("x = 1; x(1e6, 1e6) = 1;", "too large"),
        ("x = 1:1e12;", "too large"),
        ("x = (1:1e6)' * (1:1e6);", "too large"),
        ("[a, b] = sin(1);", "Too many output"),
        ("system('ls')", "does not run shell commands"),
        ("eval('x = (')", "never closed"),
        ("f();\nfunction f\nf();\nend", "nested too deeply"),
        ("secret = 1; f();\nfunction f\ndisp(secret)\nend", "variable 'secret'"),
        ("f(1);\nfunction f(a, b)\nnarginchk(2, 2);\nend", "Not enough input"),
    ],
)
def test_error_messages_name_the_cause(source, message):
    with pytest.raises(ScriptError, match=re.escape(message)):
        run_text(source)


def test_error_reports_line_and_callers():
    write_scripts(
        main="a = 1;\n\nb = inner(a);\n", inner="function y = inner(x)\n% help\ny = x(2);\n"
    )
    with pytest.raises(ScriptError) as failure:
        run("main.m")
    lines = str(failure.value).split("\n")
    assert "inner.m, line 3: Index exceeds" in lines[0]
    assert lines[1:] == ["    y = x(2);", "  called from main.m, line 3"]
    assert failure.value.workspace == {"a": 1}


def test_undefined_function_warns_then_fails_when_called(capsys):
    write_scripts(main="if false\n  fitcsvm(1);\nend\nx = 1;")
    assert run("main")["x"] == 1
    assert "line 2: 'fitcsvm' belongs to the Statistics" in capsys.readouterr().err


def test_scripts_share_variables_and_functions_call_each_other():
    write_scripts(
        main="max = [1 2]; settings\nrate(2) = 3; a = even(4); b = feval('Odd', 3); c = max(2);",
        settings="rate = 2 * max(1);\nreturn\nrate = 0;",
        even="function r = another_name(n)\nif n, r = odd(n - 1); else, r = true; end",
        Odd="function r = Odd(n)\nr = n > 0 && even(n - 1);",
    )
    workspace = run("main.m")
    assert workspace["rate"].tolist() == [[2, 3]] and [workspace[name] for name in "abc"] == [
        True,
        True,
        2,
    ]


def test_nested_functions_share_their_variables():
    write_scripts(
        outer="""function [total, seen, k, calls] = outer(n)
            total = 0; k = 100; count = 0; tick = @next;
            for m = 1:n, add(m); end
            function add(k)
                total = total + k * n; seen(k) = next();
            end
            before = seen; add(1); seen = [before seen]; calls = tick();
            function y = next
                count = count + 1; y = count;
            end
        end"""
    )
    workspace = run("outer.m", 2)
    assert workspace.pop("seen").tolist() == [[1, 2, 3, 2]]
    assert workspace == {"total": 8, "k": 100, "calls": 4}


def test_addpath_extends_search_path():
    Path("lib/deep").mkdir(parents=True)
    write_scripts(
        main="addpath(genpath('lib')); x = twice(2);",
        **{"lib/deep/twice": "function y = twice(x)\ny = 2 * x;"},
    )
    assert run("main.m")["x"] == 4


def test_loaded_variables_shadow_functions():
    from scipy.io import savemat

    savemat("data.mat", {"input": np.eye(2), "span": 7.0})
    write_scripts(
        main="load data\nfor k = 1:2, x(k) = input(k, end); end\ny = inside();",
        inside="function y = inside\nload data\ny = input(1, :);",
        unseen="name = 'data'; load(name); for k = 1:2, x(k) = input(k, end); end",
    )
    workspace = run("main.m")
    assert (
        workspace["x"].tolist() == [[0, 1]]
        and workspace["y"].tolist() == [[1, 0]]
        and workspace["span"] == 7
    )
    assert run("unseen.m")["x"].tolist() == [[0, 1]]


def test_function_file_accepts_python_values(capsys):
    write_scripts(
        f="%% about\n%% more\nfunction [total, kind] = f(x, names)\n"
        "disp once\ntotal = sum(x) / 4; kind = names{2};"
    )
    arguments = np.array([1, 2])
    assert run("f.m", arguments, ["a", "b"]) == {"total": 0.75, "kind": "b"}
    assert capsys.readouterr().out == "once\n"
    write_scripts(script="x = 1;")
    with pytest.raises(TypeError, match="takes no arguments"):
        run("script.m", 1)


def test_run_sections_yields_after_each_section(capsys):
    write_scripts(
        main="disp a\n%% Second\ndisp(f())\n%% Third\nif 1\n%% inner\ndisp c\nend\n"
        "function y = f\ny = 'b';\nend"
    )
    seen = [(s.title, s.line, capsys.readouterr().out) for s in run_sections("main.m")]
    assert seen == [("", 1, "a\n"), ("Second", 2, "b\n"), ("Third", 4, "c\n")]


def test_pause_does_not_wait_and_input_reads_a_line(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("[1 2] * k\nhello\n"))
    workspace = run_text("pause; pause(1000); k = 2; x = input('x? '); s = input('s? ', 's');")
    assert workspace["x"].tolist() == [[2, 4]] and workspace["s"] == "hello"
    with pytest.raises(ScriptError, match="none to read"):
        run_text("input('more? ')")


def test_warnings_can_be_switched_off(capsys):
    run_text(
        "warning('a:b', 'one %d', 1); warning off a:b; warning('a:b', 'two');"
        "warning off; warning('three')"
    )
    assert capsys.readouterr().err == "Warning: one 1\n"


def test_diary_records_printed_output(capsys):
    run_text("disp a; diary log.txt; disp b; diary off; disp c")
    assert capsys.readouterr().out == "a\nb\nc\n" and Path("log.txt").read_text() == "b\n"


@pytest.mark.parametrize(
    "statement",
    ["x(k) = k;", "x(end + 1) = k;", "x(k, :) = [k 1];", "x(:, k) = [k; 1];", "x = [x k];"]
    + ["x = [x; k 1];", "c{end + 1} = k;", "s.v(k) = k;", "t(k).v = k;", "x(k) = numel(x);"],
)
def test_array_growth_has_amortized_constant_cost(statement, monkeypatch):
    monkeypatch.setenv("NNCLONE_COMPILE", "never")
    allocated = []

    def count_allocations(shape, dtype, blank=copy_on_write.create_padding):
        allocated.append(np.prod(shape))
        return blank(shape, dtype)

    monkeypatch.setattr(copy_on_write, "create_padding", count_allocations)
    run_text(f"x = []; c = {{}}; for k = 1:3000, {statement} end")
    assert 3000 <= sum(allocated) < 10 * 3000


def test_sigmoid_ports_with_division_operator():
    write_scripts(a="v = -800; x = [1/(1 + exp(-v)), 1/(1 + exp(v)), 1/(exp(0) + -1)];")
    port("a.m", style="literal")
    assert "1 / (1 + exp(-v)), 1 / (1 + exp(v)), mrdivide(" in Path("a.py").read_text()
    assert run("a.m")["x"].tolist() == [[0, 1, np.inf]]
