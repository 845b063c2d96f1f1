"""Tests of the sample data sets against published summaries and MATLAB's saved copies."""

from pathlib import Path

import numpy as np
import pytest
from helpers import require_shared_path

import nnclone as nn
from nnclone.cli import main
from nnclone.data.samples.catalog import SUBSTITUTE_VARIABLE
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text


@pytest.mark.parametrize(
    ("name", "input_count", "first_input", "class_sizes"),
    [
        ("iris", 4, 5.1, [50, 50, 50]),
        ("wine", 13, 14.23, [59, 71, 48]),
        ("cancer", 9, 0.5, [458, 241]),
        ("glass", 9, 1.52101, [51, 163]),
    ],
)
def test_class_sets_have_published_sizes(name, input_count, first_input, class_sizes):
    x, t = getattr(nn, f"{name}_dataset")()
    assert x.shape == (input_count, sum(class_sizes)) and x[0, 0] == first_input
    assert t.sum(axis=1).tolist() == class_sizes and np.isfinite(x).all()
    result = run_text(f"[x, t] = {name}_dataset; load {name}_dataset")
    assert np.array_equal(result["x"], x) and np.array_equal(result[f"{name}Targets"], t)


def test_sets_equal_matlab_copies():
    directory = require_shared_path("matlab-truth/workspaces")
    saved, (x, t) = nn.load(directory / "scg_bodyfat.mat"), nn.bodyfat_dataset()
    assert np.array_equal(saved["bodyfatInputs"], x) and np.array_equal(saved["bodyfatTargets"], t)
    assert np.array_equal(nn.load(directory / "scg_wine_sensitive.mat")["p"], nn.wine_dataset()[0])


def test_fisheriris_loads_selected_variables():
    result = run_text("s = load('fisheriris.mat', 'species'); load fisheriris meas")
    assert result["meas"].shape == (150, 4) and list(result["s"]) == ["species"]
    assert result["s"]["species"][149, 0] == "virginica"


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("simplefit_dataset", (1, 94)),
        ("simplecluster_dataset", (2, 1000)),
        ("simpleclass_dataset", (2, 1000)),
        ("simplenar_dataset", (1, 100)),
        ("simplenarx_dataset", (1, 100)),
        ("simpleseries_dataset", (1, 100)),
        ("prprob", (35, 26)),
    ],
)
def test_substitute_is_generated_only_on_request(name, shape, monkeypatch, capsys):
    monkeypatch.setenv(SUBSTITUTE_VARIABLE, "0")
    Path("s.m").write_text(f"x = {name}; fprintf('%d %d %.4f', size(x), rand)")
    with pytest.raises(ScriptError, match="--substitute-data"):
        nn.run("s.m")
    assert main(["run", "s.m", "--substitute-data"]) == 0
    output = capsys.readouterr()
    assert output.out == f"{shape[0]} {shape[1]} 0.8147" and "substitute" in output.err


def test_substitute_letters_are_distinct(monkeypatch):
    monkeypatch.setenv(SUBSTITUTE_VARIABLE, "1")
    assert len(np.unique(run_text("x = prprob;")["x"], axis=1).T) == 26


def test_user_file_replaces_sample_set():
    nn.save("simplefit_dataset.mat", simplefitTargets=[[3.0, 4.0]], simplefitInputs=[[1.0, 2.0]])
    assert run_text("[x, t] = simplefit_dataset;")["t"].tolist() == [[3, 4]]
