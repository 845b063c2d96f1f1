"""Tests that `compare` matches direct calls of `init`, `train` and `sim`, and counts every run."""

import csv
import io
import math

import numpy as np
import pytest
from networks import REPORT_P as P
from networks import REPORT_T as T
from networks import create_report_network
from scipy.stats import binomtest

import nnclone as nn
from nnclone.lab.comparison.statistics import SignTestResult, compute_quartiles

P2 = 2 * 3.1415926 * np.arange(1, 31) / 30
TEST = P2, 0.5 * (1 + np.cos(P2))


def run_compare(vary, seeds=3, net=None, **fields):
    net = net or create_report_network(**{"epochs": 40, **fields})
    return nn.compare(net, P, T, vary, seeds, TEST)


def get_initial_weights(run):
    return nn.getwb(nn.revert(run.reproduce()))


def test_seed_0_matches_coursework_results():
    vary = {"trainFcn": ["traingd", "traingdm", "trainlm"]}
    runs = run_compare(vary, 1, epochs=10000, goal=1e-4, lr=0.1, mc=0.6).runs
    assert [(run.outcome, run.epochs) for run in runs] == [
        ("missed", 10000),
        ("missed", 10000),
        ("reached", 7),
    ]
    errors = [run.train_error for run in runs]
    assert errors == pytest.approx([7.778915e-4, 7.913575e-4, 8.294554e-5], rel=1e-6)
    assert [run.curve[0] for run in runs] == pytest.approx([1.311714864] * 3)


def test_run_matches_init_and_train():
    net = nn.configure(nn.fitnet(4), P, T)
    (run,) = nn.compare(net, P, T, seeds=[7]).runs
    nn.rng(7)
    net = nn.init(net)
    nn.rng(7)
    net, tr = nn.train(net, P, T)
    assert np.array_equal(nn.getwb(run.reproduce()), nn.getwb(net))
    assert (run.epochs, run.stop) == (tr.num_epochs, tr.stop)
    assert run.train_error == pytest.approx(np.mean((T - net(P))[tr.trainInd] ** 2))
    assert run.test_error == pytest.approx(np.mean((T - net(P))[tr.testInd] ** 2))


def test_configurations_share_weights_and_division():
    vary = {"trainFcn": ["trainlm", "trainrp"], "transferFcn": ["tansig", "logsig"]}
    result = nn.compare(nn.fitnet(), P, T, vary | {"hidden": [3, [4, 2]]}, seeds=2)
    initial_weights, splits = set(), set()
    for run in result.runs:
        initial_weights.add((run.seed, get_initial_weights(run).tobytes()))
        splits.add((run.seed, run.reproduce().tr.testInd.tobytes()))
    assert (len(result.runs), len(initial_weights), len(splits)) == (16, 4, 2)
    assert len({split for _, split in splits}) == 2


@pytest.mark.parametrize(
    ("initial_sizes", "varied_sizes"), [([3], [4, 2]), ([3, 3, 3], [5]), ([2, 2], [3, 4, 5])]
)
def test_varied_depth_matches_constructed_network(initial_sizes, varied_sizes):
    (run,) = nn.compare(nn.fitnet(initial_sizes), P, T, {"hidden": [varied_sizes]}, 1).runs
    assert run.train_error == nn.compare(nn.fitnet(varied_sizes), P, T, seeds=1).runs[0].train_error


def test_vary_accepts_layer_fields():
    net = (
        run_compare({"layers{1}.size": [2], "layers[2].transferFcn": ["logsig"]})
        .runs[0]
        .reproduce()
    )
    assert [(x.size, x.transferFcn) for x in net.layers] == [(2, "logsig"), (1, "logsig")]


def test_only_explicit_parameters_apply_to_all_functions(capsys):
    result = run_compare({"trainFcn": ["traingdm", "trainlm"]}, 1, goal=0.01, lr=0.2, mc=0.5)
    momentum_parameters, marquardt_parameters = (run.reproduce().trainParam for run in result.runs)
    assert (momentum_parameters.lr, momentum_parameters.mc, momentum_parameters.epochs) == (
        0.2,
        0.5,
        40,
    )
    assert (
        marquardt_parameters.goal,
        marquardt_parameters.epochs,
        marquardt_parameters.min_grad,
    ) == (0.01, 40, 1e-7)
    assert "does not use" not in capsys.readouterr().err


