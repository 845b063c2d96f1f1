"""Tests of the short forms of graphics calls, and of the cases in which they do not apply."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from figure_checks import DEFAULT_DESCRIPTIONS, describe_figures, draw_both, draw_port
from matplotlib.colors import to_hex
from port_checks import check_port, create_numpy_port
from scipy.io import savemat

from nnclone.mscript.frontends.port import create_port

DATA = "x = 1:4; y = [2 5 3 4]; A = [1 2 3; 4 6 5]; [X, Y] = meshgrid(0:2, 0:3); Z = X .* Y;\n"
PANELS = "a = subplot(1, 2, 1); b = subplot(1, 2, 2); "
INDEXED = "R = [1 2; 2 1]; c = [0 0 0; 1 0 0]; "
# Each script, with texts that its port contains. After "!", the port lacks the text.
FORMS = {
    "stem(y)": ["plt.stem(range(1, len(y) + 1), y)\n"],
    "stem(1:4, y, 'bo')": ['plt.stem(range(1, 5), y, linefmt="b")\n'],
    "stem(x, y, 'rh')": ["plot_stems("],
    "plot(2, y, '+')": ['plt.plot([2], [y], "+")'],
    "plot3(1, 2, y, '.')": ["!plot_columns"],
    "plot3(X, Y, Z)": ["in zip(X.T, Y.T, Z.T, strict=True):", "!gca3"],
    "plot(y); mesh(Z); grid on; xlim([0 5])": ["!gca3", "ax.grid(True)", "ax.set_xlim("],
    "m = mesh(Z); set(m, 'FaceColor', 'r')": ["m = ax.plot_surface(", "!setp", "!cmap"],
    "surf(Z, 'FaceColor', 'interp'); camlight; lighting phong; axis vis3d": [],
    "surfl(X, Y, Z)": ["ax.plot_surface(X, Y, Z"],
    "subplot(2, 2, 1:2); plot(y); subplot(2, 2, [4 3]); mesh(Z)": ["(1, 2))", "!gca3"],
    "h = plot(x, y); set(h, 'Color', 'r'); legend(h, 'a')": ["(h,) = ", "plt.legend([h], "],
    "h = plot(A'); hold on; k = plot(y); legend([h(2) k], 'a', 'b')": ["[h[1], k]"],
    "h = plot(x, y); h.LineWidth = 2; a = gca; a.XTick = [1 4];": ["plt.setp(h, linewidth=2)"],
    "hold on; for k = 1:2, h(k) = plot(k * y); end, legend(h, 'a', 'b')": ["store_artist(h, "],
    "h = gobjects(1, 2); hold on; h(2) = bar(y); h(1) = plot(y); legend(h, 'a', 'b')": [],
    "p = 1:5:11; bar(p, [1 2 3])": ["width=0.8 * 5)"],
    "p = 1:5:11; p(2) = 2; bar(p, [1 2 3])": ["np.diff("],
    "axis equal; grid on; plot(y)": ["# axis is omitted", "!plt.cl"],
    "hold on; title('a'); plot(y)": ['plt.title("a")'],
    "for k = 1:2, title('a'); plot(y); hold on; end": ['plt.title("a")'],
    "figure('Name', 'a'); plot(y); figure; clf; plot(x)": ['plt.figure("a")', "!clf"],
    "for k = 1:2, figure('Name', 'a'); plot(k * y); end": ['set_window_title("a")'],
    "figure; plotpv([0 1; 0 1], [0 1]); figure(3); ploterrhist(y)": [
        "[0, 1])\n",
        "figure=plt.figure(3))",
    ],
    "s = {'a'; ['b = ' num2str(2)]}; plot(y); title(s)": ['plt.title("\\n".join(s))'],
    "s = {'\\alpha'; 'b'}; plot(y); title(s)": ["format_label("],
    "plot(x, y, 'rp')": ['"r*", mfc="none")'],
    "plot(x, y, 'r*')": ["!mfc"],
    "plot(x, y, 'bh', x, x, 'o')": ['"b", marker=(6, 1, 0), linestyle="none"'],
    PANELS + "plot(a, y); hold(a, 'on'); plot(a, x); plot(b, x); plot(b, y)": ["plt.sca(a)"],
    PANELS + "plot(a, y); title(a, 't'); axes(b); plot(x)": [],
    "a = gca; plot(a, y); grid(a, 'on'); xlim(gca, [0 9]); title('t')": ["!sca"],
    "for k = 1:2, a(k) = subplot(1, 2, k); plot(a(k), k * y); end": ["!sca"],
    "t = tiledlayout(1, 2); nexttile; plot(y); nexttile(t); plot(x); title(t, 'a')": [
        "plt.subplot(1, 2, 2)",
        "plt.suptitle(",
    ],
    "n = 2; tiledlayout(n, 1); for k = 1:n, nexttile; plot(k * y); end": ["plt.subplot(n, 1, k)"],
    "w = waitbar(0, 'a'); for k = 1:2, waitbar(k / 2, w); end, close(w); plot(y)": ["!waitbar"],
    "set(0, 'DefaultAxesFontSize', 9); plot(y, 'Tag', 'a'); zoom on; set(gca, 'Layer', 'top')": [],
    "plot(y); set(gca, 'XColor', 'r', 'Color', [1 1 0]); zlabel('z'); zlim([0 1])": ["!gca3"],
    "h = plot(A'); k = h(2); legend(k, 'a')": ["plt.legend([k], "],
    "h = figure; plot(y); figure; plot(x); figure(h); plot(2 * y)": ["plt.cla()"],
    "plot(y); axis([0 5 0 6]); hold on; plot(xlim, [1 1]); line([2 2], ylim)": ["(plt.xlim(), "],
    "h = zeros(1, 2); hold on; for k = 1:2, h(k) = plot(k * y); end, legend(h(2), 'a')": [],
    "for k = 1:3, plot(k * y); end": ["plt.cla()"],
    "plot(x); title('a'); legend('b'); for k = 1:201, plot(k * y); end": ["newplot()"],
    "semilogy(x); k = 0; while k < 2, k = k + 1; plot(k * y); end": ["newplot()"],
    "surf(Z); hold on; mesh(6 - Z)": ["merge_surfaces(ax)"],
    "h = surf(Z); hold on; mesh(6 - Z); set(h, 'FaceColor', 'r')": ["!merge_surfaces"],
    "figure\nploterrhist(y) % errors": ["ploterrhist(y)  # errors"],
    "c = con2seq(y); plot(cell2mat(c))": ["!c_values"],
    "c = {1:2, 3}; plot(cell2mat(c))": ["!len(c)"],
    "gscatter(x, y, [1 2 1 2], 'rb', 'xo')": ["plot_groups("],
}
# The same, where the port draws other points than the script does.
APPROXIMATE_FORMS = {
    "meshc(X, Y, Z); alpha(0.5)": ["ax.contour(X, Y, Z, offset="],
    "quiver(X, Y, Y, X, 'r')": ['plt.quiver(X, Y, Y, X, angles="xy", color="r")'],
    "fplot(@(t) 1 / (1 + t ^ 2)); hold on; scatter(x, y)": ["(1 + t**2) for t in x_values]"],
    "[C, h] = contour(Z); clabel(C, h)": ["plt.clabel(plt.contour("],
}


def assert_same_figures(source, names=DEFAULT_DESCRIPTIONS):
    """Assert that `source` and its port draw the same figures, and return the port's code."""
    expected, actual, text = draw_both(source)
    assert expected
    assert describe_figures(actual, names) == describe_figures(expected, names), text
    return text


