"""Tests that every figure of a script is rendered with the properties that the script sets."""

import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import nnclone as nn
from nnclone.mscript.graphics.render.tex import convert_label
from nnclone.mscript.runner import run_text
from nnclone.plots.support import display


def render_script(script):
    run_text(script)
    return display.get_open_figures()


def get_first_y_values(script):
    return [figure.axes[0].lines[0].get_ydata()[0] for figure in render_script(script)]


def get_pixel_color(script, x_fraction=0.5, y_fraction=0.5):
    (figure,) = render_script(script)
    figure.canvas.draw()
    x, y = figure.axes[0].transAxes.transform((x_fraction, 1 - y_fraction))
    return np.asarray(figure.canvas.buffer_rgba())[-int(y), int(x), :3].tolist()


def test_render_applies_line_style_labels_and_legend():
    (figure,) = render_script(
        "semilogy(1:3, [1 10 100], 'r--o', 1:3, 1:3); xlabel('t'); title('\\alpha'); "
        "legend('_a', 'b'); set(gca, 'XTick', 1:3, 'XTickLabel', {'u', 'v'}, 'XDir', 'reverse')"
    )
    (ax,) = figure.axes
    line = ax.lines[0]
    assert (line.get_color(), line.get_linestyle(), line.get_marker()) == ((1, 0, 0), "--", "o")
    assert (ax.get_title(), ax.get_xlabel(), ax.get_yscale()) == ("α", "t", "log")
    assert [label.get_text() for label in ax.get_xticklabels()] == ["u", "v", "u"]
    assert ax.get_xlim() == (3, 1) and len(ax.get_legend().get_texts()) == 2


@pytest.mark.parametrize(
    ("script", "position", "color"),
    [
        ("bar(1, 'r')", (0.5, 0.5), [255, 0, 0]),
        ("b = bar([1 1], 'FaceColor', 'flat'); b.CData(2, :) = [0 1 0];", (0.7, 0.5), [0, 255, 0]),
        ("imagesc([0; 1]); colormap gray", (0.5, 0.2), [0, 0, 0]),
        ("imagesc([0; 1]); colormap gray; axis xy", (0.5, 0.2), [255, 255, 255]),
        ("image(2); colormap([1 0 0; 0 0 1; 0 1 0])", (0.5, 0.5), [0, 0, 255]),
        ("image(uint8(2)); colormap([1 0 0; 0 0 1; 0 1 0])", (0.5, 0.5), [0, 255, 0]),
        ("imshow(uint8(cat(3, 10, 20, 30)))", (0.5, 0.5), [10, 20, 30]),
        (
            "fill([0 1 1 0], [0 0 1 1], 'b'); hold on; area([0 1], [1 1], 'FaceColor', 'g')",
            (0.5, 0.5),
            [0, 255, 0],
        ),
        ("pcolor([0 1 1; 0 1 1]); colormap([1 0 0; 0 0 1])", (0.8, 0.5), [0, 0, 255]),
        ("surf(ones(2), 'FaceColor', 'm'); view(0, 80)", (0.5, 0.5), [255, 0, 255]),
        ("scatter(0, 0, 900, [0 1 1], 'filled')", (0.5, 0.5), [0, 255, 255]),
    ],
)
def test_rendered_pixel_has_expected_color(script, position, color):
    assert get_pixel_color(script, *position) == color


def test_every_plot_type_adds_artists_to_its_axes(recwarn):
    calls = """stairs(1:3); stem(1:3); stem3(eye(2)); errorbar(1:2, 1:2); quiver(eye(2), eye(2));
        barh(eye(2)); hist(1:9); histogram(1:9, 'DisplayStyle', 'stairs'); pie(1:2); area(eye(2));
        polar(1:3, 1:3); mesh(eye(3)); surfc(magic(3)); contourf(magic(3)); contour3(magic(3));
        bar3(eye(2)); scatter3(1:2, 1:2, 1:2); fill3(1:3, 1:3, 1:3, 'r'); boxplot(magic(3));
        trisurf([1 2 3], 1:3, [0 1 0], 1:3); rectangle('Curvature', 1); xline(1, ':', 'x');
        gscatter(1:2, 1:2, {'a', 'b'}); heatmap(eye(2)); ezplot('x^2 + y^2 = 4'); spy(eye(2));
        voronoi([0 1 0], [0 0 1]); compass(1, 1); rose(1:3); pareto(1:3); histfit(1:9); sphere(4)"""
    calls = calls.split(";")
    (figure,) = render_script("".join(f"subplot(6, 6, {k}); {c};" for k, c in enumerate(calls, 1)))
    figure.set_layout_engine("none")
    figure.draw_without_rendering()
    assert len(figure.axes) == len(calls) + 2  # a colorbar, and pareto's right axes
    assert all(ax.lines or ax.collections or ax.images for ax in figure.axes)
    assert not recwarn.list