def test_lr_sets_learning_parameters():
    runs = run_compare({"trainFcn": ["trainb", "traingdm"], "lr": [0.02, 0.1]}, 1, mc=0.5).runs
    errors = [run.train_error for run in runs]
    assert errors[:2] == pytest.approx(errors[2:])  # trainb with learngdm is traingdm
    assert errors[0] != pytest.approx(errors[1])
    net = run_compare({"trainFcn": ["trainc"]}, 1, lr=0.07).runs[0].reproduce()
    assert net.biases[2].learnParam.lr == net.inputWeights[1, 1].learnParam.lr == 0.07


def test_compare_preserves_network_and_random_state(capsys):
    net = nn.fitnet(3)
    nn.rng(5)
    nn.compare(net, P, T, {"hidden": [2, 3]}, 2).runs[0].reproduce()
    sample = nn.rand()
    nn.rng(5)
    assert sample == nn.rand()
    assert (net.input.size, net.trainParam.show, capsys.readouterr().out) == (0, 25, "")


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"mc": [0.1, 0.5]}, "not used by traingd. It belongs to traingdm"),
        ({"trainFcn": ["trainlm", "trainrp"], "lr": [1]}, "not used by trainlm, trainrp"),
        ({"epoch": [1]}, "Did you mean 'epochs'"),
        ({"show": [1, 2]}, "would change nothing"),
        ({"trainFcn": ["trainlmm"]}, "Did you mean 'trainlm'"),
        ({"lr": [0.1, -1]}, "lr is -1"),
        ({"lr": []}, "no values"),
        ({"lr": [1, 1.0]}, "repeats"),
        ({"lr": [1], "trainParam.LR": [2]}, "twice"),
        ({"lr": {1, 2}}, "no order"),
        ({"hidden": [0]}, "above 0"),
        ({"layers[2].size": [3]}, "targets fix"),
        ({"lr": range(200), "epochs": range(200)}, "limit"),
        (["lr"], "expected a dict"),
    ],
)
def test_compare_rejects_invalid_settings(vary, message):
    with pytest.raises((ValueError, TypeError), match=message):
        run_compare(vary)


@pytest.mark.parametrize("seeds", [0, 2.5, [], [1, 1], [-1], [2**32], 10**30, range(10**12)])
def test_compare_rejects_invalid_seeds(seeds):
    with pytest.raises(ValueError, match="seed|limit"):
        run_compare({}, seeds)


def test_compare_rejects_invalid_data():
    with pytest.raises(ValueError, match="19"):
        nn.compare(create_report_network(), P, T[:-1])
    with pytest.raises(ValueError, match="In test"):
        nn.compare(create_report_network(), P, T, test=(P2, T))


def test_summary_counts_missed_and_diverged_runs(recwarn):
    result = run_compare({"lr": [1e-6, 0.1, 30, 1e30]}, 5, goal=0.3)
    missed_summary, reached_summary, diverged_summary, overflowed_summary = result.table()
    assert (reached_summary.success_rate, result.best()) == (1, reached_summary)
    assert missed_summary.count_outcome("missed") >= 3
    assert missed_summary.epochs_to_goal.median == missed_summary.time_to_goal.median == math.inf
    assert (
        diverged_summary.count_outcome("diverged")
        == overflowed_summary.count_outcome("diverged")
        >= 4
    )
    assert diverged_summary.test_error.median == math.inf
    assert reached_summary.test_error.median == np.median(
        [run.test_error for run in reached_summary.runs]
    )
    assert not recwarn


def test_errors_use_network_performance_function():
    with nn.release("classic"):  # where trainbr records the sum of squares
        (run,) = run_compare({"trainFcn": ["trainbr"]}, 1).runs
    net = run.reproduce()
    assert net.tr.performFcn == "sse"
    assert run.train_error == pytest.approx(np.mean((T - net(P)) ** 2))


def test_test_wrong_equals_misclassification_rate():
    t = nn.ind2vec(1 + (P > 2) + (P > 4))
    t2 = np.eye(3)[:, (P2 > 3) * 1]
    (run,) = nn.compare(nn.patternnet(3), P, t, seeds=1, test=(P2, t2)).runs
    predictions = run.reproduce()(P2[None]).argmax(axis=0)
    assert 0 < run.test_wrong == np.mean(predictions != (P2 > 3))


def test_compare_accepts_sequences():
    (run,) = nn.compare(
        create_report_network("trainlm"), nn.con2seq(P), nn.con2seq(T), seeds=1
    ).runs
    assert run.train_error == pytest.approx(run.reproduce().tr.perf[-1])
    assert run.test_error is None


