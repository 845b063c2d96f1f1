"""Tests that the options of solvers, graphics objects and other library functions take effect."""

import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text
from nnclone.plots.support import display

ROSENBROCK = (
    "f = @(x) 100*(x(2) - x(1)^2)^2 + (1 - x(1))^2; r = @(x) [10*(x(2) - x(1)^2); 1 - x(1)];"
)
# Each call has the outputs `flag` and `output`, and reads the options `o`.
SOLVER_CALLS = [
    "[x, ~, flag, output] = fminsearch(f, [-1.2 1], o);",
    "[x, ~, flag, output] = fminunc(f, [-1.2 1], o);",
    "[x, ~, flag, output] = fmincon(f, [-1.2 1], [1 1], 5, [], [], [], [], [], o);",
    "[x, ~, flag, output] = fminbnd(@(x) abs(x - 1)^1.5, -30, 4, o);",
    "[x, ~, flag, output] = fsolve(r, [-1.2 1], o);",
    "[x, ~, ~, flag, output] = lsqnonlin(r, [-1.2 1], [], [], o);",
    "[x, ~, ~, flag, output] = lsqcurvefit(@(p, t) r(p), [-1.2 1], 0, [0; 0], [], [], o);",
]
FZERO_CALL = "[x, ~, flag, output] = fzero(@(x) x^3 - 1, [0 9], o);"


def run_solver(call, options):
    run_text(f"{ROSENBROCK} o = optimset({options}); {call}")


def render_pixels(script):
    run_text(script)
    (figure,) = display.get_open_figures()
    figure.canvas.draw()
    pixels = np.array(figure.canvas.buffer_rgba())
    pyplot.close("all")
    return pixels


@pytest.mark.parametrize("call", [*SOLVER_CALLS, FZERO_CALL])
def test_display_level_selects_solver_output(call, capsys):
    outputs = {}
    for level in ("off", "notify", "final", "iter"):
        run_solver(f"{call} assert(flag > 0 && all(abs(x - 1) < 1e-3))", f"'Display', '{level}'")
        outputs[level] = capsys.readouterr().out
    assert outputs["off"] == outputs["notify"] == ""
    assert "converged" in outputs["final"] and "Func-count" not in outputs["final"]
    assert "Func-count" in outputs["iter"] and outputs["iter"].endswith(outputs["final"])


@pytest.mark.parametrize("call", SOLVER_CALLS)
def test_limits_stop_solver_and_are_reported(call, capsys):
    run_solver(f"{call} assert(flag == 0 && output.iterations == 3)", "'MaxIter', 3")
    assert "3 iterations reached the limit MaxIter = 3" in capsys.readouterr().out
    run_solver(f"{call} assert(flag == 0 && output.funcCount < 20)", "'MaxFunEvals', 6")
    assert "MaxFunEvals = 6" in capsys.readouterr().out


@pytest.mark.parametrize("call", [*SOLVER_CALLS[1:], FZERO_CALL])
def test_step_tolerance_reduces_evaluation_count(call):
    loose_run = f"n = output.funcCount; o.TolX = 0.5; {call} assert(output.funcCount < n)"
    run_solver(call + loose_run, "'Display', 'off'")


def test_fminsearch_names_each_simplex_step(capsys):
    # Derived for x^2: the simplex {1, 1.05} expands to 0.9, 0.7 and 0.3, and reflects to -0.1.
    # The next reflection, -0.5, is worse than both vertices.
    run_text("fminsearch(@(x) x^2, 1, optimset('Display', 'iter'));")
    rows = [line.split(maxsplit=3) for line in capsys.readouterr().out.splitlines()[2:9]]
    assert rows == [
        ["0", "1", "1"],
        ["1", "2", "1", "initial simplex"],
        ["2", "4", "0.81", "expand"],
        ["3", "6", "0.49", "expand"],
        ["4", "8", "0.09", "expand"],
        ["5", "10", "0.01", "reflect"],
        ["6", "12", "0.01", "contract inside"],
    ]


