"""Tests of reading and writing data files from scripts."""

from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values
from nnclone.mscript.library.io.text_matrices import read_matrix
from nnclone.mscript.library.io.text_writing import format_ascii_matrices

REFERENCE_CSV = "sepal length,w,kind\n1.5,20,a\n-2.25,,b\n3,40,a\n"
NUMBERS = [[1.5, 20], [-2.25, nan], [3, 40]]


def evaluate_on_file(expression):
    return collect_script_values(f"x = {expression};")["x"]


@pytest.fixture
def workbook():
    book = openpyxl.Workbook()
    for row in [[], [None, "p", "t", "kind"], *([None, a, b, "a"] for a, b in NUMBERS)]:
        book.active.append([None if cell is nan else cell for cell in row])
    book.create_sheet("More")["B1"] = 7
    Path("Data").mkdir()
    book.save("Data/Book.xlsx")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", NUMBERS),
        (", 2", 7),
        (", 'more'", 7),
        (", 'C:C'", [[20], [nan], [40]]),
        (", 1, 'B3'", 1.5),
    ],
)
def test_xlsread_ignores_path_separators_and_case(workbook, arguments, expected):
    assert_array_equal(evaluate_on_file(rf"xlsread('data\BOOK'{arguments})"), expected)


def test_xlsread_returns_text_and_raw_cells(workbook):
    actual = collect_script_values(
        "f = 'Data/Book.xlsx'; [~, t, raw] = xlsread(f); s = importdata(f);"
    )
    assert actual["t"][:2].tolist() == [["p", "t", "kind"], ["", "", "a"]]
    assert actual["raw"][1].tolist() == [1.5, 20, "a"]
    assert_array_equal(actual["s"]["data"]["Sheet"], NUMBERS)


@pytest.mark.parametrize(
    "data",
    [
        REFERENCE_CSV.encode(),
        REFERENCE_CSV.replace(",", ";").replace(".", ",").encode("utf-8-sig"),
        REFERENCE_CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ("鸢尾花的测量数据\n\n" + REFERENCE_CSV.replace("\n", "\n\n")).encode("gbk"),
    ],
)
def test_readers_accept_text_variants(data):
    Path("x.csv").write_bytes(data)
    assert_array_equal(evaluate_on_file("readmatrix('x.csv')")[:, :2], NUMBERS)
    table = evaluate_on_file("readtable('x.csv')")
    assert table.names == ["sepalLength", "w", "kind"]
    assert_array_equal(table.index_braces([":", np.array([[1.0, 2]])]), NUMBERS)
    assert table.get_field("kind").tolist() == [["a"], ["b"], ["a"]]


def test_importdata_separates_text_from_numbers():
    Path("head.txt").write_text("Run 1\np t\n1 2\n3 4\n")
    Path("side.txt").write_text("a,1\nb,2\n")
    Path("words.txt").write_text("one\ntwo words\n")
    column_result, row_result = (
        evaluate_on_file("importdata('head.txt')"),
        evaluate_on_file("importdata('side.txt')"),
    )
    assert column_result["data"].tolist() == [[1, 2], [3, 4]]
    assert column_result["textdata"].tolist() == [["Run 1", ""], ["p", "t"]]
    assert column_result["colheaders"].tolist() == [["p", "t"]]
    assert (row_result["data"].tolist(), row_result["rowheaders"].tolist()) == (
        [[1], [2]],
        [["a"], ["b"]],
    )
    assert evaluate_on_file("importdata('words.txt')").tolist() == [["one"], ["two words"]]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_table_round_trips(name):
    script = f"""T = table([1; pi], {{'=1+1'; 'a,b'}}, 'VariableNames', {{'x', 'label'}});
        writetable(T, '{name}'); U = readtable('{name}'); x = U.x; label = U.label;"""
    actual = collect_script_values(script)
    assert actual["x"].ravel() == pytest.approx([1, np.pi])
    assert actual["label"].tolist() == [["=1+1"], ["a,b"]]


def test_xlswrite_adds_to_a_workbook():
    collect_script_values(
        "xlswrite('o.xlsx', {'a', 'b'}); xlswrite('o.xlsx', [1 2], 'Sheet1', 'A2');"
    )
    assert list(openpyxl.load_workbook("o.xlsx").active.values) == [("a", "b"), (1, 2)]


def test_line_reading_tracks_offset_in_any_encoding():
    Path("x.txt").write_bytes("温度和压力的数据\r\n1 2\r\n结束了\r\n".encode("gbk"))
    script = "f = fopen('X.TXT'); a = fgetl(f); b = fscanf(f, '%d'); c = fgetl(f); d = feof(f);"
    actual = collect_script_values(script)
    assert [actual[name] for name in "acd"] == ["温度和压力的数据", "结束了", True]
    assert actual["b"].tolist() == [[1], [2]]


def test_load_and_save_support_text_matrices():
    Path("x.txt").write_text("% data\n1, 2.5D1;\n\n-3\t4 % last\n")
    assert read_matrix(Path("x.txt")).tolist() == [[1, 25], [-3, 4]]
    assert format_ascii_matrices([np.array([[1.0, -25]])]) == "   1.0000000e+00  -2.5000000e+01\n"
    Path("x.txt").write_text("1 2\n3\n")
    with pytest.raises(ValueError, match="line 2 has 1 numbers"):
        read_matrix(Path("x.txt"))


@pytest.mark.parametrize(
    ("data", "script", "message"),
    [
        (REFERENCE_CSV, "csvread('x.csv')", "line 1: 'sepal length' is not a number"),
        (REFERENCE_CSV, "xlsread('xx.csv')", "Did you mean 'x.csv'"),
        (REFERENCE_CSV, "fread(fopen('absent'))", "There is no file 'absent'"),
        (REFERENCE_CSV, "textread('x.csv', '%f')", "Line 1 does not match"),
        (REFERENCE_CSV, "imread('x.csv')", "not an image"),
        ("PK\3\4 cut", "readtable('x.csv')", "corrupt"),
        ("a;b\n1,234;1\n", "readmatrix('x.csv')", "decimal mark or a thousands mark"),
    ],
)
def test_readers_report_malformed_input(data, script, message):
    Path("x.csv").write_text(data)
    with pytest.raises(ScriptError, match=message):
        collect_script_values(script)


def test_read_size_is_limited_by_file_size():
    Path("x.bin").write_bytes(bytes(6))
    assert evaluate_on_file("fread(fopen('x.bin'), [3 1e15])").shape == (3, 2)


def test_missing_values_become_nan_and_text_warns(capsys):
    Path("x.csv").write_text("p,t\n[m],[s]\n1,NA\n2,4O\n3,5\n")
    assert evaluate_on_file("readtable('x.csv')").names == ["p", "t"]
    assert_array_equal(
        evaluate_on_file("importdata('x.csv')")["data"], [[1, nan], [2, nan], [3, 5]]
    )
    assert "1 cell(s) of text among the numbers, such as '4O'" in capsys.readouterr().err


@pytest.mark.parametrize("reader", ["importdata", "readmatrix", "csvread", "xlsread"])
def test_empty_file_reads_as_empty_matrix(reader):
    Path("x.csv").touch()
    assert evaluate_on_file(f"{reader}('x.csv')").shape == (0, 0)


def test_dlmread_accepts_spreadsheet_number_formats():
    Path("x.csv").write_text('0,5;"2"\n;\n\u22121;\n', "utf-8")
    assert evaluate_on_file("dlmread('x.csv')").tolist() == [[0.5, 2], [-1, 0]]
