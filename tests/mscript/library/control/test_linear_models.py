"""Tests of linear system models against closed forms."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text

DECAY = np.exp(-0.1)
TIMES = np.arange(5) / 2


@pytest.mark.parametrize(
    ("model", "numerator", "denominator"),
    [
        ("c2d(tf(1, [1 1]), 0.1, 'z')", [0, 1 - DECAY], [1, -DECAY]),
        ("c2d(tf(1, [1 0 0]), 0.1)", [0, 0.005, 0.005], [1, -2, 1]),
        ("c2d(tf(1, [1 0]), 0.1, 'tustin')", [0.05, 0.05], [1, -1]),
        ("(s + 2) / (s^2 - 3 * s)", [0, 1, 2], [1, -3, 0]),
        ("1 - s^-1", [1, -1], [1, 0]),
        ("feedback(series(tf(2), 1 / s), 3)", [0, 2], [1, 6]),
        ("feedback(1 / s, 3, +1)", [0, 1], [1, -3]),
        ("zpk([], [-1+1i, -1-1i], 4)", [0, 0, 4], [1, 2, 2]),
        ("ss(tf([2 1 3], [2 6 4]))", [1, 0.5, 1.5], [1, 3, 2]),
        ("ss([0 1; -2 -3], [0; 1], [1 0], 0)", [0, 0, 1], [1, 3, 2]),
    ],
)
def test_model_has_expected_polynomials(model, numerator, denominator):
    result = run_text(f"s = tf('s'); [n, d] = tfdata({model}, 'v');")
    np.testing.assert_allclose(
        [result["n"][0], result["d"][0]], [numerator, denominator], atol=1e-12
    )


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("step(G, t)", 1 - np.exp(-TIMES)),
        ("step(c2d(G, 0.5), 2)", 1 - np.exp(-TIMES)),
        ("impulse(G, t)", np.exp(-TIMES)),
        ("lsim(G, t, t)", TIMES - 1 + np.exp(-TIMES)),
        ("lsim(ss(-1, 1, 1, 0), 0 * t, t, 2)", 2 * np.exp(-TIMES)),
        ("dlsim(1, [1 -0.5], [1 0 0 0 0])", [0, 1, 0.5, 0.25, 0.125]),
        ("[dcgain(3 * G); pole(G); G.den{1}']", [3, -1, 1, 1]),
    ],
)
def test_response_matches_closed_form(call, expected):
    result = run_text(f"G = tf(1, [1 1]); t = 0:0.5:2; y = {call};")
    np.testing.assert_allclose(result["y"][:, 0], expected, atol=1e-10)


def test_model_conversions_match_closed_form():
    result = run_text(
        "[A, B, C, D] = tf2ss([1 3], [1 3 2]); [n, d] = ss2tf(A, B, C, D); [p, q] = c2dm(1, "
        "[1 1], 0.1, 'zoh');"
    )
    assert result["A"].tolist() == [[-3, -2], [1, 0]] and result["C"].tolist() == [[1, 3]]
    np.testing.assert_allclose([result["n"][0], result["d"][0]], [[0, 1, 3], [1, 3, 2]])
    np.testing.assert_allclose(result["q"], [[1, -DECAY]])


def test_model_displays_and_plots(capsys):
    run_text("G = tf([-1 2], [1 0.5 1]), step(G)")
    assert "     -s + 2\n  ---------------\n  s^2 + 0.5 s + 1\n" in capsys.readouterr().out
    assert plt.gca().lines[0].get_ydata()[-1] == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("tf(1, [1 1]) * tf('z', 1)", "sample times"),
        ("step(tf('s'))", "proper"),
        ("c2d(1, 1)", "tf or ss"),
    ],
)
def test_invalid_model_is_rejected(source, message):
    with pytest.raises(ScriptError, match=message):
        run_text(source)
