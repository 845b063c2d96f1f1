"""The toolbox's plots."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.history import list_axes
from nnclone.mscript.graphics.model import limits
from nnclone.mscript.graphics.model.colors import parse_color_name
from nnclone.mscript.graphics.model.conversion import get_category_names, to_text_lines
from nnclone.mscript.graphics.model.node import FULL_FIGURE, ToolboxPlot, has_error_surface
from nnclone.mscript.graphics.model.objects import GraphicsObject
from nnclone.mscript.graphics.plot_arguments import (
    PlotCall,
    create_data_properties,
    get_handle_result,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    MatlabObject,
    Value,
    describe_value,
    get_class,
    get_shape,
    is_text,
    to_scalar,
    to_text,
)
from nnclone.mscript.semantics.warnings import warn
from nnclone.plots import (
    classification,
    diagram,
    regression,
    series,
    som,
    surface,
    training_record,
    vectors,
    weights,
)
from nnclone.plots.support.figures import PlotFigure
from nnclone.plots.support.plot_spec import PlotSpec, Trace

from .conversion import to_argument

MARKERS = {"s": "square", "D": "diamond", "d": "diamond", "p": "pentagram", "h": "hexagram"}

NO_SIMULINK_MESSAGE = (
    "nnclone has no Simulink, so gensim only draws the network. genFunction exports it as code."
)


def _to_plot_argument(value: Value) -> Any:
    """Convert `value` to an argument of a Python plot. ``[]`` selects the default."""
    return None if get_shape(value) == (0, 0) and not is_text(value) else to_argument(value)


def _convert_arguments(function: Callable[..., Any], *arguments: Value) -> list[Any]:
    """Validate the number of `arguments` for `function`, and convert them."""
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError as error:
        raise TypeError(f"{function.__name__} got {len(arguments)} arguments: {error}.") from None
    return list(map(_to_plot_argument, arguments))


def _draw_plot(function: Callable[..., Any], *arguments: Value) -> tuple[ToolboxPlot, Any]:
    """Draw `function` offscreen, and return the plot and the function's result.

    Drawing at the call reports an error at the script's line. The renderer reuses the drawing.
    """
    draw = partial(function, *_convert_arguments(function, *arguments))
    plot = ToolboxPlot(function.__name__, draw, PlotFigure())
    return plot, draw(figure=plot.canvas)


def _attach_plot(plot: ToolboxPlot) -> GraphicsObject:
    """Replace the current subplot, or else the whole figure, by `plot`. Return the figure."""
    figure = get_figure_manager().get_current_figure()
    if figure.CurrentAxes is None or figure.CurrentAxes.cell == FULL_FIGURE:
        figure.clear(reset=False)
    else:
        plot.canvas = None  # matplotlib cannot move axes into a subfigure
    axes = get_figure_manager().get_current_axes()
    axes.clear(reset=True)
    axes.toolbox_plots, axes.has_unsaved_content = [plot], True
    return figure


def _bind_figure_plot(function: Callable[..., Any]) -> Callable[..., Value]:
    """Create the builtin for `function`, which draws a complete matplotlib figure."""

    def draw(first: Value, *arguments: Value, nargout: int) -> Value:
        plot, _ = _draw_plot(function, first, *arguments)
        return get_handle_result(nargout, [_attach_plot(plot)])

    return draw


plotperf = builtin(_bind_figure_plot(training_record.plotperf))
plotperform = builtin(_bind_figure_plot(training_record.plotperform))
plottrainstate = builtin(_bind_figure_plot(training_record.plottrainstate))
plotregression = builtin(_bind_figure_plot(regression.plotregression))
ploterrhist = builtin(_bind_figure_plot(regression.ploterrhist))
plotroc = builtin(_bind_figure_plot(classification.plotroc))
plotes = builtin(_bind_figure_plot(surface.plotes))
plotsomtop = builtin(_bind_figure_plot(som.plotsomtop))
plotsomnc = builtin(_bind_figure_plot(som.plotsomnc))
plotsomnd = builtin(_bind_figure_plot(som.plotsomnd))
plotsomhits = builtin(_bind_figure_plot(som.plotsomhits))
plotsomplanes = builtin(_bind_figure_plot(som.plotsomplanes))
plotwb = builtin(_bind_figure_plot(weights.plotwb))
hintonw = builtin(_bind_figure_plot(weights.hintonw))
hintonwb = builtin(_bind_figure_plot(weights.hintonwb))
plotresponse = builtin(_bind_figure_plot(series.plotresponse))
ploterrcorr = builtin(_bind_figure_plot(series.ploterrcorr))
plotinerrcorr = builtin(_bind_figure_plot(series.plotinerrcorr))


@builtin
def plotconfusion(first: Value, *arguments: Value, nargout: int) -> Value:
    data = [first, *arguments]
    categorical_indices = [k for k, x in enumerate(data) if get_class(x) == "categorical"]
    names = list(dict.fromkeys(n for k in categorical_indices for n in get_category_names(data[k])))
    for k in categorical_indices:
        data[k] = np.equal.outer(names, to_text_lines(data[k])).astype(float)
    figure = _bind_figure_plot(classification.plotconfusion)(*data, nargout=1)
    if names:
        figure.CurrentAxes.XTickLabel = figure.CurrentAxes.YTickLabel = names
    return figure if nargout else None


@builtin
def plotfit(net: Value, inputs: Value, *arguments: Value, nargout: int) -> Value:
    if get_shape(inputs)[0] > 1:  # generated scripts always call it, and MATLAB continues
        warn("plotfit draws one input only. For several, use plotregression.")
        return get_handle_result(nargout, [get_figure_manager().get_current_figure()])
    return _bind_figure_plot(regression.plotfit)(net, inputs, *arguments, nargout=nargout)


@builtin
def postreg(outputs: Value, targets: Value, option: Value = "") -> Value:
    if is_text(option) and to_text(option).lower() == "hide":
        return regression.postreg(_to_plot_argument(outputs), _to_plot_argument(targets), "hide")
    plot, coefficients = _draw_plot(regression.postreg, outputs, targets)
    _attach_plot(plot)
    return coefficients


def _draw_error_point(w: float, b: float, e: float, extends_path: bool, *, figure: Any) -> None:
    surface.plotep(w, b, e, figure if extends_path else None, figure=figure)


@builtin
def plotep(w: Value, b: Value, e: Value, previous: Value = None, *, nargout: int) -> Value:
    axes = get_figure_manager().get_current_axes()
    if not has_error_surface(axes):
        raise ValueError("plotep marks a point on an error surface. Call plotes first.")
    point = to_scalar(w, "W"), to_scalar(b, "B"), to_scalar(e, "E")
    plot = ToolboxPlot("plotep", partial(_draw_error_point, *point, previous is not None))
    for panel in list_axes(axes.parent):
        if has_error_surface(panel) and panel.toolbox_plots[0].draw is axes.toolbox_plots[0].draw:
            panel.toolbox_plots = [*panel.toolbox_plots, plot]
    axes.mark_modified()
    return get_handle_result(nargout, [GraphicsObject("line", axes)])


def _add_traces(axes: GraphicsObject, traces: list[Trace]) -> list[GraphicsObject]:
    return [
        axes.add(
            "line",
            **create_data_properties(list(trace.points)),
            Color=parse_color_name(trace.color),
            LineStyle=trace.line,
            LineWidth=trace.width,
            Marker=MARKERS.get(trace.marker, trace.marker),
            MarkerSize=trace.size * (1.4 if trace.marker == "." else 1),
        )
        for trace in traces
    ]


def _bind_line_plot(
    function: Callable[..., Any], create_spec: Callable[..., PlotSpec]
) -> Callable[..., Value]:
    """Create the builtin for `function`, whose lines are added to the axes as by ``plot``."""

    def draw(first: Value, *arguments: Value, nargout: int) -> Value:
        spec = create_spec(*_convert_arguments(function, first, *arguments))
        axes = PlotCall(function.__name__, None, [], set(), []).prepare_axes(spec.is_3d)
        lines = _add_traces(axes, spec.traces)
        axes.update([("Title", spec.title)] if spec.title else [])
        axes.update(zip(("XLabel", "YLabel", "ZLabel"), spec.labels, strict=False))
        if spec.limits is not None:
            axes.update(zip(("XLim", "YLim", "ZLim"), spec.limits, strict=False))
        if spec.has_equal_aspect:
            axes.DataAspectRatio = (1.0, 1.0, 1.0)
        return get_handle_result(nargout, lines)

    return draw


plotpv = builtin(_bind_line_plot(vectors.plotpv, vectors.create_plotpv_spec))
plotvec = builtin(_bind_line_plot(vectors.plotvec, vectors.create_plotvec_spec))
plotv = builtin(_bind_line_plot(vectors.plotv, vectors.create_plotv_spec))
plotchar = builtin(_bind_line_plot(vectors.plotchar, vectors.create_plotchar_spec))
plotsom = builtin(_bind_line_plot(som.plotsom, som.create_plotsom_spec))
plotsompos = builtin(_bind_line_plot(som.plotsompos, som.create_plotsompos_spec))


@builtin
def plotpc(w: Value, b: Value, previous: Value = None, *, nargout: int) -> Value:
    axes = get_figure_manager().get_current_axes()
    axis_limits = np.array([limits.get_limits(axes, axis) for axis in "XYZ"])
    traces = vectors.create_boundary_traces(w, b, axis_limits)
    for line in [] if previous is None else get_figure_manager().resolve_handles(previous):
        line.delete()
    axes.XLim, axes.YLim = map(tuple, axis_limits[:2].tolist())
    return get_handle_result(nargout, _add_traces(axes, traces))


def view_network(net: MatlabObject, nargout: int) -> Value:
    plot = ToolboxPlot("view", partial(diagram.view, _to_plot_argument(net)))
    get_figure_manager().add_tool_window(plot)
    return get_handle_result(nargout, [GraphicsObject("figure", get_figure_manager().root)])


@builtin
def gensim(net: Value, *_simulink_options: Value, nargout: int) -> Value:
    """Draw the diagram of `net` instead of a Simulink model, so that the script can continue."""
    if not hasattr(getattr(net, "to_python", bool)(), "layerConnect"):
        raise TypeError(f"gensim got a {describe_value(net)}; expected a network.")
    view_network(net, 0)
    warn(NO_SIMULINK_MESSAGE)
    return ("untitled", "Neural Network")[:nargout]
