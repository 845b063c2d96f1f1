"""Tests that graphics builtins set the expected properties, as read by a script."""

import numpy as np
import pytest

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.graphics import figure_manager
from nnclone.mscript.runner import run_text


@pytest.fixture(autouse=True)
def disable_rendering(monkeypatch):
    """Skip rendering, which test_render.py covers."""
    monkeypatch.setattr(figure_manager.FigureManager, "render_pending", lambda self: None)


def evaluate_script(script):
    value = run_text(script)["a"]
    return value.squeeze().tolist() if isinstance(value, np.ndarray) else value


CASES = {
    # Lines and their styles
    "h = plot([4 5 6]); a = [h.XData h.YData];": [1, 2, 3, 4, 5, 6],
    "a = numel(plot(1:3, ones(2, 3), 1:3, ones(3, 4)));": 6,
    "h = plot([1 2; 3 4]); a = h(2).YData;": [2, 4],
    "h = plot([1i 2]); a = [h.XData h.YData];": [0, 2, 1, 0],
    "a = numel(plot(1, [1 2 3], 'o'));": 3,
    "a = isempty(plot([]));": True,
    "a = get(plot(1, 'r-.'), {'LineStyle', 'Marker'});": ["-.", "none"],
    "a = get(plot(1, 'r.-'), {'LineStyle', 'Marker'});": ["-", "."],
    "a = get(plot(1, 'black square'), {'LineStyle', 'Marker'});": ["none", "square"],
    "a = get(plot(1, 'linewi', 3), 'LINEWIDTH');": 3,
    "a = get(plot(1, 'Color', '#ff0033'), 'Color');": [1, 0, 0.2],
    "plot(1); hold on; plot(1, 'r'); a = get(plot(1), 'Color');": [0.85, 0.325, 0.098],
    "h = plot(1:3); h.YData(2) = 9; a = h.YData;": [1, 9, 3],
    "y = 1:3; h = plot(y); y(1) = 7; a = h.YData;": [1, 2, 3],
    "h = plot(1:3); set(h, 'YData', 1:20); a = xlim;": [0, 20],
    "h = zeros(1, 2); h(2) = plot(1); set(h(2), 'Tag', 'x'); a = get(h(2), 'Tag');": "x",
    "h = animatedline; addpoints(h, 1, 2); addpoints(h, 3, 4); a = getpoints(h);": [1, 3],
    "[a, y] = stairs([1 2 4], [5 6 7]);": [1, 2, 2, 4, 4],
    "errorbar([1 2], [1 2], [1 3]); axis tight; a = ylim;": [-1, 5],
    # Limits and ticks
    "plot(0:0.1:6.28, sin(0:0.1:6.28)); a = axis;": [0, 7, -1, 1],
    "plot(1:30); a = [xlim xticks];": [0, 30, 0, 5, 10, 15, 20, 25, 30],
    "plot([3 3 NaN Inf]); a = ylim;": [2, 4],
    "semilogy([0 0.02 30]); a = ylim;": [0.01, 100],
    "plot(1:5); xlim([-inf 3]); a = axis;": [1, 3, 1, 4],
    "plot(1:5); axis manual; hold on; plot(1:50); a = xlim;": [1, 5],
    "plot(1); axis([0 1 2 3]); plot(1:5); a = xlim('mode');": "auto",
    "imagesc(ones(2, 3)); a = axis;": [0.5, 3.5, 0.5, 2.5],
    "imagesc([1 5]); a = caxis;": [1, 5],
    "imshow(uint8([1 5])); a = caxis;": [0, 255],
    "plot3(1, 1, 1); [az, el] = view; a = [az el];": [-37.5, 30],
    "hold on; plot3(1, 1, 1); a = get(gca, 'View');": [0, 90],
    "view([1 0 0]); a = get(gca, 'View');": [90, 0],
    "ax = gca; ax.XAxis.Limits = [2 3]; a = xlim;": [2, 3],
    "grid; grid minor; grid off; a = get(gca, {'XGrid', 'YMinorGrid'});": ["off", "off"],
    # Figures and axes
    "figure(3); figure; figure; a = get(gcf, 'Number');": 2,
    "figure(1); figure(2); figure(3); figure(1); close; a = get(gcf, 'Number');": 3,
    "figure('Name', 'x'); close x; a = isempty(get(0, 'Children'));": True,
    "figure(1); h = waitbar(0, 'wait'); waitbar(1, h); a = gcf == figure(1); close(h);": True,
    "h = plot(1); plot(2); a = ishandle(h);": False,
    "h = plot(1); hold; plot(2); delete(h); a = numel(get(gca, 'Children'));": 1,
    "h = subplot(211); subplot(2, 1, 2); a = h == subplot(2, 1, 1);": True,
    "subplot(221); subplot(222); subplot 224; subplot(2,1,1); a = numel(allchild(gcf));": 2,
    "a = get(gca, 'Position');": [0.13, 0.11, 0.775, 0.815],
    "set(gcf, 'Units', 'inches'); p = get(gcf, 'Position'); a = p(3) * 96;": 560,
    "set(0, 'DefaultLineLineWidth', 2); a = get(plot(1), 'LineWidth');": 2,
    "yyaxis left; plot(1:5); yyaxis right; plot(10:10:50); yyaxis left; a = ylim;": [1, 5],
    "ax = plotyy(1:2, 1:2, 1:2, [10 50]); a = ax(2).YLim;": [10, 50],
    "plot(1, 'r'); hold on; plot(2, 'b'); a = get(findobj('Color', 'b'), 'YData');": 2,
    # Labels
    "title({'a', 2.5}); t = get(gca, 'Title'); a = t.String;": ["a", "2.5"],
    "ax = gca; ax.XLabel.String = 'x'; a = get(get(ax, 'XLabel'), 'String');": "x",
    "title('old'); plot(1); a = get(get(gca, 'Title'), 'String');": "",
    "h = text(1:2, 1:2, {'a', 'b'}); a = h(2).String;": "b",
    "plot(eye(3)); a = get(legend('a', 'b'), 'String');": ["a", "b"],
    "plot(eye(2)); a = get(legend({'a', 'b'}, 'Location', 'NW'), 'Location');": "northwest",
    "plot(eye(2)); a = get(legend(['a '; 'bc'], 4), {'Location'});": "southeast",
    "h = plot(eye(3)); legend(h([3 1]), 'c', 'a'); a = h(3).DisplayName;": "c",
    "plot(eye(2)); a = get(legend('show'), 'String');": ["data1", "data2"],
    'plot(eye(2)); a = get(legend(["x" "y"]), "String");': ["x", "y"],
    "plot(1, 'DisplayName', 'u'); l = legend; hold on; plot(2, 'Disp', 'v'); a = l.String;": [
        "u",
        "v",
    ],
    "plot(eye(2)); a = get(legend('Position', 'Color'), 'String');": ["Position", "Color"],
    "h = plot(eye(2)); h(1).Annotation.LegendInformation.IconDisplayStyle = 'off'; "
    "legend('x'); a = h(2).DisplayName;": "x",
    "plot(730486 + [0 9], 1:2); xticks(730490); datetick('x', 'dd/mm'); a = xticklabels;": "05/01",
    # Charts
    "h = plot(4); c = copyobj(h, axes); c.YData = 5; a = [h.YData c.YData];": [4, 5],
    "h = qqplot([3 1 2], [20 30 10]); a = [h(1).XData h(1).YData];": [1, 2, 3, 10, 20, 30],
    "bar(categorical({'b', 'a'}), [1 2]); a = xticklabels;": ["a", "b"],
    "b = bar([1 2; 3 4], 'stacked'); a = b(2).YEndPoints;": [3, 7],
    "b = bar([1 2; 3 4]); a = b(1).XEndPoints;": [6 / 7, 13 / 7],
    "h = histogram([1 2 2 3], [0 2 4], 'Normalization', 'pdf'); a = h.Values;": [0.125, 0.375],
    "h = histogram(1:10); h.NumBins = 2; a = h.Values;": [5, 5],
    "a = hist([1 1 2 4], 3);": [3, 0, 1],
    "h = pie([1 3]); a = h(4).String;": "75%",
    "boxplot([1 2 3 4 100]); a = get(findobj('Tag', 'Outliers'), 'YData');": 100,
    "a = get(patch([0 1 1], [0 0 1], 'r'), 'FaceColor');": [1, 0, 0],
    "c = contourc([0 0; 2 2], [1 1]); a = sort(c(:))';": [1, 1, 1.5, 1.5, 2, 2],
    "h = fplot(@(x) x^2, [0 3]); a = h.YData(end);": 9,
    "h = ezplot('t^2 + 1', [0 2]); a = h.YData(end);": 5,
    "plot([1 2 3], [3 5 7], 'o'); h = lsline; a = h.YData;": [3, 7],
    "a = imhist(uint8([0 0 255]), 2);": [2, 1],
    "c = confusionchart([1 1 2], [1 2 2]); a = c.NormalizedValues;": [[1, 1], [0, 1]],
    "colormap(gray(2)); a = colormap;": [[0, 0, 0], [1, 1, 1]],
    "a = jet(4);": [[0, 0.5, 1], [0.5, 1, 0.5], [1, 0.5, 0], [0.5, 0, 0]],
    # The toolbox
    "a = isempty(plotpc([], 0));": True,
    "plotconfusion(categorical([3 5]), categorical([5 5])); a = xticklabels;": ["3", "5"],
    "plotpv([0 1; 0 1], [0 1]); h = plotpc([1 1], -1); h = plotpc([1 1], -2, h); "
    "a = [numel(findobj(gca, 'type', 'line')) h.XData + h.YData];": [3, 2, 2],
    "[m, b, r] = postreg([3 5 7], [1 2 3]); a = [m b r];": [2, 1, 1],
}