def test_toolbox_plot_accepts_title_and_held_line():
    (figure,) = render_script(
        "plotperf(struct('perf', [1 0.1])); title('mine'); hold on; plot(0, 0.5)"
    )
    (ax,) = figure.axes
    assert (ax.get_title(), ax.get_yscale(), len(ax.lines)) == ("mine", "log", 2)


def test_toolbox_plot_ignores_later_changes_to_arguments():
    (figure,) = render_script(
        "t = rand(1, 3); t(1) = 4; y = t; plotregression(t, y); t(1) = 9; y(1) = 9;"
    )
    assert figure.axes[0].lines[0].get_xydata()[0].tolist() == [4, 4]


def test_classic_training_and_view_use_separate_figures():
    figures = render_script(
        "net = newff([0 1], [2 1]); net.trainParam.epochs = 2; figure(2); plot(7); "
        "net = train(net, [0 1], [0 0.5]); view(net); title('still mine')"
    )
    titles = {figure.script_number: figure.axes[0].get_title()[:14] for figure in figures}
    assert titles == {"1": "Performance is", "2": "still mine", "3": ""}


@pytest.mark.parametrize(
    "script",
    [
        "plot(1); plot(2); plot(3)",
        "plot(1); close all; plot(2); clf; plot(3); close",
        "figure; for k = 1:3, cla; hold on; plot(k); end; figure",
        "for k = 1:3, subplot(211); plot(k); subplot(212); plot(-k); end",
        "for k = 1:3, subplot(k, 1, 1); plot(k); end",
    ],
)
def test_history_retains_overwritten_figures(script):
    assert get_first_y_values(script) == [1, 2, 3]


def test_history_has_higher_limit_for_closed_figures():
    assert get_first_y_values("for k = 1:12, figure; plot(k); close; end") == list(range(1, 13))


@pytest.mark.parametrize("final_statement", ["", "close"])
def test_animation_retains_first_and_last_frames(final_statement, capsys):
    script = (
        "for k = 1:500, plot(k); title(sprintf('step %g', -k / 7)); drawnow; end; "
        + final_statement
    )
    assert get_first_y_values(script) == [1, 500]
    assert "498 more figures" in capsys.readouterr().err


def test_drawnow_reuses_window(monkeypatch):
    displayed = []
    monkeypatch.setattr(display, "has_windows", lambda: True)
    monkeypatch.setattr("nnclone.mscript.graphics.figure_manager.MIN_FRAME_SECONDS", 1e9)
    monkeypatch.setattr(
        "matplotlib.pyplot.pause", lambda _: displayed.extend(display.get_pyplot_figures())
    )
    assert get_first_y_values("for k = 1:50, plot(k); drawnow; end") == [50]
    assert displayed == display.get_pyplot_figures()


def test_show_names_files_by_figure_number():
    run_text("figure(7); plot(1); plot(2); figure(3); plot(1); figure('Visible', 'off'); plot(1)")
    assert sorted(map(str, nn.show("x"))) == ["x-figure3.png", "x-figure7-2.png", "x-figure7.png"]


def test_saveas_and_print_write_requested_formats(capsys):
    figures = render_script(
        "plot(1); saveas(gcf, 'a.jpg'); saveas(1, 'b', 'bmp'); print('-dpng', '-r50', 'c'); "
        "print(gcf, 'd', '-dpdf'); savefig('e'); close"
    )
    assert [Image.open(name).format for name in ("a.jpg", "b.bmp")] == ["JPEG", "BMP"]
    assert Image.open("c.png").size == (320, 240) and Path("d.pdf").read_bytes()[:4] == b"%PDF"
    assert Path("e.fig.png").exists() and "e.fig.png" in "".join(capsys.readouterr())
    assert not figures  # the script has saved it


def test_plot_builtins_do_not_import_matplotlib():
    code = (
        "import sys; from nnclone.mscript.semantics.registry import get_builtin as f; "
        "f('plot')(1.0); f('legend')('a'); sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (r"\Deltat \leq 30^\circ", "Δt ≤ 30°"),
        ("x_12", r"x$\mathdefault{_{1}}$2"),
        ("w_{ij}^2", r"w$\mathdefault{_{ij}^{2}}$"),
        (r"a\_b {c} \{d\}", "a_b c {d}"),
        ("$5 and $6", r"\$5 and \$6"),
        (r"C:\data\x_1", r"C:\data\x_1"),
        ("open_{", "open_{"),
        ("last_", "last_"),
    ],
)
def test_tex_converts_to_mathtext(text, label):
    assert convert_label(text)[0] == label


def test_tex_font_commands_set_style():
    style = {"fontweight": "bold", "fontsize": 16, "color": (1, 0, 0)}
    assert convert_label(r"\bf\fontsize{16}\color{red}Hi") == ("Hi", style)


