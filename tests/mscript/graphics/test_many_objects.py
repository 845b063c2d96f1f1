"""Tests that batched graphics objects render like separate artists, at a linear cost."""

import cProfile
import pstats

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import uniform_filter

from nnclone.mscript.graphics.render import axes as axes_module
from nnclone.mscript.runner import run_text
from nnclone.plots.support import display, outlines

INTERLEAVED_CALLS = """
    fill(x + [0 .2 .1], y + [0 0 .2], rand(1, 3), 'FaceAlpha', .6, 'LineWidth', 1 + mod(k, 3));
    plot(x, y, 'o', 'MarkerFaceColor', rand(1, 3)); line([x y], [y x], 'LineStyle', '--');
    patch(y + [0 .1 .1], x + [0 0 .1], k); scatter(y, x, 10 * k, k, 'filled');
    rectangle('Position', [x y .1 .1], 'Curvature', mod(k, 2), 'FaceColor', 'y');
"""


def create_loop(body, iteration_count=12):
    return f"rng(1); hold on; for k = 1:{iteration_count}, x = rand; y = rand; {body}\nend\n"


def render_image(script, threshold, path, monkeypatch):
    monkeypatch.setattr(axes_module, "BATCH_THRESHOLD", threshold)
    monkeypatch.setattr(outlines, "MAX_TEXT_ARTISTS", threshold)
    run_text(f"{script}\nprint('{path}', '-r80'); close all")
    return np.asarray(Image.open(path).convert("RGB"), float)


@pytest.mark.parametrize(
    "script",
    [
        create_loop(INTERLEAVED_CALLS) + "legend('a', 'b', 'c')",
        create_loop(INTERLEAVED_CALLS + "if k == 6, imagesc([.3 .6], [.3 .6], magic(3)); end"),
        create_loop(INTERLEAVED_CALLS) + "set(gca, 'YScale', 'log'); xlim([.3 .7])",
        create_loop("bar(k, y); stem(k, -x); errorbar(k, y, .1); stairs(k:k+2, rand(1, 3), '-s');"),
        create_loop("xline(x); yline(y, ':'); quiver(x, y, .1, .1); plot([x NaN y], 1:3, '*');"),
        create_loop("plot(3 * [x y], [y x], 'LineWidth', 3, 'Clipping', 'off');") + "xlim([1 2])",
        create_loop("plot3([x y], [y x], [k 1], '-^'); scatter3(x, y, k);") + "view(3)",
        "polarplot(0, 1);" + create_loop("polarplot(6 * [x y], [-y x], '-d');"),
        "plotregression(0:1, 0:1);" + create_loop("plot(3 * x, y, 'r+');"),
        create_loop("text(x, y, 'Ag 1', 'Rotation', 30 * k, 'Color', 'r', 'FontWeight', 'bold');"),
        create_loop("text(x, y, num2str(k), 'Horiz', 'right', 'Vert', 'top'); text(y, x, 'x^2');"),
    ],
    ids=range(11),
)
def test_batched_image_matches_separate_artists(script, tmp_path, monkeypatch):
    actual, expected = (render_image(script, n, tmp_path / "a.png", monkeypatch) for n in (0, 999))
    # Markers and labels may be snapped to a neighboring pixel.
    assert np.abs(uniform_filter(actual - expected, (9, 9, 1))).max() < 40


def test_interleaved_objects_share_one_collection():
    run_text(create_loop(INTERLEAVED_CALLS, 40))
    (ax,) = display.get_open_figures()[0].axes
    assert (len(ax.lines), len(ax.collections)) == (0, 1)


@pytest.mark.parametrize("extension", ["pdf", "svg", "eps"])
def test_batched_objects_export_to_vector_formats(extension, tmp_path):
    path = tmp_path / f"a.{extension}"
    body = "fill(x + [0 .2 .1], y + [0 0 .2], 'r'); plot(x, y, 'o'); text(x, y, 'a');"
    run_text(create_loop(body, 201) + f"saveas(gcf, '{path}'); close")
    assert path.stat().st_size > 5000


def count_calls(script):
    profile = cProfile.Profile()
    profile.runcall(run_text, script + "clf")
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("statement", ["legend('a');", "bounds = xlim;", "delete(plot(x, y));"])
def test_call_count_grows_linearly(statement):
    scripts = [create_loop(f"plot(x, y); {statement}", n) for n in (1, 100, 400)]
    _, small, large = (count_calls("figure('Visible', 'off');" + x) for x in scripts)
    assert large < 4.5 * small


@pytest.mark.parametrize(
    ("statement", "upper_limit"),
    [
        ("plot([0 5], 0:1)", 5),
        ("set(b, 'XData', [0 7])", 7),
        ("delete(b)", 1),
        ("b.Visible = 'off'", 1),
        ("cla; plot([0 2], 0:1)", 2),
        ("uistack(plot([0 5], 0:1), 'bottom')", 5),
        ("addpoints(c, 9, 0)", 9),
    ],
)
def test_cached_limits_follow_changes(statement, upper_limit):
    script = "hold on; plot(0:1, 0:1); b = plot([0 3], 0:1); c = animatedline; old = xlim;"
    values = run_text(f"{script} {statement}; new = xlim;")
    assert (values["old"].max(), values["new"].max()) == (3, upper_limit)
