"""Tests that the file-reading builtins return a file's values unchanged and apply their options."""

import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy import nan
from numpy.testing import assert_array_equal
from openpyxl.chart import BarChart

from nnclone import read_table
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values

MATRIX_READERS = ["readmatrix(f)", "importdata(f)", "dlmread(f)", "load(f)"]
MATRIX_READERS += ["table2array(readtable(f))", "cell2mat(readcell(f))", "xlsread(f)"]


def evaluate_on_file(expression, text=None, setup=""):
    """Evaluate `expression`, in which `f` names data.csv containing `text`, or else data.xlsx."""
    if text is not None:
        Path("data.csv").write_text(text, "utf-8")
    name = "data.xlsx" if text is None else "data.csv"
    return collect_script_values(f"f = '{name}'; {setup}; x = {expression};")["x"]


def write_workbook(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save("data.xlsx")
    return workbook


@pytest.mark.parametrize("reader", MATRIX_READERS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 107;\n2 114;\n", [[1, 107], [2, 114]]),
        ("1 107,\n2 114\n", [[1, 107], [2, 114]]),
        ("1\t\t107\t1.5\n2\t114\t2.5\n", [[1, 107, 1.5], [2, 114, 2.5]]),
        ("1 107\t5\n2 114\t6\n", [[1, 107, 5], [2, 114, 6]]),
        ("1,5\t2,25\n3,5\t4,125\n", [[1.5, 2.25], [3.5, 4.125]]),
        ("1,5;2\n3;4,75\n", [[1.5, 2], [3, 4.75]]),
        ("\t1\t2\n\t3\t4\n", [[1, 2], [3, 4]]),
        ("1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("1, 5,\n2, 25,\n", [[1, 5], [2, 25]]),
        ('"1,200.5","2.125"\n"3","4"\n', [[1200.5, 2.125], [3, 4]]),
        ("1 2\r\n3 4\r\n\x1a", [[1, 2], [3, 4]]),
    ],
)
def test_readers_agree_on_separators(reader, text, expected):
    assert_array_equal(evaluate_on_file(reader, text), expected)


@pytest.mark.parametrize("reader", MATRIX_READERS[:-1])  # xlsread trims outer NaN, as in MATLAB
def test_readers_preserve_nan_rows_and_columns(reader):
    generator = np.random.default_rng(0)
    for _ in range(30):
        expected = generator.integers(1, 999, generator.integers(1, 5, 2)).astype(float)
        expected[generator.random(len(expected)) < 0.4] = nan
        expected[:, generator.random(expected.shape[1]) < 0.3] = nan
        text = "".join(",".join(map(str, row)) + "\n" for row in expected).replace("nan", "NaN")
        assert_array_equal(
            np.atleast_2d(evaluate_on_file(reader, text)), expected, text, strict=True
        )


@pytest.mark.parametrize(
    "text",
    [
        "Report\n\n1,2\n3,4\n",
        "A long title of many words\nx y\n1 2\n3 4\n",
        "Details,Details\nx,y\n1,2\n3,4\n",
        "x,y\n[m],[s]\n1,2\n3,4\n",
        "# Run 1\nx,y\n1,2\n# paused\n3,4\n",
        "id,x\n#A,1\nB,2\n#C,3\n",
        "doors,x\n2,1\n2,2\n5more,3\n4,4\n5more,5\n4,6\n",
        'id,price\n1.125,10 Lakh\n2,"99,999"\n3,7 Lakh\n',
    ],
)
def test_readtable_agrees_with_read_table(text):
    actual, expected = evaluate_on_file("readtable(f)", text), read_table("data.csv")
    assert actual.names == expected.names
    assert [x.ravel().tolist() for x in actual.variables.values()] == [
        column.tolist() for column in expected.columns
    ]


@pytest.mark.parametrize(("text", "size"), [("", [0, 0]), ("\n\n", [0, 0]), ("a,b\n", [0, 2])])
def test_readtable_accepts_file_without_rows(text, size):
    assert evaluate_on_file("size(readtable(f))", text).ravel().tolist() == size


def test_long_preamble_does_not_hide_delimiter():
    text = "@relation r\n@attribute a real\n@attribute b real\n@data\n1,2\n3,4\n"
    assert evaluate_on_file("readmatrix(f)", text).tolist() == [[1, 2], [3, 4]]


def test_comment_mark_stays_in_variable_name():
    assert evaluate_on_file("readtable(f)", "%fat,y\n1,2\n3,4\n").names == ["x_fat", "y"]


def test_text_column_keeps_number_like_text():
    labels = evaluate_on_file("T.id", "id,x\n007,1\n1e3,2\nA,3\nB,4\nC,5\n", "T = readtable(f)")
    assert labels.ravel().tolist() == ["007", "1e3", "A", "B", "C"]


def test_importdata_skips_footer_and_returns_delimiter():
    setup = "[s, delimiter, count] = importdata(f)"
    data, delimiter, header_count = evaluate_on_file(
        "{s.data, delimiter, count}", "a;b\n1;2\n3;4\nEnd\n", setup
    )[0]
    assert (data.tolist(), delimiter, header_count) == ([[1, 2], [3, 4]], ";", 1)


def test_load_rejects_ambiguous_comma():
    with pytest.raises(ScriptError, match="decimal mark or a thousands mark"):
        evaluate_on_file("load(f)", "1,234\t5\n2,345\t6\n")


def test_importdata_has_a_field_for_each_sheet():
    write_workbook(First=[["a", "b"], [1, 2]], Empty=[], **{"run 2": [[3, 4]]})
    result = evaluate_on_file("importdata(f)")
    assert {k: v.tolist() for k, v in result["data"].items()} == {
        "First": [[1, 2]],
        "run2": [[3, 4]],
    }
    assert list(result["textdata"]) == ["First"]


@pytest.mark.parametrize(
    "reader", ["xlsread(f)", "xlsread(f, 1)", "readmatrix(f)", "importdata(f)"]
)
def test_chart_sheet_is_not_a_worksheet(reader):
    workbook = write_workbook(Data=[[1, 2]])
    workbook.create_chartsheet("Chart", 0).add_chart(BarChart())
    workbook.save("data.xlsx")
    assert evaluate_on_file(reader).tolist() == [[1, 2]]


@pytest.mark.parametrize("reader", ["xlsread(f)", "readmatrix(f)", "table2array(readtable(f))"])
def test_times_are_fractions_of_a_day(reader):
    times = [datetime.time(0), datetime.time(6), 1, datetime.timedelta(hours=36)]
    workbook = write_workbook(Data=[[time] for time in times])
    workbook["Data"]["A3"].number_format = "h:mm"
    workbook.save("data.xlsx")
    assert evaluate_on_file(reader).ravel().tolist() == [0, 0.25, 1, 1.5]


def test_readers_handle_numbers_stored_as_text(capsys):
    write_workbook(Data=[["id", "y"], ["01", 2], ["4", "1,200.5"], ["5", 3]])
    assert evaluate_on_file("readmatrix(f)").tolist() == [[1, 2], [4, 1200.5], [5, 3]]
    identifiers, values = evaluate_on_file("{T.id, T.y}", setup="T = readtable(f)")[0]
    assert identifiers.ravel().tolist() == ["01", "4", "5"]
    assert values.ravel().tolist() == [2, 1200.5, 3]
    assert_array_equal(evaluate_on_file("xlsread(f)").ravel(), [2, nan, 3])
    assert "stored as text" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cells", "type_name", "settings", "expected"),
    [
        ("1,234|2,000", "double", "'ThousandsSeparator', ','", [1234, 2000]),
        ("1.234|2.000", "double", "'ThousandsSeparator', '.'", [1234, 2000]),
        ("1,234|2,000", "double", "'DecimalSeparator', ','", [1.234, 2]),
        ("$5|-2.5 kg", "double", "'TrimNonNumeric', true", [5, -2.5]),
        ("-999|2", "double", "'TreatAsMissing', '-999'", [nan, 2]),
        ("|x|NaN", "double", "'FillValue', 7", [7, 7, nan]),
        ("|2", "double", "'FillValue', 7, 'EmptyFieldRule', 'auto'", [nan, 2]),
        ("|a", "char", "'FillValue', 'none'", ["none", "a"]),
        (" a |007", "char", "'WhitespaceRule', 'preserve'", [" a ", "007"]),
        (" a |b", "char", "'WhitespaceRule', 'trimleading'", ["a ", "b"]),
        (" a |b", "char", "'WhitespaceRule', 'trim'", ["a", "b"]),
        ("true|0|", "logical", "'FillValue', true", [True, False, True]),
    ],
)
def test_setvaropts_applies_to_one_variable(cells, type_name, settings, expected):
    text = "".join(f"{cell};1.125\n" for cell in cells.split("|"))
    setup = f"""o = delimitedTextImportOptions('NumVariables', 2, 'Delimiter', ';');
        o = setvartype(o, {{'{type_name}', 'double'}});
        o = setvaropts(setvaropts(o, 1, {settings}), 2, 'DecimalSeparator', '.');
        T = readtable(f, o)"""
    actual, other_values = evaluate_on_file("{T.Var1, T.Var2}", text, setup)[0]
    assert_array_equal(actual.ravel(), expected)
    assert (other_values == 1.125).all()


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,,2\n3,4\n", "'Delimiter', ',', 'ConsecutiveDelimitersRule', 'join'", [[1, 2], [3, 4]]),
        ("1  2\n", "'Delimiter', ' ', 'ConsecutiveDelimitersRule', 'split'", [[1, nan, 2]]),
        (",1,2\n", "'Delimiter', ',', 'LeadingDelimitersRule', 'ignore'", [[1, 2]]),
        (" 1 2\n", "'Delimiter', ' ', 'LeadingDelimitersRule', 'keep'", [[nan, 1, 2]]),
        ("1,2;3\n", "'Delimiter', {',', ';'}", [[1, 2, 3]]),
        ("1\n\n2\n", "'EmptyLineRule', 'read'", [[1], [nan], [2]]),
        ("1,234\n2,000\n", "'DecimalSeparator', ','", [[1.234], [2]]),
        ("1,234;5\n", "'ThousandsSeparator', ','", [[1234, 5]]),
        ("-1,2\n", "'TreatAsMissing', '-1'", [[nan, 2]]),
        ("a;b\nc;d\n1,2\n", "'NumHeaderLines', 2", [[1, 2]]),
    ],
)
@pytest.mark.parametrize("reader", ["readmatrix(f, {})", "table2array(readtable(f, {}))"])
def test_file_options_take_effect(reader, text, options, expected):
    assert_array_equal(evaluate_on_file(reader.format(options), text), expected)


