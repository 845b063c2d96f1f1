"""Tests of folds, measures, baselines and varied models against scikit-learn and direct calls."""

import numpy as np
import pytest

import nnclone as nn

GENERATOR = np.random.default_rng(0)
P = GENERATOR.normal(size=(3, 60))
T = np.sin(P[0]) + P[1] + 0.1 * GENERATOR.normal(size=60)
LABELS = np.digitize(T + 0.5 * GENERATOR.normal(size=60), [-1, 0.2])


def create_network(constructor=nn.fitnet, *arguments):
    net = constructor(*arguments or [2])
    net.trainParam.epochs = 8
    return net


def get_records(result):
    return [run.reproduce().tr for run in result.runs]


def test_folds_partition_samples_for_each_seed():
    result = nn.compare(create_network(), P, T, {"hidden": [2, 3]}, 2, folds=4)
    test_sets = {}
    for run, tr in zip(result.runs, get_records(result), strict=True):
        assert sorted([*tr.trainInd, *tr.valInd, *tr.testInd]) == list(range(60))
        assert len(tr.valInd) == 8
        split = (tuple(tr.valInd), tuple(tr.testInd))
        assert test_sets.setdefault((run.seed, run.fold), split) == split
    assert len(result.runs) == 16 and len(set(test_sets.values())) == 8
    for seed in range(2):
        assert sorted(i for fold in range(4) for i in test_sets[seed, fold][1]) == list(range(60))


def test_folds_are_stratified():
    result = nn.compare(create_network(nn.patternnet), P, np.eye(3)[:, LABELS], seeds=2, folds=5)
    for tr in get_records(result):
        assert np.abs(np.bincount(LABELS[tr.testInd]) - np.bincount(LABELS) / 5).max() < 1
        assert len(set(LABELS[tr.valInd])) == 3


@pytest.mark.parametrize("is_configured", [False, True])
def test_test_fold_does_not_affect_training(is_configured):
    def train_first_fold(p, t):
        net = nn.configure(create_network(), p, t) if is_configured else create_network()
        return nn.compare(net, p, t, seeds=1, folds=3).runs[0].reproduce()

    expected = train_first_fold(P, T)
    is_test = np.isin(np.arange(60), expected.tr.testInd)
    actual = train_first_fold(np.where(is_test, 100 * P, P), np.where(is_test, 1e3, T))
    assert np.array_equal(actual(P), expected(P))


def test_series_folds_test_only_later_steps():
    net = create_network(nn.narnet, [1, 2, 3], 2)
    x, xi, ai, t = nn.preparets(net, [], [], nn.con2seq(np.sin(np.arange(63) / 3)))
    vary = {"net": {"short": nn.narnet([1], 2), "long": net}}
    result = nn.compare(net, x, t, vary, 2, folds=3, baseline=True, Pi=xi, Ai=ai)
    for run, tr in zip(result.runs, get_records(result), strict=True):
        assert [*tr.trainInd, *tr.valInd, *tr.testInd] == list(range(15 * (run.fold + 2)))
        assert len(tr.testInd) == 15
    assert result.baseline.test_rmse.high < 1e-9  # a sine is a linear autoregression
    assert result.verdict().pairs[0].pair_count == 3  # the seeds share the folds


def test_regression_measures_match_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics")
    t = np.vstack([T, 50 * P[2] ** 2])
    for run in nn.compare(create_network(), P, t, seeds=1, folds=3).runs:
        net = run.reproduce()
        pair = t[:, net.tr.testInd].T, net(P)[:, net.tr.testInd].T
        assert run.test_rmse == pytest.approx(metrics.mean_squared_error(*pair) ** 0.5)
        assert run.test_mae == pytest.approx(metrics.mean_absolute_error(*pair))
        assert run.test_r2 == pytest.approx(metrics.r2_score(*pair))
        assert run.val_error == pytest.approx(net.tr.best_vperf)


@pytest.mark.parametrize("t", [np.eye(3)[:, LABELS], 1.0 * (LABELS == 1)[None]])
def test_classification_measures_match_scikit_learn(t):
    metrics = pytest.importorskip("sklearn.metrics")
    for run in nn.compare(create_network(nn.patternnet), P, t, seeds=1, folds=3).runs:
        net = run.reproduce()
        targets, y = t[:, net.tr.testInd], net(P)[:, net.tr.testInd]
        pair = [x.argmax(axis=0) if len(t) > 1 else x[0].round() for x in (targets, y)]
        assert run.test_accuracy == pytest.approx(metrics.accuracy_score(*pair))
        assert run.test_f1 == pytest.approx(metrics.f1_score(*pair, average="macro"))
        assert run.test_auc == pytest.approx(metrics.roc_auc_score(targets.T, y.T))


