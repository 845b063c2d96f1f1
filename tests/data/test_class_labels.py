"""Tests of `confusion` and `roc` on one row of class labels."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nnclone as nn


@pytest.mark.parametrize("labels", [[1, 2, 3], [0, 1, 2], [-1, 1], [1, 2], [0, 1], [2, 4, 9]])
@pytest.mark.parametrize("noise", [0, 0.4])
def test_confusion_counts_labels(labels, noise):
    random = np.random.default_rng(0)
    expected, predicted = random.integers(len(labels), size=(2, 60))
    outputs = np.take(labels, predicted) + noise * random.uniform(-1, 1, 60)
    error_rate, counts, _, _ = nn.confusion(np.take(labels, expected), outputs)
    assert error_rate == np.mean(expected != predicted)
    one_hot = np.eye(len(labels))
    assert_array_equal(counts, one_hot[expected].T @ one_hot[predicted])


@pytest.mark.parametrize(
    ("targets", "outputs", "expected"),
    [
        ([1, 1, 1, 1], [1, 2, 3, 1], 0.5),
        ([2, 2, 2, 2], [2.1, 1.9, 3.2, 0.7], 0.5),
        ([0, 1, 1, 0], [-0.3, 1.7, 0.6, 0.6], 0.25),
        ([1, 2, np.nan], [1, 1, 1], 0.5),
    ],
)
def test_confusion_error_rate(targets, outputs, expected):
    assert nn.confusion(targets, outputs, nargout=1) == expected


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ([1.5, 2.25, 7], "use regression"),
        ([[1], [2], [3]], "Samples are columns"),
        ([[1], [0], [1]], "Samples are columns"),
        ([[1, 0], [0, 1], [1, 0]], "Samples are columns"),
    ],
)
def test_confusion_rejects_targets_that_are_not_classes(targets, message):
    with pytest.raises(ValueError, match=message):
        nn.confusion(targets, targets)


def test_plotconfusion_shows_the_labels():
    axes = nn.plotconfusion([2, 5, 7], [2, 7, 7]).axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["2", "5", "7"]


def test_roc_takes_the_greater_of_two_labels_as_positive():
    scores = [0.1, 0.8, 0.4, 0.3]
    assert_array_equal(nn.roc([1, 2, 1, 2], scores), nn.roc([0, 1, 0, 1], scores))
    with pytest.raises(ValueError, match="ind2vec"):
        nn.roc([1, 2, 3, 2], scores)
