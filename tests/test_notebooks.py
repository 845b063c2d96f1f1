"""Tests that answer notebooks execute, and that student notebooks are current and have outputs."""

import re
import runpy
from types import SimpleNamespace

import pytest
from helpers import ROOT

nbformat = pytest.importorskip("nbformat")
pytest.importorskip("nbclient")
build = SimpleNamespace(**runpy.run_path(ROOT / "notebooks" / "exercises" / "build.py"))

NOTEBOOKS = build.NOTEBOOK_PATHS
parametrize_notebooks = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def get_outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def count_figures(notebook):
    return sum("image/png" in output.get("data", {}) for output in get_outputs(notebook))


def find_check_lines(notebook):
    """Return the output lines in which `notebook` prints the result of a check."""
    stdout = "".join(output.get("text", "") for output in get_outputs(notebook))
    return re.findall(r"^.*: (?:True|False)$", stdout, re.MULTILINE)


@parametrize_notebooks
def test_stored_notebook_is_complete(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert "**Aims.**" in notebook.cells[0].source
    assert "## Exercises" in notebook.cells[-1].source
    assert count_figures(notebook) >= 2
    assert path.stat().st_size < 400_000
    texts = [
        x.get("text") or x.get("data", {}).get("text/plain", "") for x in get_outputs(notebook)
    ]
    assert not re.search(r"(^|[\s'\"])(/\w+/|[A-Z]:\\)", "\n".join(texts))


@parametrize_notebooks
def test_student_notebook_is_current(path):
    assert build.build_student_notebook(path) == nbformat.read(path, 4), (
        "Edit the questions in notebooks/exercises, and run build.py there."
    )
    assert all(answer.strip() for _, answer in build.read_exercises(path))


@parametrize_notebooks
def test_answer_notebook_executes(path):
    stored_notebook = nbformat.read(path, 4)
    executed_notebook = build.execute_notebook(build.build_answer_notebook(path))
    nbformat.validate(executed_notebook)
    lesson = nbformat.v4.new_notebook(cells=executed_notebook.cells[: len(stored_notebook.cells)])
    assert count_figures(lesson) == count_figures(stored_notebook)
    assert find_check_lines(lesson) == find_check_lines(stored_notebook)
    assert not [line for line in find_check_lines(executed_notebook) if line.endswith("False")]
    assert not [x.text for x in get_outputs(executed_notebook) if "Warning" in x.get("text", "")]
