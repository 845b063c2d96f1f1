"""Tests that plots of training records, fits and classes show the values of their arguments."""

import numpy as np
import pytest

import nnclone as nn

EPOCHS = np.arange(5.0)
RECORD = nn.Struct(
    epoch=EPOCHS,
    perf=10.0**-EPOCHS,
    vperf=[1, 0.5, 0.2, 0.3, 0.4],
    tperf=[1, 0.6, 0.3, 0.3, 0.5],
    goal=1e-5,
    performFcn="mse",
)


def get_texts_by_position(ax):
    return {tuple(np.round(text.get_position(), 2)): text.get_text() for text in ax.texts}


def test_plotperf_has_the_classic_labels():
    (ax,) = nn.plotperf(RECORD).axes
    assert ax.get_title() == "Performance is 0.0001, Goal is 1e-05"
    assert (ax.get_xlabel(), ax.get_yscale()) == ("4 Epochs", "log")
    assert ax.get_ylabel() == "Training-Blue  Goal-Black  Validation-Green  Test-Red"
    assert nn.plotperf(RECORD, epoch=2).axes[0].get_title().startswith("Performance is 0.01,")


def test_plotperform_reports_best_validation_epoch():
    (ax,) = nn.plotperform(RECORD).axes
    assert ax.get_title() == "Best Validation Performance is 0.2 at epoch 2"
    assert ax.get_ylabel() == "Mean Squared Error (mse)"


@pytest.mark.parametrize("perf", [[0.0], [1, 0], [np.nan, np.nan], [1, np.inf], [1, -1]])
@pytest.mark.parametrize("plot", ["plotperf", "plotperform", "plottrainstate"])
def test_degenerate_records_draw_without_warnings(plot, perf, recwarn):
    figure = getattr(nn, plot)({"perf": perf})
    figure.draw_without_rendering()
    assert np.array_equal(figure.axes[0].lines[0].get_ydata(), perf, equal_nan=True)
    assert not recwarn.list


def test_record_plots_accept_trained_network():
    p = np.linspace(0, 1, 20)
    net = nn.newff([0, 1], [3, 1], ["tansig", "purelin"], "trainlm")
    with pytest.raises(TypeError, match="untrained network"):
        nn.plotperform(net)
    net.trainParam.epochs, net.trainParam.show = 4, np.nan
    net = nn.train(net, p, p**2)
    assert np.array_equal(nn.plotperform(net).axes[0].lines[0].get_ydata(), net.tr.perf)
    titles = [ax.get_title().split(" =")[0] for ax in nn.plottrainstate(net).axes]
    assert titles[:2] == ["Gradient", "Mu"]
    curve = nn.plotfit(net, p, p**2).axes[0].lines[-1]
    assert np.allclose(curve.get_ydata(), net(curve.get_xdata()))


def test_regression_plots_agree_with_polyfit():
    t = np.linspace(0, 1, 30)
    y = 2 * t - 1 + 0.1 * np.sin(40 * t)
    assert np.allclose(nn.postreg(y, t), [*np.polyfit(t, y, 1), np.corrcoef(t, y)[0, 1]])
    first, second = nn.plotregression(t, y, "Train", t, -t, "Test").axes
    assert first.get_title() == f"Train: R={np.corrcoef(t, y)[0, 1]:.5g}"
    assert second.get_title() == "Test: R=-1"


def test_error_histogram_stacks_its_sets():
    (ax,) = nn.ploterrhist([0, 0, 1, np.nan], "a", [1, 1], "b", "bins", 2).axes
    assert [(bar.get_y(), bar.get_height()) for bar in ax.patches] == [
        (0, 2),
        (0, 1),
        (2, 0),
        (1, 2),
    ]


def test_confusion_rows_are_outputs():
    t, y = nn.ind2vec([1, 1, 1, 2]), nn.ind2vec([1, 2, 2, 2])
    cells = get_texts_by_position(nn.plotconfusion(t, y).axes[0])
    assert cells[1, 1.86] == "2" and cells[2, 0.86] == "0"
    assert (cells[3, 1.86], cells[1, 2.86], cells[3, 2.86]) == ("33.3%", "33.3%", "50.0%")


def test_plotroc_of_perfect_classifier_includes_ideal_point():
    curve = nn.plotroc([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9]).axes[0].lines[0]
    assert [0, 1] in curve.get_xydata().tolist()


def test_correlations_are_means_of_lagged_products():
    x = np.random.default_rng(0).normal(size=200)
    e = np.append([0, 0, 0], x[:-3])
    bars = {
        round(b.get_center()[0]): b.get_height() for b in nn.plotinerrcorr(x, e).axes[0].patches
    }
    assert max(bars, key=bars.get) == 3
    assert bars[3] == pytest.approx((x - x.mean())[:-3] @ e[3:] / 200)
    bars = [bar.get_height() for bar in nn.ploterrcorr(nn.con2seq(e)).axes[0].patches]
    assert bars[20] == pytest.approx(np.mean(e**2)) and np.allclose(bars, bars[::-1])


def test_plotresponse_selects_output_index():
    t, y = np.array([[1.0, 2, 3], [4, 5, 6]]), np.ones((2, 3))
    _, error_axes = nn.plotresponse(nn.con2seq(t), nn.con2seq(y), "outputIndex", 2).axes
    assert error_axes.lines[1].get_xydata().tolist() == [[1, 3], [2, 4], [3, 5]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.plotregression([1, 2]), "set 1 is incomplete"),
        (lambda: nn.plotregression(np.ones((2, 5)), np.ones((5, 2))), "transpose"),
        (lambda: nn.plotconfusion(np.ones((500, 3)), np.ones((500, 3))), "T.T"),
        (lambda: nn.plotfit(np.sin, np.ones((2, 5)), np.ones(5)), "one input"),
        (lambda: nn.plotperf([1, 2]), "training record"),
        (lambda: nn.ploterrcorr([1, 2], outputIndex=2), "has 1 rows"),
        (lambda: nn.plotinerrcorr([1, 2, 3], [1, 2]), "3 and 2 time steps"),
    ],
)
def test_plots_reject_invalid_input_without_opening_figure(call, message):
    from matplotlib import pyplot

    with pytest.raises((ValueError, TypeError), match=message):
        call()
    assert not pyplot.get_fignums()
