"""Tests that data frames are matched to a network's inputs and outputs by row name."""

import pickle

import numpy as np
import pytest
from networks import disable_progress
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

pd = pytest.importorskip("pandas")

X = pd.DataFrame(np.random.default_rng(0).random((30, 3)), columns=["age", "dose", "mass"]).T
T = pd.DataFrame({"low": 1.0 * (X.loc["age"] < 0.4), "high": 1.0 * (X.loc["age"] >= 0.4)}).T
REORDERED_X, REORDERED_T = X.loc[["mass", "age", "dose"]], T.iloc[::-1]

CONSTRUCTORS = {
    "train": lambda: nn.train(disable_progress(nn.fitnet(3), epochs=2), X, T),
    "configure": lambda: nn.configure(nn.fitnet(3), X, T),
    "adapt": lambda: nn.adapt(nn.linearlayer(), X, T),
    "newff": lambda: nn.newff(X, T, 3),
    "classic newff": lambda: nn.train(
        disable_progress(nn.newff(nn.minmax(X), [3, 2]), epochs=2), X, T
    ),
    "newlind": lambda: nn.newlind(X, T),
    "newp": lambda: nn.newp(X, T),
    "newrb": lambda: nn.newrb(X, T, 0, 1, 5, np.nan),
    "newrbe": lambda: nn.newrbe(X, T),
    "newgrnn": lambda: nn.newgrnn(X, T),
    "newpnn": lambda: nn.newpnn(X, T),
    "newsom": lambda: nn.newsom(X, [2, 2]),
    "newc": lambda: nn.newc(X, 2),
    "newlvq": lambda: nn.newlvq(X, 4, [0.5, 0.5]),
}


@pytest.fixture
def net():
    return disable_progress(nn.configure(nn.fitnet(3), X, T), epochs=2)


@pytest.mark.parametrize("constructor", CONSTRUCTORS)
def test_sim_matches_rows_by_name(constructor):
    net = CONSTRUCTORS[constructor]()
    assert net.input.rowNames == ["age", "dose", "mass"]
    assert_array_equal(net(REORDERED_X), net(X.to_numpy()))
    assert_array_equal(net(REORDERED_X[4]), net(X[4].to_numpy()))


@pytest.mark.parametrize("function", [nn.train, nn.adapt])
def test_training_matches_inputs_and_targets_by_name(net, function):
    net.divideFcn = ""
    expected = function(net, X.to_numpy(), T.to_numpy())
    assert_array_equal(nn.getwb(function(net, REORDERED_X, REORDERED_T)), nn.getwb(expected))


def test_validation_set_and_error_weights_match_by_name(net):
    tr = nn.train(net, X, T, VV={"P": REORDERED_X, "T": REORDERED_T}).tr
    assert_allclose(tr.vperf, tr.perf)
    net.divideFcn = ""
    weights = pd.DataFrame([0.0, 1.0], index=["high", "low"])
    expected = np.mean((T.to_numpy() - net(X))[0] ** 2) / 2
    assert nn.train(net, X, T, EW=weights).tr.perf[0] == pytest.approx(expected)


def test_scores_match_targets_by_name(net):
    y = net(X)
    assert nn.perform(net, REORDERED_T, y) == pytest.approx(np.mean((T.to_numpy() - y) ** 2))
    assert_array_equal(nn.sim(net, X, T=REORDERED_T, nargout=4)[3], T.to_numpy() - y)
    assert nn.mse(T, REORDERED_T) == nn.confusion(T, REORDERED_T, nargout=1) == 0


def test_names_survive_copy_pickle_and_save(net):
    nn.save("net.mat", net=net)
    for restored in (net.copy(), pickle.loads(pickle.dumps(net)), nn.load("net.mat")["net"]):
        assert restored.output.rowNames == ["low", "high"]
        assert_array_equal(restored(REORDERED_X), net(X))


def test_processing_settings_match_by_name_after_save():
    expected, settings = nn.mapminmax(X)
    nn.save("settings.mat", settings=settings)
    for restored in (settings, nn.load("settings.mat")["settings"]):
        assert_array_equal(nn.mapminmax("apply", REORDERED_X, restored), expected)


def test_letter_case_and_padding_are_ignored(net):
    assert_array_equal(net(REORDERED_X.rename(lambda name: f" {name.upper()}")), net(X))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (X.rename({"dose": "volume"}), "volume.*missing: dose"),
        (X.rename({"dose": "age"}), "missing: dose"),
        (pd.concat([X, T]), "low, high; expected age, dose, mass"),
    ],
)
def test_mismatched_names_are_rejected(net, frame, message):
    with pytest.raises(ValueError, match=message):
        net(frame)


def test_default_labels_and_single_rows_match_by_index(net):
    assert_array_equal(net(pd.DataFrame(X.to_numpy())), net(X))
    single = nn.configure(nn.fitnet(2), X.iloc[:1], T.iloc[0])
    assert_array_equal(single(X.iloc[1:2]), single(X.iloc[1:2].to_numpy()))


def test_configure_replaces_the_names(net):
    assert nn.configure(net, REORDERED_X, T).input.rowNames == ["mass", "age", "dose"]
    assert nn.configure(net, X.to_numpy(), T).input.rowNames == []


def test_nullable_missing_value_is_nan(net):
    frame = X.T.astype("Float64")
    frame.iloc[2, 1] = pd.NA
    assert np.flatnonzero(np.isnan(net(frame.T)[0])).tolist() == [2]
