"""Tests that `compare` trains on equal samples, reports untrained runs and ignores target units."""

import csv
import math
from pathlib import Path

import numpy as np
import pytest

import nnclone as nn
from nnclone.cli.dispatch import main
from nnclone.lab.comparison.conclusions import describe_ranking

X = np.linspace(0, 3, 100)
T = 2 * np.sin(X)


def create_network(**fields):
    net = nn.fitnet(2)
    net.trainParam.update({"epochs": 20, **fields})
    return net


@pytest.mark.parametrize(
    ("vary", "fields"),
    [
        ({"trainFcn": ["trainlm", "trainbr", "trainrp", "trainc"]}, {}),
        ({"trainFcn": ["trainbr", "trainlm"]}, {"max_fail": math.inf}),
        ({"trainFcn": ["trainbr"], "max_fail": [0, 6]}, {}),
    ],
)
def test_all_configurations_train_on_the_same_samples(vary, fields):
    nn.rng(3)
    expected, _, expected_test = nn.dividerand(100)
    for run in nn.compare(create_network(**fields), X, T, vary, [3], workers=1).runs:
        tr = run.reproduce().tr
        assert np.array_equal(tr.trainInd, expected) and np.array_equal(tr.testInd, expected_test)


def test_trainbr_only_comparison_merges_validation_set():
    (run,) = nn.compare(create_network(), X, T, {"trainFcn": ["trainbr"]}, 1).runs
    assert len(run.reproduce().tr.trainInd) == 85


@pytest.mark.parametrize(
    ("scale", "fields", "reason"),
    [
        (1e-6, {}, "min_grad = 1e-07"),
        (1, {"goal": 1000}, "goal = 1000"),
        (1, {"epochs": 0}, "epochs = 0"),
    ],
)
def test_stop_at_epoch_0_is_reported(scale, fields, reason, capsys):
    result = nn.compare(create_network(**fields), X, scale * T, {"hidden": [2, 3]}, 2)
    assert all(run.epochs == 0 and reason in run.untrained_reason for run in result.runs)
    assert reason in capsys.readouterr().err
    for text in (repr(result), result._repr_html_(), result.to_markdown()):
        assert "4 of 4 runs ended with their initial weights" in text and reason in text
    assert describe_ranking(result).startswith("None is best")


def test_only_untrained_configurations_are_reported():
    result = nn.compare(create_network(), X, T, {"min_grad": [0, 1000]}, 2)
    assert [run.untrained_reason is None for run in result.runs] == [True, True, False, False]
    assert "Cause for min_grad=1000 (2 of them)" in result.table().note
    assert result.verdict().leader.label == "min_grad=0"


def run_command(scale):
    np.savetxt("data.csv", np.c_[X, scale * T], delimiter=",", header="x,y", comments="")
    options = f"--hidden 2 --seeds 2 --epochs 15 --goal {1e-3 * scale**2} -o runs.csv"
    assert main(["compare", "data.csv", "--target", "y", *options.split()]) == 0
    with Path("runs.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [(float(row["epochs"]), float(row["test_error"]) / scale**2) for row in rows]


@pytest.mark.parametrize("scale", [1e-5, 1e-2, 0.1, 10, 1e3, 1e8])
def test_command_result_does_not_depend_on_target_unit(scale, capsys):
    expected = run_command(1.0)
    assert "multiplied" not in capsys.readouterr().out
    np.testing.assert_allclose(run_command(scale), expected, rtol=1e-5)
    assert f"multiplied by {1 / scale:g}" in capsys.readouterr().out