@pytest.mark.parametrize(
    ("rule", "expected"), [("MissingRule", [1, 3, 4]), ("ImportErrorRule", [1, 2, 4])]
)
def test_omitrow_rules_are_independent(rule, expected):
    setup = f"T = readtable(f, '{rule}', 'omitrow')"
    assert (
        evaluate_on_file("T.x", "x,y\n1,5\n2,\n3,oops\n4,6\n", setup).ravel().tolist() == expected
    )


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("readtable(f, 'Sheet', 2)", "'Sheet' does not apply"),
        ("readtable(f, 'FileType', 'xml')", "does not support 'xml'"),
        ("readtable(f, 'MissingRule', 'error')", "data row 2"),
        ("readtable(f, 'NumVariables', 1)", "does not support 'NumVariables'"),
        ("setvaropts(detectImportOptions(f), 'WhitespaceRule', 'no')", "does not support 'no'"),
        ("readtable(f, setvaropts(detectImportOptions(f), 'InputFormat', 'yyyy'))", "datetime"),
        ("textread(f, '%s', 'commentstyle', 'lisp')", "does not support 'lisp'"),
    ],
)
def test_rejects_inapplicable_options(expression, message):
    with pytest.raises(ScriptError, match=message):
        evaluate_on_file(expression, "x,y\n1,2\n3,\n")


def test_times_in_text_are_durations():
    actual = evaluate_on_file("minutes(T.t)", "t,y\n00:01:30,1\n25:00:00,2\n", "T = readtable(f)")
    assert actual.ravel().tolist() == [1.5, 1500]


def test_ambiguous_dates_warn(capsys):
    assert evaluate_on_file("month(T.d)", "d,y\n01/02/2024,1\n", "T = readtable(f)") == 1
    assert "fit both MM/dd and dd/MM" in capsys.readouterr().err
