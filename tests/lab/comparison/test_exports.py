"""Tests that LaTeX, workbook and data frame exports preserve run values and literal labels."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import nnclone as nn

X = np.linspace(0, 3, 30)
MARKUP_LABELS = [
    r"\input{absent}\end{table}",
    "[1] 50% & $x^2_i$ #~",
    '*<a>|"b" --c',
    "^^5cfoo ENGINE",
    "=1+1",
    "#N/A",
]


def create_result(labels, seeds=1, folds=2):
    vary = {"net": {label: nn.fitnet(1 + k % 2) for k, label in enumerate(labels)}, "epochs": [3]}
    return nn.compare(nn.fitnet(), X, np.sin(X) / 100, vary, seeds, folds=folds, baseline=True)


def compile_latex(engine, name):
    """Compile `name`.tex, and return the text of the PDF without whitespace."""
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"{engine} or pdftotext is not installed")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name]
    process = subprocess.run(command, capture_output=True, timeout=120)
    log = Path(f"{name}.log").read_text(errors="replace")
    if ".sty' not found" in log:
        pytest.skip("a LaTeX package is not installed")
    assert process.returncode == 0, log[-1500:]
    assert "Missing character" not in log and "Overfull" not in log and "too large" not in log
    subprocess.run(["pdftotext", "-raw", f"{name}.pdf"], check=True)
    return "".join(Path(f"{name}.txt").read_text(encoding="utf-8").split())


@pytest.mark.parametrize(
    ("engine", "labels"),
    [
        ("pdflatex", [*MARKUP_LABELS, "Größe", *(f"row{k}x" for k in range(40))]),
        ("xelatex", [*MARKUP_LABELS, "抗压强度（兆帕）"]),
    ],
)
def test_latex_compiles_and_typesets_labels_literally(engine, labels):
    source = create_result(labels).to_latex("table.tex", caption=labels[0])
    assert source.startswith(f"% !TeX program = {engine}") and r"\toprule" in source
    assert r"\input{absent}" not in source and r"\times10^{-" in source
    text = compile_latex(engine, "table")
    assert [label for label in labels if "".join(label.split()) not in text] == []


def test_latex_can_be_included_in_a_paper():
    create_result(MARKUP_LABELS, seeds=3, folds=None).to_latex("table.tex")
    Path("paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}Before.\input{table}After.\end{document}"
    )
    text = compile_latex("pdflatex", "paper")
    assert "After." in text and "linearregression" in text


def test_workbook_holds_numbers_and_literal_labels():
    result = create_result([*MARKUP_LABELS, "强度\x01"])
    result.to_excel("results.xlsx")
    workbook = openpyxl.load_workbook("results.xlsx")
    assert workbook.sheetnames == ["Table", "Summary", "Tests", "Runs"]
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} == {"s", "n"}
    assert [cell.value for cell in workbook["Table"]["A"][1:7]] == MARKUP_LABELS
    header, *rows = workbook["Runs"].values
    expected = [run.test_rmse for run in (*result.runs, *result.baseline.runs)]
    assert [row[header.index("test_rmse")] for row in rows] == pytest.approx(expected)


def test_frames_agree_with_each_other():
    pytest.importorskip("pandas")
    result = create_result(["=a", "b"])
    runs, summary = result.to_frame(), result.table().to_frame().set_index("net")
    assert runs["fold"].tolist() == [0, 1, 0, 1]
    expected = runs.groupby("net")["test_r2"].agg(["mean", "std"]).to_numpy()
    assert summary.loc[["=a", "b"], ["test_r2_mean", "test_r2_sd"]].to_numpy() == pytest.approx(
        expected
    )