def assert_fragments(text, fragments):
    for fragment in fragments:
        assert (fragment.removeprefix("!") in text) != fragment.startswith("!"), text


def draw_axes(source):
    (figure,) = draw_port(create_numpy_port(DATA + source).texts[0].format_module())
    figure.draw_without_rendering()
    return figure.axes


@pytest.mark.parametrize("source", FORMS)
def test_short_form_draws_same_figures(source):
    assert_fragments(assert_same_figures(DATA + source), FORMS[source])


@pytest.mark.parametrize("source", APPROXIMATE_FORMS)
def test_approximate_form_runs(source):
    text = create_numpy_port(DATA + source).texts[0].format_module()
    assert_fragments(text, APPROXIMATE_FORMS[source])
    assert draw_axes(source)[0].collections


@pytest.mark.parametrize(
    ("source", "fragments"),
    [
        (
            "image(R); colormap(c); axis off; axis image",
            ["ListedColormap(c)", "!extent", "!aspect"],
        ),
        ("colormap(c); imagesc(R)", ["!set_colors"]),
        ("image(R); c(1, 3) = 1; colormap(c)", ["set_colors(c)"]),
    ],
)
def test_color_table_becomes_cmap_argument(source, fragments):
    assert_fragments(assert_same_figures(INDEXED + source, ["pixels", "frame"]), fragments)


