"""Tests that a NumPy port draws the same figures as `nnclone run`."""

import json
from pathlib import Path

import pytest
from figure_checks import DEFAULT_DESCRIPTIONS, describe_figures, draw_both, draw_port
from matplotlib.colors import to_hex
from port_checks import check_port, create_numpy_port, get_body

from nnclone.mscript.frontends.port import create_port

DATA = "x = 1:4; y = [2 5 3 4]; A = [1 2 3; 4 6 5]; [X, Y] = meshgrid(0:2, 0:3); Z = X .* Y;\n"
# Each script, with the descriptions to compare beside the default ones. "-name" omits one.
CASES = {
    "plot(y)": "",
    "plot([3 1 2], 'ko')": "styles",
    "plot(x, y, 'r--', x', 2 * y', 'o-', 'LineWidth', 2)": "styles",
    "plot(x, y, 'o', 'MarkerFaceColor', 'r')": "styles",
    "plot(A); hold on; plot(1:3, A); plot(A, [1 2]); plot(A, 2 * A)": "",
    "plot(2, y, '+'); figure; plot(x + 1i * y); figure; plot(rand(1, 3))": "",
    "semilogy(x, y); figure; plot(x, y); hold on; loglog(x, x)": "",
    "stairs(x, y); line([0 1], [2 3], 'Color', [1 0 0])": "",
    "stem(y); hold on; stem(x + 0.5, y, 'r--s', 'filled'); legend('a', 'b')": "",
    "stem(A', 'LineWidth', 2, 'MarkerSize', 3)": "",
    "bar([90 80 70]); set(gca, 'XTickLabel', {'traingd', 'trainlm', 'trainrp'})": "xticks",
    "bar([5 10 20], [1 2 3], 0.5, 'r')": "xticks",
    "bar(A); xticklabels({'a', 'b'}); legend('u', 'v', 'w')": "xticks",
    "a = [1 2 3]; b = [2 3 4]; bar([a' b'])": "xticks",
    "bar([10 20], [1 -2 3; 4 5 -6], 'stacked')": "xticks",
    "barh(y); yticklabels({'a', 'b', 'c', 'd'})": "yticks",
    "bar(categorical({'b', 'a'}), [1 2])": "xticks",
    "r = []; for h = [2 4], r = [r; h, h^2]; end, bar(r(:, 1), r(:, 2))": "xticks",
    "bar(y); hold on; plot(x, y); legend('bars', 'line', 'Location', 'NorthWest')": "",
    "h = bar(y); set(h, 'FaceColor', 'g'); hold on; k = plot(y); legend([k h], 'k', 'h')": "",
    "plot(x, y); xticks(x); xticklabels({'a', '\\beta', 'c', 'd'}); xtickangle(45)": "xticks",
    "plot(x, y); set(gca, 'XTickLabel', {'a', 'b'}, 'XTick', x, 'FontSize', 8)": "xticks",
    "plot(0:10, 0:10); xticklabels({'a', 'b', 'c'})": "xticks",
    "plot(x, y); ax = gca; set(ax, 'YTick', [2 4], 'YTickLabel', [20 40])": "yticks",
    "errorbar(x, y, y / 10, 'o-'); hold on; errorbar(x, 2 * y, x / 9, x / 5)": "",
    "errorbar(y, x / 10); hold on; errorbar(x, y, x / 10, 'horizontal')": "",
    "hist([1 2 2 3 3 3 4 5], 4)": "",
    "hist([0 1 2 2 3 9], 1:7)": "",
    "hist(A')": "",
    "[n, c] = hist(y, 3); bar(c, n)": "",
    "histogram(randn(1, 50)); figure; histogram(y, 0:2:6, 'Normalization', 'probability')": "",
    "histogram(y, 3); hold on; histogram(x, 'BinWidth', 2); legend('y', 'x')": "",
    "scatter(x, y); hold on; scatter(x, 2 * y, 20, 'r', 'filled'); scatter(y, x, [], [0 1 0])": "",
    "scatter(x, y, 30, y, 'filled'); colorbar": "",
    "a = scatter(x, y, 'x'); hold on; b = scatter(y, x); legend([b a], {'b', 'a'})": "",
    "area(x, y); figure; area(A')": "",
    "fill(x, y, 'r', 'FaceAlpha', 0.5); patch(y, x, [0 0 1])": "",
    "pie(y, {'a', 'b', 'c', 'd'})": "-points -texts -frame",
    "imagesc(A); for i = 1:2, for j = 1:3, text(j, i, num2str(A(i, j))); end, end": "xlim ylim",
    "imagesc([0 1], [5 6], A, [0 10]); colormap(gray); colorbar; axis xy": "pixels xlim ylim",
    "colormap(flipud(gray)); imagesc(rand(2)); ylim([1 2])": "pixels ylim",
    "imagesc(A); colormap([0 0 0; 1 0 0]); axis([1 2 1 2])": "pixels xlim ylim",
    "image(A * 10); colormap(gray(64))": "pixels",
    "c = [1 0 0; 0 1 0; 0 0 1; 1 1 0]; image([1 2; 3 1]); colormap(c)": "pixels",
    "m = mesh(Z); set(m, 'FaceColor', [0 0.5 1], 'LineStyle', 'none')": "",
    "subplot(2, 1, 1); plot(y); subplot(2, 2, 3); plot(x); subplot(1, 2, 2); plot(x)": "",
    "figure; plot(y); figure(1); plot(x)": "",
    "figure(2); plot(y); figure; plot(x); figure(3); plot(2 * x)": "",
    "for k = 1:2, plot(k * y, 'DisplayName', sprintf('\\\\eta=%d', k)); hold on; end, legend": "",
    "c = lines(2); for k = 1:2, scatter(x, k * y, 9, c(k, :)); hold on; end": "",
    "bar(3, 4); hold on; bar(5, 2); rectangle('Position', [1 2 3 4], 'EdgeColor', 'r')": "",
    "surf(X, Y, Z); hold on; scatter(x, y); zlim([0 inf]); box off": "",
    "imagesc(A); c = colorbar; ylabel(c, 'z'); a = gca; title(a, 'x^2')": "",
    "hold on; imagesc(A)": "",
    "for k = 1:2, imagesc(A * k); colorbar; end": "",
    "subplot(1, 2, 1); imagesc(A); colorbar; plot(y); subplot(1, 2, 2); plot(x)": "",
    "imshow([0 .2; .4 .5])": "pixels -images",
    "imshow(uint8(A * 40)); hold on; plot(1, 1, 'r+')": "pixels",
    "imshow(A, []); figure; imshow(cat(3, A > 2, A > 3, A > 4) * 1)": "pixels -images",
    "pcolor(X, Y, Z); shading flat; colorbar": "",
    "contour(X, Y, Z, 3); hold on; contour(X, Y, Z, [2 2], 'k', 'LineWidth', 2)": "levels",
    "contourf(Z); colorbar": "-points",
    "confusionchart([1 2 2 3], [1 2 3 3]); title('t')": "-points xticks yticks",
    "confusionchart([5 1; 2 7], {'a', 'b'}, 'Title', 't')": "-points xticks yticks",
    "heatmap(A)": "-points xticks yticks",
    "surf(X, Y, Z); colorbar; xlabel('x'); zlabel('z')": "",
    "mesh(0:2, 0:3, Z); view(30, 40); colormap(jet); axis square": "view",
    "figure(2); plot3(x, y, y, 'o'); hold on; for k = 1:2, plot3(x, y, k * x); end": "",
    "subplot(1, 2, 1); surf(Z); subplot(1, 2, 2); scatter3(x, y, x); text(1, 2, 3, 'a')": "",
    "for k = 1:2, plot3(A, A, k * A); end": "",
    "plot3(x, y, x); plot(x, y)": "",
    "axis([0 5 0 6 0 7]); hold on; plot3(x, y, x)": "xlim ylim",
    "plot(x, y); axis equal; axis([-1 1 -2 2])": "xlim ylim aspect",
    "plot(x, y); axis([0 9 0 6], 'square')": "xlim ylim aspect",
    "plot(x, y); axis tight": "xlim ylim",
    "plot(x, y); xlim([0 inf]); ylim([1 9])": "xmin ylim",
    "plot(x, y); set(gca, 'YDir', 'reverse', 'YLim', [0 6], 'XScale', 'log'); box off": "ylim",
    "r = 0.5; plot(y); title(['R^2 = ' num2str(r)]); ylabel(sprintf('\\\\eta = %g', r))": "",
    "plot(y); k = 2; title(sprintf('w_{%d} costs $%d', k, k)); xlabel({'x_1', 'b'})": "",
    "names = {'\\alpha', 'x^2'}; plot(A'); legend(names); title(names{2})": "",
    "plot(y); title('a_b', 'Interpreter', 'none'); xlabel('$x^2$', 'Interpreter', 'latex')": "",
    "plot(y); text(x, y, {'a', 'b', 'c', 'd'}); text(x, x, num2str(y'))": "",
    "plot(y); text(0.1, 0.9, '\\bf a', 'Units', 'normalized', 'Color', 'r')": "",
    "plot(A'); h = legend('a', 'b'); set(h, 'FontSize', 8, 'Location', 'eastoutside')": "",
    "plot(y, 'DisplayName', 'a'); legend show; legend boxoff; figure; plot(y); legend off": "",
    "h = plot(x, y); set(h, 'YData', 2 * y); t = title('a'); set(t, 'String', 'b')": "",
    "plot(y); yline(3, 'r--'); xline(2, ':', 'limit'); grid minor": "-points -texts",
}


