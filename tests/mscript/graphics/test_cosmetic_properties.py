"""Tests that a cosmetic property never raises an error, and that invalid data does."""

import pytest

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("contourf(peaks(8), 1, 'FaceAlpha', 0.15);", "FaceAlpha"),
        ("mesh(peaks(8), 'FaceAlpha', 'half');", "FaceAlpha"),
        ("h = plot(1:3); h.SeriesIdx = 2; assert(h.SeriesIdx == 2);", "SeriesIdx"),
        ("plot(1, 'LineWdth', 2);", "Did you mean LineWidth"),
        ("plot(1, 'Color', [0 0 255]);", "from 0 to 1"),
        ("plot(1); legend('a', 'Location', 'up');", "Location cannot be 'up'"),
        ("plot(1:3); set(gca, 'GridLineStyle', 'wavy');", "GridLineStyle"),
    ],
)
def test_cosmetic_property_warns_and_continues(statement, name, capsys):
    assert run_text(f"{statement} is_finished = true;")["is_finished"]
    assert name in capsys.readouterr().err


def test_invalid_limits_are_rejected():
    with pytest.raises(ScriptError, match="XLim"):
        run_text("plot(1:3); set(gca, 'XLim', [2 1]);")


def test_confusion_chart_lists_class_labels():
    labels = run_text("chart = confusionchart([5 7 7], [5 7 5]); x = chart.ClassLabels;")["x"]
    assert labels.tolist() == [[5], [7]]
