"""Tests of echo and `disp` output against the layout of the examples in MATLAB's manual."""

import pytest

from nnclone.mscript.runner import run_text


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("x = 5", ["     5"]),
        ("x = -1234", ["       -1234"]),
        ("x = pi", ["    3.1416"]),
        ("x = 1e-5", ["   1.0000e-05"]),
        ("x = 1e10", ["   1.0000e+10"]),
        ("x = [0.31416 0; -6.5 NaN]", ["    0.3142         0", "   -6.5000       NaN"]),
        ("x = [1000.5 2]", ["   1.0e+03 *", "", "    1.0005    0.0020"]),
        ("x = [1 Inf]", ["     1   Inf"]),
        ("x = 3 - 4i", ["   3.0000 - 4.0000i"]),
        ("x = []", ["     []"]),
        ("x = zeros(0, 3)", ["  0×3 empty double matrix"]),
        ("x = 'ab'", ["    'ab'"]),
        ('x = "ab"', ['    "ab"']),
        ("x = true", ["  logical", "", "   1"]),
        ("x = [true false]", ["  1×2 logical array", "", "   1   0"]),
        ("x = int8([1 20])", ["  1×2 int8 row vector", "", "    1   20"]),
        ("x = {1, 'a', eye(2)}", ["  1×3 cell array", "", "    {[1]}    {'a'}    {2×2 double}"]),
        ("x = @(t) t + 1", ["  function_handle with value:", "", "    @(t)t+1"]),
        ("x.ab = [1 2]; x.c = 'a'", ["  struct with fields:", "", "    ab: [1 2]", "     c: 'a'"]),
        ("format long; x = pi", ["   3.141592653589793"]),
        ("format long; x = 100.5", ["     1.005000000000000e+02"]),
        ("format short g; x = [1e6 0.5]", ["        1e+06          0.5"]),
        ("format bank; x = 2", ["          2.00"]),
        ("format rat; x = 0.75", ["            3/4"]),
    ],
)
def test_echo_prints_expected_lines(source, lines, capsys):
    run_text(source)
    assert capsys.readouterr().out.split("\n") == ["", "x =", "", *lines, "", ""]


def test_display_splits_wide_matrices_and_pages(capsys):
    run_text("format compact; disp(1:14), x = ones(1, 1, 2)")
    wide = [
        "  Columns 1 through 13",
        "".join(f"{k:6}" for k in range(1, 14)),
        "  Column 14",
        "    14",
    ]
    pages = ["x(:,:,1) =", "     1", "x(:,:,2) =", "     1"]
    assert capsys.readouterr().out.splitlines() == wide + pages


def test_echo_uses_variable_name_or_ans(capsys):
    run_text(
        "format compact; v = [1 2]; v(2) = 3, v(1), c = {4, 5}; c{:}\n[a, ~] = size(v), v; disp([])"
    )
    assert capsys.readouterr().out.split() == [
        "v",
        "=",
        "1",
        "3",
        "ans",
        "=",
        "1",
        "ans",
        "=",
        "4",
        "ans",
        "=",
        "5",
        "a",
        "=",
        "1",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("disp(5)", "     5\n\n"),
        ("disp(true)", "   1\n\n"),
        ("disp({1})", "    {[1]}\n\n"),
        ("disp(struct('a', 1))", "    a: 1\n\n"),
        ("disp('a'), disp(\"b\"), disp(['c'; 'd']), disp([])", "a\nb\nc\nd\n"),
        ("format compact; disp(5)", "     5\n"),
        ("disp(0.001)", "   1.0000e-03\n\n"),
        ("disp(0.0011)", "    0.0011\n\n"),
        ("disp([0.001 0.0005])", "   1.0e-03 *\n\n    1.0000    0.5000\n\n"),
    ],
)
def test_disp_prints_expected_text(source, expected, capsys):
    run_text(source)
    assert capsys.readouterr().out == expected


def test_table_variables_are_aligned_and_centred(capsys):
    run_text(
        "t = table({'ab'; 'abcd'}, [0.5; 10.5], [true; false], [1 20; 300 4], "
        "'VariableNames', {'Name', 'Duration', 'Passed', 'Size'}, 'RowNames', {'x'; 'yy'})"
    )
    assert capsys.readouterr().out.split("\n")[3:-2] == [
        "  2×4 table",
        "",
        "            Name      Duration    Passed      Size   ",
        "          ________    ________    ______    _________",
        "",
        "    x     {'ab'  }       0.5      true        1    20",
        "    yy    {'abcd'}      10.5      false     300     4",
    ]


def test_table_metadata_follows_its_variable():
    workspace = run_text(
        "t = table([1; 2], [3; 4], 'VariableNames', {'a', 'b'}); t.Properties.Description = 'd';"
        "t.Properties.VariableUnits{'b'} = 'kg'; t.Properties.VariableNames{2} = 'mass';"
        "t.c = [5; 6]; t = t(1, [2 3 1]); p = t.Properties;"
        "actual = strjoin([p.VariableUnits, {p.Description}], ',');"
    )
    assert workspace["actual"] == "kg,,,d"


@pytest.mark.parametrize("arguments", ["'Title'", "'Title', {}"])
def test_menu_without_items_returns_zero(arguments):
    assert run_text(f"choice = menu({arguments});")["choice"] == 0
