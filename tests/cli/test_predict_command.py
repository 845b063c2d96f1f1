"""Tests of ``nnclone compare -o best.mat``, and of ``nnclone predict`` on new rows."""

import csv
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import nnclone as nn
from nnclone.cli.dispatch import main

X = np.linspace(0, 2, 40).round(3)
KINDS = np.resize(["steel", "木材"], 40)
Y = X + (KINDS == "steel")
OPTIONS = [
    "--trainFcn",
    "trainlm",
    "--hidden",
    "2",
    "--epochs",
    "40",
    "--seeds",
    "1",
    "--folds",
    "2",
]


def save_model(columns, target, *options):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    with Path("data.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows[1:] if target.isdecimal() else rows)
    assert (
        main(["compare", "data.csv", "--target", target, *OPTIONS, *options, "-o", "best.mat"]) == 0
    )


def run_predict(text, output="out.csv"):
    Path("new.csv").write_text(text, encoding="utf-8")
    return main(["predict", "best.mat", "new.csv", "-o", output])


def predict_rows(text, delimiter=","):
    assert run_predict(text) == 0
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


@pytest.fixture
def regression_model():
    save_model({"length": X, "kind": KINDS, "load": Y}, "load")


@pytest.mark.parametrize("scale", [1, 1e-6, 1e7])
def test_predict_matches_columns_by_name_in_the_target_unit(scale, capsys):
    save_model({"length": X, "kind": KINDS, "load": scale * Y}, "load")
    header, *rows = predict_rows("id,KIND,length\n007,Steel,0.50\n=1+1,木材,1.5\n9,steel,\n")
    assert header == ["id", "KIND", "length", "predicted_load"]
    assert [row[:3] for row in rows[:2]] == [["007", "Steel", "0.50"], ["'=1+1", "木材", "1.5"]]
    assert [float(row[3]) / scale for row in rows[:2]] == pytest.approx([1.5, 1.5], abs=0.02)
    assert rows[2] == ["9", "steel", "", ""]
    assert (
        "1 of 3 rows have no prediction, for missing values in 'length'" in capsys.readouterr().err
    )
    assert float(rows[0][3]) == pytest.approx(nn.load("best.mat")["net"]([0.5, 1, 0])[0])


@pytest.mark.parametrize("labels", [("low", "高"), (10, 2), ("-", "+")])
def test_predict_writes_class_labels(labels):
    columns = {"length": X, "grade": np.where(X < 1, *labels)}
    save_model(
        columns, "grade", "--classes", "--net", "patternnet,fitnet", "--trainFcn", "trainscg"
    )
    assert [row[-1] for row in predict_rows("length\n0.1\n1.9\n")[1:]] == list(map(str, labels))


def test_predict_keeps_decimal_commas_and_skips_titles(regression_model):
    _, row = predict_rows("New samples\n\nlength;kind\n0,5;steel\n", ";")
    assert row[:2] == ["0,5", "steel"]
    assert float(row[2].replace(",", ".")) == pytest.approx(1.5, abs=0.02)


def test_predict_writes_workbook(regression_model, capsys):
    assert run_predict("id,note,length,kind\n007,=A1,9.5,steel\n", "out.xlsx") == 0
    cells = openpyxl.load_workbook("out.xlsx").active[2]
    assert [(x.value, x.data_type) for x in cells[:3]] == [("007", "s"), ("=A1", "s"), (9.5, "n")]
    assert "outside the training range in 'length'" in capsys.readouterr().err


def test_predict_matches_unnamed_columns_by_index():
    save_model({"y": Y, "a": X, "b": 1.0 * (KINDS == "steel")}, "1")
    assert predict_rows("0.5,1\n1,0\n")[1][-1] == predict_rows("9,0.5,1\n9,1,0\n")[1][-1]
    assert run_predict("1,2,3,4\n5,6,7,8\n") == 1


def test_predict_accepts_network_trained_on_data_frame():
    pandas = pytest.importorskip("pandas")
    net = nn.train(nn.fitnet(2), pandas.DataFrame({"a": X, "b": Y}).T, X - Y)
    nn.save("best.mat", net=net)
    assert float(predict_rows("b,a\n2,1\n")[1][-1]) == pytest.approx(net([1, 2])[0])


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        ("lenght,kind\n1,steel\n", "out.csv", "missing column(s) 'length'"),
        ("length,kind\n1,steel\n1,glass\n", "out.csv", "'kind' has 'glass' (first in data row 2)"),
        ("length,kind\n1,steel\n1 m,steel\n", "out.csv", "data row 2: '1 m' is not a number"),
        ("length,kind\ninf,steel\n", "out.csv", "not finite"),
        ("length,kind\n1,steel\n", "new.csv", "is the data file"),
    ],
)
def test_predict_reports_invalid_input(regression_model, text, output, message, capsys):
    assert run_predict(text, output) == 1
    assert message in capsys.readouterr().err and not Path("out.csv").exists()


def test_predict_rejects_file_without_model(capsys):
    nn.save("best.mat", x=1)
    assert run_predict("a,b\n1,2\n") == 1
    assert "not a model file: it has 0 networks" in capsys.readouterr().err


def test_compare_writes_no_model_that_did_not_train(regression_model, capsys):
    assert main(["compare", "data.csv", "--target", "load", "--epochs", "0", "-o", "x.mat"]) == 1
    assert "x.mat was not written" in capsys.readouterr().err and not Path("x.mat").exists()


def test_model_learns_targets_of_different_scales():
    targets = {"load": 3000 * np.sin(X), "strain": 1e-5 * (X - 1) ** 2}
    save_model({"x": X, **targets}, "load,strain", "--hidden", "5")
    assert run_predict("x\n0.5\n1.5\n") == 0
    actual = np.loadtxt("out.csv", delimiter=",", skiprows=1, encoding="utf-8-sig")
    x = np.array([0.5, 1.5])
    np.testing.assert_allclose(actual[:, 1:].T, [3000 * np.sin(x), 1e-5 * (x - 1) ** 2], rtol=0.02)


def test_predict_reports_swapped_arguments(capsys):
    assert main(["predict", "new.csv", "best.mat"]) == 1
    assert "The order is: nnclone predict MODEL FILE" in capsys.readouterr().err