SHAPES = {"s": (1, 1), "r": (1, 3), "c": (3, 1), "M": (3, 2), "W": (2, 3)}
PAIRS = [a + b for a, b in product(SHAPES, repeat=2) if {a, b} not in map(set, ("sM", "sW", "MW"))]


@pytest.mark.parametrize("is_loaded", [False, True])
@pytest.mark.parametrize("call", ["plot({0}, {1}, 'o')", "stem({0}, {1})", "plot3({0}, {1}, {1})"])
def test_every_shape_pair_is_drawn(call, is_loaded):
    values = {name: np.random.default_rng(0).random(shape) for name, shape in SHAPES.items()}
    savemat("data.mat", values)
    source = "".join(f"{name} = rand{shape};" for name, shape in SHAPES.items())
    source = "load data;" if is_loaded else source
    source += "view(3); hold on;" if call.startswith("plot3") else "hold on;"
    lines = [call.format(a, f"({b} + {k})") for k, (a, b) in enumerate(PAIRS)]
    assert_same_figures("\n".join([source, *lines]), ["points"])


def test_loaded_dates_become_a_date_axis():
    check_port("t = datetime(2020, 1, 1:3); save dates t")
    (axes,) = draw_axes("load dates; plot(t, [1 2 3])")
    assert axes.lines[0].get_xdata()[1] == np.datetime64("2020-01-02")


def test_newplot_resets_limits_and_colors():
    (axes,) = draw_axes("plot(x); axis([0 1 0 1]); for k = 1:201, plot(y); end")
    assert axes.get_ylim() == pytest.approx((1.85, 5.15))
    assert [to_hex(line.get_color()) for line in axes.lines] == [to_hex("C0")]


def test_top_view_shows_the_highest_surface_at_each_point():
    source = "mesh(X, 'FaceColor', 'r'); hold on; mesh(2 - X, 'FaceColor', 'b'); view(2)"
    nearest_colors = draw_axes(source)[0].collections[0].get_facecolor()[-6:]
    assert set(nearest_colors[:, :3].argmax(axis=1)) == {0, 2}


def test_yyaxis_keeps_both_sides_and_shared_labels():
    left, right = draw_axes(
        "yyaxis left; plot(x); title('t'); yyaxis right; plot(x); plot(y); ylabel('r'); "
        "xlabel('x'); yyaxis left; hold on; plot(2 * x); legend('a', 'b', 'c')"
    )
    assert [line.get_ydata()[1] for line in (*left.lines, *right.lines)] == [2, 4, 5]
    assert (left.get_title(), left.get_xlabel(), right.get_ylabel()) == ("t", "x", "r")
    assert left.xaxis.get_visible() and right.yaxis.get_ticks_position() == "right"
    assert len(left.get_legend().get_texts()) == 3


