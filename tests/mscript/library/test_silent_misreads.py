"""Tests that ambiguous input is reported, and that no argument is ignored."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nnclone import read_table
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values

MATRIX_READERS = ["load", "dlmread", "csvread", "readmatrix", "importdata"]


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evaluate_expression(expression):
    return collect_script_values(f"x = {expression};")["x"]


@pytest.mark.parametrize("reader", MATRIX_READERS)
@pytest.mark.parametrize(
    "text",
    ["[1 2; 3 4]", "[1,2;3,4]\n", "a = [1, 2 % first\n 3, 4];\n", "[\n1 ...\n2;\n3 4;\n]"],
)
def test_reader_parses_matrix_literal(reader, text):
    Path("d.txt").write_text(text)
    assert_array_equal(evaluate_expression(f"{reader}('d.txt')"), [[1, 2], [3, 4]])
    assert_array_equal(read_table("d.txt").columns, [[1, 3], [2, 4]])


@pytest.mark.parametrize("reader", ["load", "dlmread", "csvread"])
def test_numeric_reader_rejects_underscore(reader):
    Path("d.txt").write_text("1,2\n1_2,4\n")
    with pytest.raises(ScriptError, match="'1_2' is not a number"):
        evaluate_expression(f"{reader}('d.txt')")


@pytest.mark.parametrize(
    "expression",
    [
        "str2double('1_2')",
        'double("1_2")',
        "sscanf('1_2', '%f')",
        "sscanf('1_2', '%d')",
        "cell2mat(textscan('1_2', '%f'))",
        "readmatrix('d.csv')",
        "xlsread('d.csv')",
        "getfield(readtable('d.csv'), 'a')",
    ],
)
def test_underscore_is_not_digit_separator(expression):
    Path("d.csv").write_text("a,b\n1,2\n3,4\n1_2,4\n5,6\n7,8\n")
    assert 12 not in np.ravel(evaluate_expression(expression))


def test_base_conversion_rejects_underscore():
    assert evaluate_expression("hex2dec('0xFF') + bin2dec('1 01')") == 260
    with pytest.raises(ScriptError, match="not a number in base 2"):
        evaluate_expression("bin2dec('1_0')")


@pytest.mark.parametrize("text", ["Ann,Rome\nBob,Oslo\nCy,Bern\n", "a,x\na,y\na,y\nb,z\nb,z\n"])
def test_ambiguous_text_header_names_option(text, capsys):
    Path("d.csv").write_text(text)
    with pytest.raises(ValueError, match="Set header to True or False"):
        read_table("d.csv")
    assert len(read_table("d.csv", header=False).columns[0]) == text.count("\n")
    evaluate_expression("height(readtable('d.csv'))")
    assert "ReadVariableNames" in "".join(capsys.readouterr())


def test_header_above_repeating_labels_is_detected():
    Path("d.csv").write_text("sky,play\nsun,no\nrain,yes\nsun,yes\nrain,no\n")
    assert read_table("d.csv").names == ["sky", "play"]


def test_xlsread_validates_sheet_name_of_csv_file():
    Path("iris.csv").write_text("1,2\n3,4\n")
    assert_array_equal(evaluate_expression("xlsread('iris.csv', 'Iris')"), [[1, 2], [3, 4]])
    with pytest.raises(ScriptError, match="no sheet 'test'; expected 1 or 'iris'"):
        evaluate_expression("xlsread('iris.csv', 'test')")


def test_importdata_applies_header_count_after_delimiter_to_workbook():
    result = collect_script_values(
        "xlswrite('d.xlsx', [1 2; 3 4]); x = importdata('d.xlsx', ' ', 1);"
    )
    assert_array_equal(np.ravel(result["x"]), [3, 4])


@pytest.mark.parametrize("command", ["echo on", "echo", "echo on all"])
def test_echo_on_prints_lines_as_they_run(command, capsys):
    collect_script_values(f"a = 0;\n{command}\n% note\nx = 1; y = 2; % two\necho off\nz = 3;")
    assert capsys.readouterr().out == "% note\nx = 1; y = 2; % two\necho off\n"
