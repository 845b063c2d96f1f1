"""Heat maps and confusion charts."""

from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape
from nnclone.mscript.graphics.model.colors import BLACK, DARK_GRAY, WHITE
from nnclone.mscript.graphics.model.conversion import (
    match_choice,
    to_on_off,
    to_real_array,
    to_text_lines,
)
from nnclone.mscript.graphics.model.objects import GraphicsObject
from nnclone.mscript.graphics.plot_arguments import PlotCall, parse_property_pairs
from nnclone.mscript.semantics.options import is_vector, split_at_text
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import MatlabObject, Value, as_array, to_text

from ..text.formatting import format_values
from .images import IMAGE_AXES_PROPERTIES

BLUE_COLORMAP = np.linspace([0.94, 0.96, 0.99], [0, 0.447, 0.741], 256)
MAX_LABELED_CELLS = 900
NORMALIZATION_AXES = {"row-normalized": 1, "column-normalized": 0, "total-normalized": None}


class Chart(MatlabObject):
    """A chart of a matrix as colored cells. It delegates undefined properties to its axes."""

    class_name = "matlab.graphics.chart"

    def __init__(self, function_name: str, table: Array, **properties: Value) -> None:
        self.table = table
        self.properties: dict[str, Value] = {
            "CellLabelFormat": "%.4g",
            "ColorbarVisible": "off",
            "GridVisible": "on",
        }
        self.properties |= {
            "Normalization": "absolute",
            "RowSummary": "off",
            "ColumnSummary": "off",
        }
        self.properties |= properties
        self.axes = PlotCall(function_name, None, [], set(), []).prepare_axes(
            **IMAGE_AXES_PROPERTIES, Colormap=BLUE_COLORMAP
        )

    def _resolve_property_name(self, name: str) -> str:
        name = {"colorlimits": "CLim"}.get(name.lower(), name)
        return next(
            (
                property_name
                for property_name in self.properties
                if property_name.lower() == name.lower()
            ),
            name,
        )

    def get_field(self, name: str) -> Value:
        if name in ("ColorData", "NormalizedValues"):
            return self._normalize_table()
        name = self._resolve_property_name(name)
        return self.properties[name] if name in self.properties else self.axes.get_field(name)

    def with_field(self, name: str, value: Value) -> Chart:
        if (name := self._resolve_property_name(name)) in self.properties:
            self.properties[name] = value
        else:
            self.axes.with_field(name, value)
        return self.rebuild()

    def _normalize_table(self) -> Array:
        normalization = match_choice(
            self.properties["Normalization"], ["absolute", *NORMALIZATION_AXES], "Normalization"
        )
        return self.table / (
            self.table.sum(NORMALIZATION_AXES[normalization], keepdims=True)
            if normalization in NORMALIZATION_AXES
            else 1
        )

    def _add_cell_label(self, x: float, y: float, label: str, **style: Any) -> None:
        size = float(np.clip(110 / max(self.table.shape), 4, 10))
        style |= {"HorizontalAlignment": "center", "FontSize": size, "Interpreter": "none"}
        self.axes.add("text", Position=(x + 1.0, y + 1.0, 0.0), String=[label], **style)

    def _add_summary(self, name: str, axis: int) -> int:
        """Add the summary `name` along `axis`: the correct count or rate of each class.

        Return the number of rows or columns added, 0 or 1.
        """
        normalization = match_choice(
            self.properties[name], ["off", "absolute", *NORMALIZATION_AXES], name
        )
        totals = self.table.sum() if normalization == "total-normalized" else self.table.sum(axis)
        for k, correct_count in enumerate(self.table.diagonal() if normalization != "off" else []):
            fraction = correct_count / np.resize(totals, len(self.table))[k]
            position = (len(self.table), k) if axis else (k, len(self.table))
            self._add_cell_label(
                *position,
                f"{correct_count:g}" if normalization == "absolute" else f"{fraction:.1%}",
            )
        return 0 if normalization == "off" else 1

    def _add_grid_lines(self) -> None:
        row_count, column_count = self.table.shape
        if self.table.size <= MAX_LABELED_CELLS:  # denser lines would hide the cells
            segments = [[(k, 0), (k, row_count)] for k in range(column_count + 1)]
            segments += [[(0, k), (column_count, k)] for k in range(row_count + 1)]
            x, y = np.array([p for ends in segments for p in (*ends, (np.nan, np.nan))]).T + 0.5
            self.axes.add("line", XData=x, YData=y, Color=DARK_GRAY)

    def rebuild(self) -> Chart:
        axes, values = self.axes, self._normalize_table()
        axes.children = []
        axes.add("image", CData=values, CDataMapping="scaled")
        is_dark = values > (np.nanmin(values) + 0.6 * (np.nanmax(values) - np.nanmin(values)))
        for (row, column), value in np.ndenumerate(
            values if values.size <= MAX_LABELED_CELLS else []
        ):
            label = format_values(to_text(self.properties["CellLabelFormat"]), [float(value)])
            text_color = WHITE if is_dark[row, column] and axes.Colormap is BLUE_COLORMAP else BLACK
            self._add_cell_label(column, row, label, Color=text_color)
        if to_on_off(self.properties["GridVisible"], "GridVisible") == "on":
            self._add_grid_lines()
        summary_sizes = self._add_summary("RowSummary", 1), self._add_summary("ColumnSummary", 0)
        for axis, count, summary_size in zip("XY", values.shape[::-1], summary_sizes, strict=True):
            names = to_text_lines(
                self.properties.get(f"{axis}DisplayLabels", np.arange(1.0, count + 1))
            )
            if len(names) != count:
                raise ValueError(
                    f"There are {len(names)} labels for a {format_shape(values)} table."
                )
            step = -(-count // 30)
            axis_properties = {"Tick": np.arange(1.0, count + 1, step), "TickLabel": names[::step]}
            axis_properties["Lim"] = (0.5, count + summary_size + 0.5)
            vars(axes).update({axis + name: value for name, value in axis_properties.items()})
        has_colorbar = to_on_off(self.properties["ColorbarVisible"], "ColorbarVisible") == "on"
        axes.Colorbar, axes.TickDir = (
            GraphicsObject("colorbar", axes) if has_colorbar else None,
            "none",
        )
        return self


def _finish_chart(chart: Chart, pairs: list[tuple[str, Value]], nargout: int) -> Value:
    chart.rebuild()
    for name, value in pairs:
        chart.with_field(name, value)
    return chart if nargout else None


@builtin
def heatmap(*arguments: Value, nargout: int) -> Value:
    data, remaining = split_at_text(arguments)
    if len(data) not in (1, 3) or not to_real_array(data[-1], "heatmap's data").size:
        raise TypeError("heatmap takes a matrix, or the labels of x and of y and a matrix.")
    table = to_real_array(data[-1])
    x, y = data[:-1] or [np.arange(1.0, n + 1)[None] for n in table.shape[::-1]]
    chart = Chart("heatmap", table, XDisplayLabels=x, YDisplayLabels=y, ColorbarVisible="on")
    return _finish_chart(chart, parse_property_pairs(remaining, "heatmap"), nargout)


@builtin
def confusionchart(first: Value, *arguments: Value, nargout: int) -> Value:
    data, remaining = split_at_text([first, *arguments])
    is_matrix = isinstance(first, np.ndarray) and first.dtype.kind in "fiu" and not is_vector(first)
    if not is_matrix:
        data = get_builtin("confusionmat")(*data, nargout=2)
    table = to_real_array(data[0])
    if table.shape != table.shape[::-1] or not table.size:
        raise ValueError(f"The confusion matrix is {format_shape(table)}; expected a square one.")
    names = data[1] if len(data) > 1 else np.arange(1.0, len(table) + 1)[None]
    chart = Chart("confusionchart", table, XDisplayLabels=names, YDisplayLabels=names)
    chart.properties["ClassLabels"] = as_array(names).reshape(-1, 1)
    labels = [("XLabel", "Predicted Class"), ("YLabel", "True Class")]
    return _finish_chart(
        chart, [*labels, *parse_property_pairs(remaining, "confusionchart")], nargout
    )
