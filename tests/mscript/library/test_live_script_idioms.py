"""Tests of calls that occur in public live scripts, against closed forms."""

import os
from pathlib import Path

import numpy as np
import pytest

from nnclone.mscript.execution.sections import collect_script_values


def test_path_lists_and_resets_directories():
    Path("a").mkdir()
    values = collect_script_values(
        "old = path; addpath('a'); added = path; path(old); reset = path;"
        "addpath('a'); restoredefaultpath; restored = path;"
    )
    assert values["added"] == f"{Path.cwd()}{os.pathsep}{Path.cwd() / 'a'}"
    assert values["old"] == values["reset"] == values["restored"] == str(Path.cwd())


def test_dir_fills_columns_downwards(capsys):
    names = [letter * 30 for letter in "abc"]
    for name in names:
        Path(name).touch()
    collect_script_values("dir")
    rows = [[".", names[1]], ["..", names[2]], [names[0]]]
    expected = "\n".join("".join(f"{name:32}" for name in row) for row in rows)
    assert capsys.readouterr().out == f"\n{expected}\n\n"


def test_handle_arrays_compare_elementwise():
    values = collect_script_values(
        "a = subplot(1, 2, 1); b = subplot(1, 2, 2); both = [a b]; same = both == b;"
        "different = both ~= [b b];"
    )
    assert values["same"].tolist() == [[False, True]]
    assert values["different"].tolist() == [[True, False]]


def test_chebyshev_response_has_the_closed_form():
    values = collect_script_values("[b, a] = cheby1(2, 10, 0.2); [h, w] = freqz(b, a, 16);")
    np.testing.assert_allclose(values["w"], np.arange(16)[:, None] * np.pi / 16)
    x = np.tan(values["w"] / 2) / np.tan(0.1 * np.pi)
    np.testing.assert_allclose(abs(values["h"]) ** 2, 1 / (1 + 9 * (2 * x**2 - 1) ** 2))


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("hanning(3)", [0.5, 1, 0.5]),
        ("hanning(4, 'periodic')", [0, 0.5, 1, 0.5]),
        ("hamming(4, 'periodic')", [0.08, 0.54, 1, 0.54]),
        ("hann(3, 'symmetric')", [0, 1, 0]),
    ],
)
def test_window_applies_sampling_option(call, expected):
    np.testing.assert_allclose(collect_script_values(f"w = {call};")["w"].ravel(), expected)


def test_db_converts_amplitude_and_power():
    values = collect_script_values("a = db(-10i); p = db(100, 'power');")
    assert values == pytest.approx({"a": 20, "p": 20})


def test_face_alpha_accepts_numeric_text():
    source = "h = mesh(magic(3), 'FaceAlpha', '0.5'); a = h.FaceAlpha;"
    assert collect_script_values(source)["a"] == 0.5


def test_mse_expands_a_row_and_a_column_with_a_warning(capsys):
    assert collect_script_values("e = mse([1 2 3], [1; 2]);")["e"] == pytest.approx(7 / 6)
    assert "a row and a column" in capsys.readouterr().err


def test_narx_network_accepts_empty_delays():
    values = collect_script_values(
        "net = narxnet([], [], 2); net.divideFcn = ''; t = con2seq([1 2 6]);"
        "[x, xi, ai, t] = preparets(net, con2seq([3 1 2]), {}, t);"
        "net = train(net, x, t, xi, ai); y = cell2mat(net(x, xi, ai));"
    )
    np.testing.assert_allclose(values["y"], 3, rtol=1e-5)  # with no inputs, the mean is optimal
