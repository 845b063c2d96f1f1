"""Tests of ``nnclone compare`` on data files in several formats."""

import csv
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

import nnclone as nn
from nnclone.cli.dispatch import main
from nnclone.lab.comparison.datasets import create_dataset

X = np.round(np.random.default_rng(0).uniform(-2, 2, (2, 40)), 3)
Y = np.round(np.sin(X[0]) + X[1] / 2, 3)
ROWS = np.c_[X.T, Y].tolist()
FAST_OPTIONS = ["--trainFcn", "trainlm,trainrp", "--hidden", "3", "--epochs", "10", "--seeds", "2"]


def write_table(rows, name="data.csv", separator=",", encoding="utf-8"):
    Path(name).write_text("\n".join(separator.join(map(str, row)) for row in rows), encoding)
    return name


def run_compare(file, *options):
    assert main(["compare", file, *FAST_OPTIONS, "-o", "runs.csv", *options]) == 0
    with Path("runs.csv").open() as runs:
        return [float(row["test_error"]) for row in csv.DictReader(runs)]


def compute_expected_errors(p=X, t=Y, constructor=nn.fitnet):
    vary = {"trainFcn": ["trainlm", "trainrp"], "epochs": [10]}
    return [run.test_error for run in nn.compare(constructor(3), p, t, vary, 2).runs]


def test_compare_matches_api_for_each_file_format():
    decimal_comma_rows = [[str(x).replace(".", ",") for x in row] for row in ROWS]
    book = openpyxl.Workbook()
    for row in [["Measurements"], [], ["a", "b", "y"], *ROWS]:
        book.active.append(row)
    book.save("data.xlsx")
    savemat("data.mat", {"a": X[0], "b": X[1], "y": Y})
    chinese = [
        ["实验数据记录表"],
        ["温度", "压力", "产量"],
        *decimal_comma_rows[:9],
        [],
        *decimal_comma_rows[9:],
    ]
    for file, target in [
        (write_table([["a", "b", "y"], *ROWS]), "Y"),
        (write_table(ROWS, "bare.txt", " "), "3"),
        (write_table(chinese, "gbk.csv", ";", "gbk"), "产量"),
        ("data.xlsx", "y"),
        ("data.mat", "y"),
    ]:
        assert run_compare(file, "--target", target) == compute_expected_errors(), file


def test_reader_options_override_detection():
    bands = write_table([[0.5, 1.5, 1], *ROWS], "bands.csv")  # names that look like a sample
    assert run_compare(bands, "--target", "3", "--header") == compute_expected_errors()
    assert run_compare(bands, "--target", "3", "--no-header") != compute_expected_errors()
    assert (
        run_compare(write_table(ROWS, "tabs.txt", "\t"), "--target", "3", "--delimiter", r"\t")
        == compute_expected_errors()
    )
    decimal_comma_rows = [
        ["a", "b", "é"],
        *([f"{x:.3f}".replace(".", ",") for x in row] for row in ROWS),
    ]
    reader_options = ["--encoding", "cp850", "--delimiter", ":", "--decimal", ","]
    assert (
        run_compare(
            write_table(decimal_comma_rows, "dos.txt", ":", "cp850"),
            "--target",
            "é",
            *reader_options,
        )
        == compute_expected_errors()
    )


def test_compare_excludes_identifiers_and_incomplete_rows(capsys):
    kinds = np.where(Y > 0, "high", "low")
    rows = [[f"id{k}", *row[:2], kinds[k]] for k, row in enumerate(ROWS)]
    file = write_table(
        [["name", "a", "b", "kind"], *rows, ["id40", "", 1, "low"], ["id41", 1, 1, "NA"]]
    )
    assert run_compare(file, "--target", "kind") == compute_expected_errors(
        t=[Y > 0, Y <= 0], constructor=nn.patternnet
    )
    stdout = capsys.readouterr().out
    assert "40 samples: a, b -> kind (2 classes)." in stdout
    assert "Excluded 'name'" in stdout
    assert "Excluded 2 of 42 rows" in stdout


def test_dataset_merges_label_spellings():
    labels = ["café"] * 5 + ["Café", "cafe\u0301", "café.", "ｃafé"] + ["Aa", "aa"] * 4
    rows = [["x", "kind"], *([k % 5, label] for k, label in enumerate(labels))]
    data = create_dataset(nn.read_table(write_table(rows)), ["kind"])
    assert data.notes[-1] == "Classes: café (9), Aa (4), aa (4)."
    assert "read 'Café' as 'café'" in data.notes[1]


def test_compare_selects_input_columns():
    file = write_table([["a", "b", "y"], *ROWS])
    assert run_compare(file, "--target", "y", "--ignore", "a") == compute_expected_errors(X[1])
    assert run_compare(file, "--target", "y,b", "--inputs", "a") == compute_expected_errors(
        X[0], [Y, X[1]]
    )


def test_compare_escapes_names_in_html():
    markup = "<img src=x onerror=alert(1)> **b** $x$"
    file = write_table([[markup, "b", "y"], *ROWS], "a&b.csv")
    run_compare(file, "--target", "y", "-o", "page.html", "table.md", "figure.png")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "&lt;img src=x onerror=alert(1)&gt; **b** $x$" in page
    assert "a&amp;b.csv" in page
    assert Path("figure.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "which column to predict: a, b, yield"),
        (["--target", "yeild"], "Did you mean 'yield'"),
        (["--target", "a", "--inputs", "a"], "is a target"),
        (["--target", "a", "--ignore", "b", "yield"], "No column is left"),
        (["--target", "a", "-o", "data.csv"], "is the data file"),
        (["--target", "a", "-o", "x.pptx"], "ends in .html"),
        (["--target", "a", "-o", "absent/x.csv"], "no directory"),
        (["--target", "a", "--sheet", "2"], "plain text, which takes no sheet"),
        (["--target", "a", "--vary", "lr"], "as in lr=0.01,0.1"),
        (["--target", "a", "--trainFcn", "trainlm", "--vary", "lr=1,2"], "not used by trainlm"),
    ],
)
def test_compare_reports_invalid_options(options, message, capsys):
    assert main(["compare", write_table([["a", "b", "yield"], *ROWS]), *options]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        (list(range(1, 41)), "it is a row counter"),
        (["wet", "dry", "dry", "wet"] * 4 + [""] * 24, "it is empty in 24 of 40 rows"),
    ],
)
def test_dataset_uses_counter_or_sparse_column_only_on_request(column, reason):
    rows = [["extra", "a", "b", "y"], *([x, *row] for x, row in zip(column, ROWS, strict=True))]
    table = nn.read_table(write_table(rows))
    data = nn.create_dataset(table, "y")
    np.testing.assert_array_equal(data.p, X)
    assert data.notes[1].startswith(f"Excluded 'extra': {reason}")
    for options in ({"inputs": ["extra", "a"]}, {"ignore": "a,b"}):
        assert nn.create_dataset(table, "y", **options).schema.inputs[0].name == "extra"