@pytest.mark.parametrize(
    "script",
    [
        "o = optimoptions('fminunc'); o.MaxIterations = 1; "
        "[~, ~, ~, s] = fminunc(@(x) x^4, 3, o); assert(s.iterations == 1)",
        "o = optimset(optimset('TolX', 1), optimset('MaxIter', 2)); "
        "assert(o.TolX + o.MaxIter == 3)",
        "x = fsolve(@(x) deal(x^2 - 4, 2 * x), 1, optimset('GradObj', 'on')); "
        "assert(abs(x - 2) < 1e-6)",
        "x = fmincon(@(x) -x, 0, [], [], [], [], 0, 1); assert(abs(x - 1) < 1e-9)",
        "assert(isempty(regexpi('A', 'a', 'matchcase')))",
        "assert(strcmp(regexprep('aa', 'a', 'b', 'once', 'all'), 'bb'))",
        "m = containers.Map('KeyType', 'char', 'ValueType', 'int8'); m('a') = 2.6; "
        "assert(isa(m('a'), 'int8') && m('a') == 3 && strcmp(m.ValueType, 'int8'))",
        "m = containers.Map({'a'}, {1}); assert(strcmp(m.ValueType, 'double'))",
        "m = containers.Map({'a'}, {1}, 'UniformValues', false); "
        "assert(strcmp(m.ValueType, 'any'))",
        "try, error('no'); catch e, end; "
        "assert(strcmp(getReport(e, 'basic'), 'no') && contains(getReport(e), 'line 1'))",
        "a = subplot(2, 1, 1); plot(1:3); b = subplot(2, 1, 2); plot(1:5); linkaxes([a b], 'x'); "
        "xlim(a, [2 3]); assert(isequal(xlim(b), [2 3])); "
        "linkaxes([a b], 'off'); xlim(a, [0 9]); assert(isequal(xlim(b), [2 3]))",
        "plot(1, 'HandleVisibility', 'off'); set(0, 'ShowHiddenHandles', 'on'); "
        "assert(numel(get(gca, 'Children')) == 1)",
        "figure('Name', 'a'); clf reset; assert(isempty(get(gcf, 'Name')))",
        "h = fsurf(@(x, y) x + y, 'MeshDensity', 7); assert(isequal(size(h.ZData), [7 7]))",
        "boxplot(magic(2), 'Widths', [.2 .6]); h = findobj('Tag', 'Median'); "
        "assert(abs(diff(h(1).XData) - .6) < 1e-9 && abs(diff(h(2).XData) - .2) < 1e-9)",
        "h = annotation('arrow', [0 .5], [0 1], 'Units', 'pixels'); assert(h.X(2) == 280)",
    ],
)
def test_option_changes_result(script):
    run_text(script)  # the script holds the assertions


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("fminsearch(@abs, 1, optimset('Display', 'loud'))", "does not support 'loud'"),
        ("fminsearch(@abs, 1, 5)", "expected a struct"),
        ("m = containers.Map('ValueType', 'double'); m('a') = 'b';", "ValueType is 'double'"),
        ("plot(1:2, 'o'); lsline('r')", "takes only an axes"),
    ],
)
def test_invalid_option_is_rejected(script, message):
    with pytest.raises(ScriptError, match=message):
        run_text(script)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("fminunc(@(x) x^2, 1, optimset('Algorithm', 'trust-region'));", "no 'trust-region'"),
        ("o.OutputFcn = @disp; fminsearch(@abs, 1, o);", "option OutputFcn"),
        ("surf(magic(3), 'MeshStyle', 'row'); surf(magic(3), 'MeshStyle', 'row');", "MeshStyle"),
        ("plot(1:2, [1 1i])", "Imaginary parts"),
        ("surf(magic(3)); camlight; lighting gouraud", "Lighting"),
    ],
)
def test_unsupported_option_warns_once_and_continues(script, message, capsys):
    run_text(f"{script}\ndisp('done')")
    captured = capsys.readouterr()
    assert captured.err.count(message) == 1 and captured.out.endswith("done\n")


@pytest.mark.parametrize(
    ("script", "change"),
    [
        ("imagesc(1:2); h = colorbar;", "h.Color = 'r';"),
        ("imagesc(1:2); h = colorbar;", "h.FontWeight = 'bold';"),
        ("imagesc(1:2); h = colorbar;", "h.Position = [.5 .1 .1 .5];"),
        ("h = imagesc(1:2);", "h.Interpolation = 'bilinear';"),
        ("h = patch([0 1 1], [0 0 1], 'r');", "h.Marker = 'o';"),
        ("plot(1); title('a');", "set(gca, 'TitleFontWeight', 'normal');"),
        ("h = plot(1:3); axis([1 2 1 2]);", "h.Clipping = 'off';"),
        ("plot(1:2); h = legend('a');", "h.ItemTokenSize = [10 10];"),
        ("h = tiledlayout(1, 2); nexttile; plot(1); nexttile; plot(1);", "h.TileSpacing = 'none';"),
        ("h = annotation('arrow');", "h.HeadWidth = 30;"),
        ("h = annotation('textbox', 'String', 'a');", "h.FitBoxToText = 'off';"),
        ("[c, h] = contour(peaks); clabel(c, h);", "clabel(c, h, 2, 'Color', 'r');"),
        ("surf(magic(3));", "set(gca, 'ZScale', 'log');"),
        ("h = heatmap(magic(3));", "h.GridVisible = 'off';"),
    ],
)
def test_property_changes_rendering(script, change):
    assert not np.array_equal(render_pixels(script), render_pixels(script + change))


def test_paper_position_sets_printed_size():
    run_text(
        "plot(1); set(gcf, 'PaperUnits', 'centimeters', 'PaperPosition', [0 0 10.16 5.08]); "
        "print('a', '-dpng', '-r100')"
    )
    with Image.open("a.png") as image:
        assert image.size == (400, 200)


def test_exportgraphics_saves_only_the_specified_axes():
    run_text(
        "a = subplot(2, 1, 1); bar(1, 'r'); subplot(2, 1, 2); bar(1, 'b'); "
        "exportgraphics(a, 'a.png')"
    )
    with Image.open("a.png") as image:
        colors = {color for _, color in image.convert("RGB").getcolors(2**24)}
    assert (255, 0, 0) in colors and (0, 0, 255) not in colors


def test_thinned_surface_keeps_its_maximum():
    run_text("c = zeros(500); c(3, 3) = 1; pcolor(c); colormap gray")
    (figure,) = display.get_open_figures()
    assert figure.axes[0].collections[0].get_facecolor()[:, :3].max() == 1


def test_log_z_axis_spaces_decades_evenly():
    run_text("plot3([1 1 1], [1 1 1], [1 10 100]); set(gca, 'ZScale', 'log')")
    (figure,) = display.get_open_figures()
    figure.canvas.draw()
    (line,) = figure.axes[0].lines
    lower_step, upper_step = np.diff(line.get_xydata()[:, 1])
    assert lower_step == pytest.approx(upper_step)


def test_exportgraphics_applies_background_color():
    run_text("plot(1); exportgraphics(gcf, 'a.png', 'BackgroundColor', 'r')")
    with Image.open("a.png") as image:
        assert image.getpixel((0, 0))[:3] == (255, 0, 0)
