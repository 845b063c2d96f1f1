"""Tests of class encodings, sequences and metrics against closed forms and NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

X = np.arange(12.0).reshape(3, 4)


def test_class_labels_are_one_based():
    assert nn.ind2vec([1, 3, 2], 4).tolist() == [[1, 0, 0], [0, 0, 1], [0, 1, 0], [0, 0, 0]]
    assert nn.vec2ind([[0.5, 0.1], [0.5, 0.9]]).tolist() == [1, 2]
    with pytest.raises(ValueError, match="Add 1"):
        nn.ind2vec([0, 1])


def test_vector_functions_match_closed_forms():
    w, p = [[0, 0], [3, 0]], [[3], [4]]
    distances = [f(w, p).ravel().tolist() for f in (nn.dist, nn.negdist, nn.mandist, nn.boxdist)]
    assert distances == [[5, 4], [-5, -4], [7, 4], [4, 4]]
    assert_allclose(nn.normr([[3, 4]]), nn.normc(p).T)
    assert nn.combvec([1, 2], [7, 8]).tolist() == [[1, 2, 1, 2], [7, 7, 8, 8]]
    totals = [f([3, -4, np.nan]) for f in (nn.sumsqr, nn.meansqr, nn.sumabs, nn.meanabs)]
    assert totals == [25, 12.5, 7, 3.5]


def test_sequence_functions_convert_and_select_data():
    steps = nn.con2seq(X)
    assert nn.nnsize(steps) == (3, 1, 4, 1)
    assert_array_equal(nn.seq2con(steps)[0, 0], X)
    assert_array_equal(nn.cell2mat(nn.gsubtract(steps, 1)), X - 1)
    assert_array_equal(nn.cell2mat(nn.gettimesteps(steps, [3, 0])), X[:, [3, 0]])
    assert_array_equal(nn.fromnndata(nn.tonndata(X.T, False, False), True, False, False), X.T)
    padded = nn.catsamples(steps, steps[:, :3], "pad")
    assert_array_equal(padded[0, 3], [[3, np.nan], [7, np.nan], [11, np.nan]])


def test_regression_matches_polyfit():
    t, y = nn.randn(2, 30)
    assert_allclose(nn.regression(t, y), [np.corrcoef(t, y)[0, 1], *np.polyfit(t, y, 1)])


def test_confusion_counts_targets_in_rows():
    error_rate, counts, samples, rates = nn.confusion(
        nn.ind2vec([1, 1, 1, 2]), nn.ind2vec([1, 2, 1, 2])
    )
    assert (error_rate, counts.tolist(), list(samples[0, 0])) == (0.25, [[2, 1], [0, 1]], [0, 2])
    assert rates.tolist() == [[0.5, 0, 1, 0.5], [0, 0.5, 0.5, 1]]


def test_roc_area_equals_concordant_pair_fraction():
    t, y = nn.rand(1, 50)[0] > 0.5, nn.rand(1, 50)[0].round(1)
    tpr, fpr, _ = nn.roc(t, y)
    assert np.trapezoid(tpr, fpr) == pytest.approx(np.mean(np.sign(y[t, None] - y[~t]) + 1) / 2)