@pytest.mark.parametrize("folds", [None, 3])
@pytest.mark.parametrize("class_count", [0, 2, 3])
def test_baseline_matches_scikit_learn_on_the_same_splits(folds, class_count):
    linear_model = pytest.importorskip("sklearn.linear_model")
    labels = np.minimum(LABELS, class_count - 1)
    t = np.eye(class_count)[:, labels] if class_count else T
    net = create_network(nn.patternnet if class_count else nn.fitnet)
    result = nn.compare(net, P, t, seeds=2, folds=folds, baseline=True)
    for run, tr in zip(result.baseline.runs, get_records(result), strict=True):
        x = (P.T - P[:, tr.trainInd].mean(axis=1)) / P[:, tr.trainInd].std(axis=1)
        if class_count:
            model = linear_model.LogisticRegression(tol=1e-9)
            y = model.fit(x[tr.trainInd], labels[tr.trainInd]).predict_proba(x[tr.testInd])
            expected = -np.mean(t[:, tr.testInd] * np.log(y.T))
        else:
            model = linear_model.LinearRegression().fit(x[tr.trainInd], T[tr.trainInd])
            expected = np.mean((model.predict(x[tr.testInd]) - T[tr.testInd]) ** 2)
        assert run.test_error == pytest.approx(expected, rel=1e-3)
    assert result.table().cells[-1][0].endswith("regression") and len(result.ranking()) == 1


def test_leave_one_out_omits_undefined_measures():
    result = nn.compare(create_network(), P[:, :9], T[:9], {"hidden": [1, 2]}, 1, folds=9)
    assert result.table().measures[-2:] == ["test_rmse", "test_mae"]
    assert "nan" not in repr(result)


def test_best_configuration_ignores_test_targets():
    vary = {"hidden": [1, 2, 6], "trainFcn": ["trainbr"]}
    results = [nn.compare(create_network(), P, T, vary, 3, test=(P, t)) for t in (T, -T)]
    assert results[0].best().settings == results[1].best().settings
    assert results[0].best().val_error.median == min(x.val_error.median for x in results[0].table())


def test_vary_performance_settings_matches_direct_training(capsys):
    vary = {
        "trainFcn": ["trainscg", "trainlm"],
        "performFcn": ["mse", "mae"],
        "performParam.regularization": [0, 0.3],
    }
    base = nn.configure(create_network(), P, T)
    runs = nn.compare(base, P, T, vary, 1).runs
    assert len(runs) == 6 and "'trainlm, mae, regularization=0'" in capsys.readouterr().err
    for run in runs:
        net = base.copy()
        net.trainFcn, net.performFcn, net.performParam.regularization = run.settings.values()
        net.trainParam.epochs = 8
        nn.rng(0)
        net = nn.init(net)
        nn.rng(0)
        net = nn.train(net, P, T)
        assert run.test_error == pytest.approx(np.mean((T - net(P)[0])[net.tr.testInd] ** 2))


@pytest.mark.parametrize("folds", [None, 3])
def test_vary_networks_share_splits(folds):
    models = [nn.fitnet(2), nn.cascadeforwardnet(3, "trainscg"), nn.linearlayer(), nn.newgrnn]
    result = nn.compare(create_network(), P, T, {"net": models}, 1, folds=folds)
    *networks, grnn = (row.runs[0] for row in result.table())
    records = [run.reproduce().tr for run in networks]
    assert [tr.trainFcn for tr in records] == ["trainlm", "trainscg", "trainb"]
    assert {(tr.testInd.tobytes(), tr.trainParam.epochs) for tr in records} == {
        (records[0].testInd.tobytes(), 8)
    }
    train, test = records[0].trainInd, records[0].testInd
    errors = nn.newgrnn(P[:, train], T[None, train])(P[:, test]) - T[test]
    assert grnn.test_error == pytest.approx(np.mean(errors**2))
    result.plot().canvas.draw()


def test_fit_function_must_return_trained_network():
    (run,) = nn.compare(create_network(), P, T, {"net": [lambda p, t: nn.newff(p, t, 2)]}, 1).runs
    assert run.outcome == "failed" and "Pass an untrained network itself" in run.stop


def test_refit_uses_every_sample():
    result = nn.compare(create_network(), P, T, {"hidden": [1, 4]}, 1, folds=3)
    net = result.refit()
    assert net.layers[1].size == result.best().settings["hidden"]
    assert sorted([*net.tr.trainInd, *net.tr.valInd]) == list(range(60))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds"),
        ({"folds": 61}, "60 samples allow at most 60"),
        ({"folds": 3, "test": (P, T)}, "Pass one of them"),
        ({"vary": {"net": ["fitnet"]}}, "expected networks"),
        ({"vary": {"net": [nn.newgrnn(P, T)]}}, "only the training samples"),
        ({"vary": {"performFcn": ["mae"]}}, "need squared errors"),
        ({"vary": {"regularization": [2]}}, "regularization is 2"),
    ],
)
def test_compare_rejects_invalid_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        nn.compare(create_network(), P, T, **options)