def test_plotyy_has_a_line_on_each_side():
    assert [axes.lines[0].get_ydata()[1] for axes in draw_axes("plotyy(x, y, x, 9 * x)")] == [5, 18]


@pytest.mark.parametrize("function", ["@(t) t .^ 2", "@(t) t * t", "'x^2'"])
def test_fplot_samples_the_interval(function):
    (line,) = draw_axes(f"fplot({function}, [1 3], 'r')")[0].lines
    x, y = line.get_data()
    assert (x[0], x[-1]) == (1, 3)
    assert y == pytest.approx(x**2)


def test_ezplot_omits_complex_values_and_shows_its_formula():
    (axes,) = draw_axes("ezplot('sqrt(u)', [-1 4])")
    x, y = axes.lines[0].get_data()
    assert np.array_equal(np.isnan(y), x < 0) and y[-1] == 2
    assert (axes.get_title(), axes.get_xlabel()) == ("sqrt(u)", "u")


def test_ezmesh_samples_the_same_grid():
    assert_same_figures("a = 3; ezmesh('y - x^2', [0 1 2 a], 5)", ["points", "frame"])


def test_unscaled_arrow_is_inside_the_limits():
    (axes,) = draw_axes("quiver(0, 0, 3, 4, 0)")
    assert (axes.collections[0].U, axes.collections[0].V) == (3, 4)
    assert axes.get_xlim()[1] >= 3 and axes.get_ylim()[1] >= 4


def test_boxplot_has_matlab_quartiles():
    (axes,) = draw_axes("boxplot([1 2 3 4 NaN 7], [1 1 1 1 1 2], 'Labels', {'a', 'b'})")
    assert {y for line in axes.lines for y in line.get_ydata()} == {1, 1.5, 2.5, 3.5, 4, 7}
    assert [label.get_text() for label in axes.get_xticklabels()] == ["a", "b"]


def test_lsline_fits_only_marker_plots():
    (axes,) = draw_axes("plot(x, 2 * x + 1, 'o', x, y); lsline")
    assert axes.lines[2].get_xydata() == pytest.approx(np.array([[1, 3], [4, 9]]))
    assert len(axes.lines) == 3


def test_subplot_keeps_the_other_panel_of_plotes():
    axes = draw_axes("plotes(0:2, 0:3, Z); subplot(1, 2, 2); plot(y)")
    assert [x.name for x in axes] == ["3d", "rectilinear"]
    assert len(axes[1].lines) == 1 and not axes[1].collections


def test_preallocated_counts_are_not_taken_for_handles():
    check_port("n = zeros(3, 2); for k = 1:2, n(k, :) = hist([1 2 k], 2); end")


def test_gensim_warns_and_continues(capsys):
    check_port("net = newp([0 1], 1); gensim(net, -1); y = 1;")
    assert capsys.readouterr().err.count("no Simulink") == 2


def test_animation_notice_is_not_script_output():
    check_port("for k = 1:14, plot(k); drawnow; end")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (PANELS + "plot(a, 1:2); title('b')", "current axes are not known"),
        (PANELS + "plot3(a, 1, 2, 3)", "must replace the axes"),
        ("tiledlayout(1, 2); if rand > 0.5, nexttile; end, nexttile", "nexttile"),
        ("w = waitbar(0, 'a'); if ishandle(w), disp(1); end", "waitbar"),
        ("set(0, 'DefaultAxesNextPlot', 'add')", "set"),
        ("plot(1:2); v = xlim;", "reads limits"),
        ("ezplot('x^2 + y^2 - 1')", "ezplot"),
        ("h(1) = plot(1); h(2) = 3;", "handle"),
    ],
)
def test_uncertain_form_uses_literal_style(source, reason):
    Path("script.m").write_text(source)
    port = create_port(Path("script.m"))
    assert port.variables is None
    assert reason in port.notices[-1]