@pytest.mark.parametrize("script", CASES)
def test_graphics_call_sets_expected_properties(script):
    actual, expected = evaluate_script(script), CASES[script]
    if np.asarray(expected).dtype.kind in "fi":
        assert np.shape(actual) == np.shape(expected) and np.allclose(
            actual, expected, 1e-12, 1e-12
        )
    else:
        assert actual == expected


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("plot(1:3, 1:4)", "same length, but plot got 1x3 and 1x4"),
        ("plot(1, 'rq')", "neither a line style"),
        ("plot({1})", "cell2mat"),
        ("xlim([2 1])", "low < high"),
        ("subplot(2, 2, 5)", "has 1 to 4"),
        ("subplot(1e4, 1e4, 1)", "expected 1 to 2500"),
        ("surf(1:3, 1:3, 1:3)", "takes a matrix"),
        ("surf(1:2, 1:3, ones(2, 3))", "a row for each y"),
        ("h = plot(1); clf; set(h, 'Color', 'r')", "has been deleted"),
        ("close(7)", "is 7"),
        ("colormap jett", "Did you mean 'jet'"),
        ("scatter(1:3, 1:3, 1:2)", "2 sizes for 3 points"),
        ("plot(1); saveas(gcf, 'x.doc')", "cannot be saved as 'doc'"),
        ("plotconfusion([1 0], [1 0 1])", "must match"),
    ],
)
def test_invalid_call_reports_line_and_cause(script, message):
    with pytest.raises(ScriptError, match=f"line 1: .*{message}"):
        run_text(script)
