"""Tests that the renderer reads every graphics property that has no documented exemption."""

from collections import defaultdict
from fnmatch import fnmatchcase

from nnclone.mscript.graphics.model.objects import GraphicsObject
from nnclone.mscript.graphics.model.properties import DEFAULTS, UNSUPPORTED
from nnclone.mscript.graphics.render import figure
from nnclone.mscript.runner import run_text

# An object of every kind, with the settings that enable the conditional properties.
SCENE = """
tiledlayout(2, 2);
nexttile; hold on; grid on; grid minor; title('t'); xlabel('x'); xticklabels({'a'}); axis square
plot(1:3, '-o'); stairs(1:3); stem(1:3); errorbar(1:3, 1:3); quiver(1, 1, 1, 1); scatter(1:3, 1:3);
animatedline(1:2, 1:2); bar(1:3); area(1:3); histogram(1:3); rectangle; xline(1, '-', 'a');
patch([0 1 1], [0 0 1], [1 2 3], 'Marker', 'o'); text(1, 1, 'a', 'EdgeColor', 'k'); legend;
nexttile; imagesc(magic(3)); colorbar('TickLabels', {'a'});
hold on; contour(magic(3), 'ShowText', 'on'); legend('a');
nexttile; surf(magic(3), 'Marker', 'o'); legend('a');
figure; axes('Position', [.1 .1 .6 .8]); plot(1:2);
legend('a', 'Position', [.2 .2 .1 .1]); colorbar('Position', [.8 .1 .1 .8]);
for name = {'line', 'arrow', 'doublearrow', 'rectangle', 'ellipse'}, annotation(name{1}); end
annotation('textarrow', 'String', 'a'); annotation('textbox', 'String', 'a');
"""
# For each reason why the renderer does not read a property, patterns of ``kind.Property``.
EXEMPTIONS = {
    "It concerns the mouse, the keyboard or the window manager": """
        *Fcn *.HitTest *.PickableParts *.Selected *.Interruptible axes.Toolbar figure.MenuBar
        figure.ToolBar figure.Resize figure.Window* figure.Pointer figure.DockControls
        figure.CurrentCharacter figure.IntegerHandle
    """,
    "It tunes MATLAB's own renderer or layout engine": """
        *.EraseMode *Smoothing figure.Renderer figure.DoubleBuffer figure.BackingStore
        axes.SortMethod axes.LooseInset axes.ActivePositionProperty axes.PositionConstraint
    """,
    "It holds data for the script": "*.Tag *.UserData *DataSource figure.FileName root.*",
    "It is computed for get, or applied by set": """
        axes.TightInset axes.TitleFontWeight bar.?EndPoints legend.String figure.Number
        histogram.Bin* histogram.NumBins histogram.Values
    """,
    "Plotting and search functions read it": """
        *.NextPlot *.HandleVisibility axes.ColorOrder* figure.CurrentAxes figure.Visible
        tiledlayout.GridSize
    """,
    "The renderer reads it through vars": "tiledlayout.Title tiledlayout.?Label",
    "print and saveas read it": "figure.PaperPosition* figure.PaperUnits",
    "It describes the printer's page; a saved file holds only the figure": """
        figure.PaperSize figure.PaperType
    """,
    "The object has no such part": """
        *shape.Clipping colorbar.Clipping figure.Clipping legend.Clipping tiledlayout.Clipping
        tiledlayout.Visible lineshape.Head*
    """,
    "Creating a light gives a warning": "light.*",
    "The manual lists it: 3-D axes have no minor grid": "axes.ZMinorGrid",
    "Setting it gives a warning": " ".join(f"*.{name}" for name in UNSUPPORTED),
}
PATTERNS = [pattern for patterns in EXEMPTIONS.values() for pattern in patterns.split()]


def find_unread_properties(monkeypatch):
    """Render SCENE, and return ``kind.Property`` for each property that the renderer skips."""
    read = defaultdict(set)
    draw_window = figure.render_window

    def record_read(node, name):
        read[object.__getattribute__(node, "kind")].add(name)
        return object.__getattribute__(node, name)

    def draw_traced_window(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(GraphicsObject, "__getattribute__", record_read, raising=False)
            return draw_window(*arguments)

    monkeypatch.setattr(figure, "render_window", draw_traced_window)
    run_text(SCENE)
    return {f"{kind}.{name}" for kind in DEFAULTS for name in DEFAULTS[kind].keys() - read[kind]}


def remove_exempt(names):
    return {name for name in names if not any(fnmatchcase(name, pattern) for pattern in PATTERNS)}


def test_renderer_reads_every_property(monkeypatch):
    unread = find_unread_properties(monkeypatch)
    assert remove_exempt(unread) == set()
    assert [p for p in PATTERNS if not any(fnmatchcase(name, p) for name in unread)] == []


def test_checker_reports_injected_property(monkeypatch):
    monkeypatch.setitem(DEFAULTS["stem"], "Curvature", 0.0)  # read for rectangles, but not stems
    assert remove_exempt(find_unread_properties(monkeypatch)) == {"stem.Curvature"}
