"""Tests of default x coordinates, aspect ratios, labels and clearing in ported figures."""

from pathlib import Path

import pytest
from figure_checks import DEFAULT_DESCRIPTIONS, describe_figures, draw_both, draw_port
from port_checks import check_port, create_numpy_port

from nnclone.mscript.frontends.port import create_port

DATA = "y = [2 5 3 4]; A = [1 2 3; 4 6 5]; n = 3;\n"
GRID = "for k = 1:n, if k > 1, plot(k * y); hold on; else, plot(y); hold on; end, end"
APPENDING = "for k = 1:2, plot(-y); h = [h plot(k * y)]; end"
OMITTED = "# axis is omitted"


def draw_figure(source):
    (figure,) = draw_port(create_numpy_port(DATA + source).texts[0].format_module())
    figure.draw_without_rendering()
    return figure


@pytest.mark.parametrize(
    ("source", "fragment", "description"),
    [
        ("plot(A(2, :))", "range(1, A.shape[1] + 1)", "points"),
        ("plot(A(:, 2))", "range(1, A.shape[0] + 1)", "points"),
        ("plot(y(1:n))", "range(1, n + 1)", "points"),
        ("plot(A(1, 1:2))", "range(1, 3)", "points"),
        ("plot(y(2:n))", "len(", "points"),
        ("plot(y(1:end - 1))", "len(", "points"),
        ("plot(A(:, 1:2))", "len(", "points"),
        ('plot(A\'); legend(["a" "b"])', 'plt.legend(["a", "b"])', "legend"),
        ("plot(y); legend(['a' 'b'])", "plt.legend(", "legend"),
        (f"h = []; hold on; {APPENDING}; legend(h, 'a', 'b')", "[*h, *plt.plot(", "legend"),
        ('plot(y); title("a")', 'plt.title("a")', "texts"),
        ("plot(y); daspect([1 1 1])", 'set_aspect("equal")', "aspect"),
        ("plot(y); daspect([1 2 1])", "set_aspect(0.5)", "aspect"),
        ("plot(y); pbaspect([2 1 1])", "set_box_aspect(0.5)", "aspect"),
        ("plot(y); daspect([1 1 1]); plot(y)", "plt.clf()", "aspect"),
        ("plot(y); set(gca, 'XTick', 1:4, 'XTickLabel', y(y > 2))", "xaxis, y[", "xticks"),
        ("subplot(121); imshow(A / 6); imshow(A' / 6)", "plt.cla()", "aspect"),
        ("subplot(121); imshow(A / 6); plot(y)", "reset_axes()", "aspect"),
        (f"axis([0 n 0 n]); {GRID}", OMITTED, "points"),
        ("axis([0 n 0 9]); for k = 1:n, hold on; plot(y); end", "plt.axis(", "xlim"),
        ("axis([0 n 0 9]); if n > 5, plot(y); end, hold on; plot(y)", "plt.axis(", "xlim"),
    ],
)
def test_port_draws_same_figure(source, fragment, description):
    expected, actual, text = draw_both(DATA + source)
    names = (*DEFAULT_DESCRIPTIONS, description)
    if "imshow" in source:  # the extent of an image is omitted when its axes are hidden
        names = ("pixels", "frame")
    assert fragment in text
    assert describe_figures(actual, names) == describe_figures(expected, names), text


def test_held_plot_needs_no_run_time_check():
    source = "plot(y); hold on; for k = 1:n, plot(k * y); hold on; plot(-y); hold off; end"
    expected, actual, text = draw_both(DATA + source)
    assert text.count("    newplot()") == 1
    assert describe_figures(actual, ["points"]) == describe_figures(expected, ["points"])


@pytest.mark.parametrize(("spec", "property_name"), [("^", "markeredgewidth"), ("-^", "linewidth")])
def test_line_width_applies_to_the_visible_stroke(spec, property_name):
    (line,) = draw_figure(f"plot(y, '{spec}', 'LineWidth', 4)").axes[0].lines
    assert line.properties()[property_name] == 4


@pytest.mark.parametrize(
    ("units", "expected"), [("inches", 5.08), ("centimeters", 2), ("normalized", 6.4)]
)
def test_figure_size_uses_units(units, expected):
    figure = draw_figure(f"figure('Units', '{units}', 'Position', [0 0 5.08 4]); plot(y)")
    assert figure.get_figwidth() == expected


def test_date_labels_do_not_overlap():
    check_port("t = datetime(2020, 5, 27, 0:23, 0, 0); save dates t")
    text = create_numpy_port("load dates; plot(t, 1:24)").texts[0].format_module()
    assert "plt.plot(to_axis_values(t), " in text
    (figure,) = draw_port(text)
    figure.draw_without_rendering()
    boxes = [x.get_window_extent() for x in figure.axes[0].get_xticklabels()]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)


def test_notebook_shows_diagram_in_its_own_cell():
    nbformat, nbclient = map(pytest.importorskip, ("nbformat", "nbclient"))
    path = Path("script.m")
    path.write_text("%% Diagram\nview(newp([0 1], 1))\n%% Plot\nplot(1:3)\n")
    notebook = nbformat.reads(create_port(path).texts[0].format_notebook(), 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("%matplotlib inline"))
    nbclient.execute(notebook)
    counts = [
        sum("image/png" in x.get("data", {}) for x in cell.outputs)
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]
    assert counts == [0, 0, 1, 1]