def list_descriptions(options):
    names = [*DEFAULT_DESCRIPTIONS, *options.split()]
    return [x for x in names if x[0] != "-" and f"-{x}" not in names]


@pytest.mark.parametrize("source", CASES)
def test_port_draws_same_figures(source):
    expected, actual, text = draw_both(DATA + source)
    names = list_descriptions(CASES[source])
    assert expected
    assert describe_figures(actual, names) == describe_figures(expected, names), text
    for figure in actual:
        figure.draw_without_rendering()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("bar([90 80 70])", ["plt.bar(range(1, 4), [90, 80, 70])", "plt.xticks(range(1, 4))"]),
        ("plot(4:6)", ["plt.plot(range(1, 4), np.arange(4, 7))"]),
        ("plot(1, 2); xlim([0 inf])", ["plt.plot(1, 2)", "plt.xlim(0, None)"]),
        ("k = 2; title(sprintf('R^2 = %d', k))", ["k = 2", 'plt.title(f"R$^{{2}}$ = {k}")']),
        (
            "figure; plot3(1, 2, 3); hold on; for k = 1:2, plot3(k, k, k); end",
            [
                'ax = plt.figure().add_subplot(projection="3d")',
                "ax.plot(1, 2, 3)",
                "for k in range(1, 3):",
                "    ax.plot(k, k, k)",
            ],
        ),
    ],
)
def test_port_has_plain_pyplot_calls(source, expected):
    assert get_body(create_numpy_port(source)) == [*expected, "show()"]