def test_quartiles_and_sign_test_match_reference():
    assert compute_quartiles([1, 2, 3, math.inf, math.inf]).tolist() == [3, 2, math.inf]
    assert compute_quartiles([1, math.inf])[0] == math.inf
    for wins, losses in [(20, 10), (3, 3), (0, 9), (15_200, 14_800)]:
        assert SignTestResult(wins, losses).p_value == pytest.approx(
            binomtest(wins, wins + losses).pvalue
        )


def test_curve_matches_quartiles_of_records():
    (row,) = run_compare({"trainFcn": ["trainlm"]}, 5, goal=1e-5).table()
    records = [run.reproduce().tr.perf for run in row.runs]
    epochs, bands = row.curve
    at_epochs = [perf[np.minimum(epochs, len(perf) - 1)] for perf in records]
    assert epochs[-1] == row.epochs.median
    assert bands == pytest.approx(np.quantile(at_epochs, [0.5, 0.25, 0.75], axis=0))


@pytest.mark.parametrize("kinds", [(), ("curves",), ("heatmap",), ("time_to_goal", "test_error")])
@pytest.mark.parametrize("rates", [[0.1, 1e30], [1e29, 1e30]])
@pytest.mark.filterwarnings("error")
def test_plot_handles_diverged_runs(kinds, rates):
    figure = run_compare({"lr": rates, "hidden": [2, [2, 2]]}, goal=0.05).plot(*kinds)
    figure.canvas.draw()
    assert len(figure.axes) == (len(kinds) or 2)


def test_heat_map_shows_medians():
    result = run_compare({"lr": [0.01, 0.1], "hidden": [2, 3, 4]})
    cell_values = result.plot("heatmap").axes[0].collections[0].get_array()
    assert cell_values[1, 2] == result.where(lr=0.1, hidden=4).best().test_error.median
    with pytest.raises(ValueError, match="two varied"):
        result.where(lr=0.1).plot("heatmap")


def test_exports_match_runs(tmp_path):
    result = run_compare({"lr": [0.01, 0.1]})
    result.to_csv("runs.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "runs.csv").read_text())))
    assert [float(row["test_error"]) for row in rows] == [run.test_error for run in result.runs]
    rows = list(csv.DictReader(io.StringIO(result.table().to_csv())))
    assert float(rows[1]["train_error_median"]) == result.table()[1].train_error.median
    assert result.to_markdown().splitlines()[3].startswith("| 0.1 ")


def test_exports_escape_labels():
    @nn.training_function
    def trainlabelled(run, w, tag="plain"):
        run.continues(w, *run.gradient(w))

    tags = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "a;=1", "<script>|$x^$", "_x", -1.5]
    result = run_compare({"trainFcn": [trainlabelled], "tag": tags}, 1)
    for text in (result.to_csv(), result.table().to_csv()):
        cells = [row["tag"] for row in csv.DictReader(io.StringIO(text))]
        assert cells[:4] == ["'" + tag for tag in tags[:4]]
        assert cells[4:] == ["'\t'=1", "a;'=1", *tags[6:8], "-1.5"]
    assert "<script>" not in result._repr_html_() + result.to_markdown()
    assert r"&lt;script&gt;\|" in result.to_markdown()
    result.plot().canvas.draw()


def test_delay_states_apply_to_training_and_scoring():
    net = nn.narnet([1, 2], 2)
    net.divideFcn, net.trainParam.epochs = "", 2
    (x, xi, ai, t), (x2, xi2, _, t2) = (
        nn.preparets(net, [], [], nn.con2seq(y)) for y in (T, TEST[1])
    )
    [run] = nn.compare(net, x, t, seeds=1, test=(x2, t2, xi2), Pi=xi, Ai=ai).runs
    trained = run.reproduce()
    assert run.train_error == nn.mse(t, trained(x, xi)) == pytest.approx(trained.tr.perf[-1])
    assert run.test_error == nn.mse(t2, trained(x2, xi2)) != nn.mse(t2, trained(x2))
    with pytest.raises(ValueError, match="Pi"):
        nn.compare(net, x, t, seeds=1, Pi=x)


def test_compare_rejects_unsupported_requests():
    with pytest.raises(ValueError, match="cannot vary divideFcn"):
        run_compare({"divideFcn": ["dividerand", "divideint"]})
    with pytest.raises(TypeError, match="compare.*needs targets"):
        nn.compare(nn.newc([0, 7], 2), P, None)