@pytest.mark.parametrize("interpreter", ["tex", "latex", "none"])
def test_random_labels_render_without_error(interpreter):
    tokens = [*"\\{}_^$%#&~' \nx1-", r"\alpha", r"\frac", r"\bf", r"\color{", "Ж", r"\fontsize{a}"]
    generator, figure = random.Random(0), Figure()
    for _ in range(150):
        text = "".join(generator.choices(tokens, k=generator.randint(1, 7)))
        label, style = convert_label(text, interpreter)
        assert np.isfinite(figure.text(0, 0, label, **style).get_window_extent().width), text


def test_tick_labels_format_dates_categories_and_numbers():
    (figure,) = render_script(
        "subplot(211); plot(datetime(2020, 2, 28) + days(0:2), [1 1.5 2]); yticks(1:0.5:2); "
        "xticks(datetime(2020, 2, 29)); xtickformat('d MMM'); "
        "subplot(212); plot(categorical({'b', 'a'}), 1:2); fontsize(gcf, 7, 'points')"
    )
    figure.canvas.draw()
    upper_axes, lower_axes = figure.axes
    rulers = upper_axes.xaxis, upper_axes.yaxis, lower_axes.xaxis
    texts = [[label.get_text() for label in ruler.get_ticklabels()] for ruler in rulers]
    assert texts == [["29 Feb"], ["1", "1.5", "2"], ["a", "b"]]
    assert lower_axes.lines[0].get_xdata().tolist() == [2, 1]
    assert lower_axes.get_xticklabels()[0].get_fontsize() < 7.1


def test_stackedplot_creates_subplot_per_numeric_variable():
    (figure,) = render_script("u = [1; 2]; v = [5; 3]; stackedplot(table(u, {'a'; 'b'}, v))")
    panels = [(ax.get_ylabel(), ax.lines[0].get_ydata().tolist()) for ax in figure.axes]
    assert panels == [("u", [1, 2]), ("v", [5, 3])]


def test_label_omits_narrow_accent_on_wide_character():
    assert convert_label("值\u05b5 e\u0301 か\u3099")[0] == "值 e\u0301 か\u3099"


def test_show_orders_files_by_figure_number(tmp_path):
    run_text("figure(2); plot(1:2); close; figure(1); plot(1:3)")
    assert [path.name for path in display.show("a", tmp_path)] == ["a-figure1.png", "a-figure2.png"]


def test_toolbox_plot_is_drawn_once(monkeypatch):
    subplot_calls, add_subplot = [], Figure.add_subplot

    def record_subplot(figure, *arguments, **keywords):
        subplot_calls.append(figure)
        return add_subplot(figure, *arguments, **keywords)

    monkeypatch.setattr(Figure, "add_subplot", record_subplot)
    (figure,) = render_script("figure(4); plotregression(1:3, [1 2 4]); title('fit')")
    assert subplot_calls == [figure]
    assert figure.canvas.manager.get_window_title() == "Figure 4"


def test_toolbox_plot_renders_again_without_earlier_additions():
    (figure,) = render_script(
        "plotperf(struct('perf', [1 0.1])); hold on; h = plot(0, 0.5); saveas(gcf, 'a.png'); "
        "delete(h); plot(1, 0.25)"
    )
    assert [line.get_ydata()[-1] for line in figure.axes[0].lines] == [0.1, 0.25]


def test_tick_format_uses_sprintf_conversions():
    (figure,) = render_script("plot(1:2); xticks(1:2); xtickformat('%.1f%%')")
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == ["1.0%", "2.0%"]


@pytest.mark.parametrize(
    ("direction", "left_color", "right_color"),
    [("normal", [0, 0, 255], [255, 0, 0]), ("reverse", [255, 0, 0], [0, 0, 255])],
)
def test_2d_view_shows_the_nearest_surface(direction, left_color, right_color):
    (figure,) = render_script(
        "[X, Y] = meshgrid(-2:2); surf(X, Y, X, 'FaceColor', 'r'); hold on; "
        f"surf(X, Y, -X, 'FaceColor', 'b'); view(2); set(gca, 'ZDir', '{direction}')"
    )
    figure.canvas.draw()
    points = figure.axes[0].transData.transform([(-1.5, 0.5), (1.5, 0.5)]).astype(int)
    pixels = np.asarray(figure.canvas.buffer_rgba())
    assert [pixels[-y, x, :3].tolist() for x, y in points] == [left_color, right_color]


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("subplot(1, 2, 2); plot(1:3)", {("Error Surface", 1), ("", 1)}),
        ("subplot(1, 2, 1); plot(1:3)", {("", 1), ("Error Contour", 1)}),
        ("subplot(122); hold on; plot(1, 1)", {("Error Surface", 1), ("Error Contour", 2)}),
        ("subplot(1, 2, 2); plotep(0, 0, 0)", {("Error Surface", 2), ("Error Contour", 2)}),
        ("subplot(2, 1, 1); plot(1:3)", {("", 1)}),
    ],
)
def test_subplot_selects_a_panel_of_plotes(statements, expected):
    *_, figure = render_script(f"plotes(0:2, 0:2, magic(3)); plotep(1, 1, 5); {statements}")
    assert {(ax.get_title(), len(ax.lines)) for ax in figure.axes} == expected