@pytest.mark.parametrize(
    "source",
    [
        "bar(y); hold on; plot(y); stem(y); scatter(x, y, 'filled')",
        "hold on; for k = 1:4, scatter(x, k * y); end",
        "hold on; for k = 1:4, stem(k * y); end",
    ],
)
def test_each_series_has_its_own_color(source):
    (figure,) = draw_port(create_numpy_port(DATA + source).texts[0].format_module())
    axes = figure.axes[0]
    colors = [x.get_color() for x in axes.lines] + [x.get_facecolor() for x in axes.patches]
    colors += [color for x in axes.collections for color in x.get_edgecolor()]
    assert len(set(map(to_hex, colors)) - {"#000000"}) == 4


@pytest.mark.parametrize("source", ["mesh(Z); view(0, 90)", "hold on; plot3(x, y, x)"])
def test_top_view_is_orthographic_without_z_ticks(source):
    (figure,) = draw_port(create_numpy_port(DATA + source).texts[0].format_module())
    (axes,) = figure.axes
    assert (axes.elev, axes.azim, list(axes.get_zticks())) == (90, -90, [])
    assert axes.get_proj()[3, :3].tolist() == [0, 0, 0]


def test_held_plot_keeps_view_of_toolbox_plot():
    source = "plotpv([0 1; 0 1; 0 1], [0 1]); hold on; plot3(0, 1, 1)"
    (figure,) = draw_port(create_numpy_port(source).texts[0].format_module())
    assert [axes.elev for axes in figure.axes] == [30]


def test_label_in_variable_selects_cjk_fonts():
    port = create_numpy_port("names = {'误差'}; plot(1:2); legend(names)")
    assert "use_cjk_fonts()" in port.texts[0].format_module()


def test_network_diagram_takes_no_figure_number():
    source = "view(newff([0 1], [2 1])); figure(1); plot(1:2)"
    exec(create_numpy_port(source).texts[0].format_module(), {"__name__": "__main__"})
    assert len(list(Path().glob("*figure[12].png"))) == len(list(Path().glob("*.png"))) == 2


def test_port_saves_figures():
    source = "f = figure; plot(1:2); saveas(f, 'a', 'png'); print('-dpdf', '-r50', 'b')"
    draw_port(create_numpy_port(source).texts[0].format_module())
    assert Path("a.png").read_bytes()[1:4] == b"PNG"
    assert Path("b.pdf").read_bytes()[1:4] == b"PDF"


def test_notebook_has_prose_and_keeps_figure_between_sections():
    source = "%% Fit\n% We fit $y=x_1$ in *bold* <b>.\n%% Data\nplot(1:2) % first\n"
    source += "%% Model\nhold on; plot(2:3)\n%% Error\nfigure; plot(3:4) % last\n"
    cells = json.loads(create_numpy_port(source).texts[0].format_notebook())["cells"]
    texts = ["".join(cell["source"]) for cell in cells]
    assert texts[2:4] == ["## Fit\n\nWe fit $y=x_1$ in **bold** &#60;b&#62;.", "## Data"]
    assert texts[4].endswith("\n_figure = plt.gcf()")
    assert texts[6].startswith("plt.figure(_figure)\n")
    assert texts[-1].endswith("show();")


def test_hist_returns_counts_and_centers():
    check_port("[n, c] = hist([1 2 2 3 5], 4); m = hist([1 2; 2 9; 3 3], 1:3); k = n(2);")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("plot(1:2); colorbar", "does not follow a plot that uses the colormap"),
        ("hold on; xlim([0 inf]); plot(1:2)", "infinite limit"),
        ("colormap(rand(2, 3)); imagesc(eye(2))", "computed colormap"),
        ("plot(datetime(2020, 1, 1:2), 1:2)", "plot "),
        ("fill([0 1 1], [0 0 1], 2)", "colors from the colormap"),
        ("h = scatter(1, 2); set(h, 'MarkerSize', 3)", "MarkerSize"),
    ],
)
def test_unsupported_form_falls_back_with_reason(source, reason):
    Path("script.m").write_text(source)
    port = create_port(Path("script.m"))
    assert port.variables is None
    assert reason in port.notices[-1]
