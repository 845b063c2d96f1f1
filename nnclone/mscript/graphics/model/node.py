"""The nodes of the scene graph: their stored state and their position in the tree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from nnclone.core.arrays import Array

# The right axes of a yyaxis pair stores these properties; the left axes stores all others.
PER_SIDE_PREFIXES = ("Y", "Children", "ColorOrder", "Type", "Parent", "Tag", "UserData")


class GridCell(NamedTuple):
    """The size of a subplot grid, and the rows and columns that one axes spans."""

    row_count: int
    column_count: int
    row_span: range
    column_span: range

    def overlaps(self, other: GridCell) -> bool:
        return all(
            span.start * other_size < other_span.stop * size
            and other_span.start * size < span.stop * other_size
            for span, size, other_span, other_size in (
                (self.row_span, self.row_count, other.row_span, other.row_count),
                (self.column_span, self.column_count, other.column_span, other.column_count),
            )
        )


FULL_FIGURE = GridCell(1, 1, range(1), range(1))


@dataclass
class ToolboxPlot:
    """A call of the toolbox plot `name`. ``draw(figure=...)`` draws it with matplotlib."""

    name: str
    draw: Callable[..., Any]
    canvas: Any = None  # a matplotlib figure that already shows the plot, until it is rendered
    panel_index: int | None = None  # of the only panel to show, after ``subplot`` has selected one


@dataclass
class DataExtent:
    """The cached data of the first `child_count` items of `children`, for automatic limits."""

    children: list[Any]
    points: Array  # of the visible children, with a row for each of x, y and z
    child_count: int = 0
    max_serial_number: int = 0
    has_only_lines: bool = True
    bar_axes: str = ""  # X, Y or both: the category axis of each bar chart or histogram


class SceneNode:
    """A scene graph node. Capitalized attributes are MATLAB properties; the rest are internal."""

    kind: str
    parent: Any
    children: list[Any]
    deleted = False
    number: float | None = None
    icon_display_style = "on"  # "off" excludes the object from legends
    serial_number = 0  # increases in the order in which nodes are attached to their parents
    # Of an axes:
    extent: DataExtent | None = None  # cached by `limits`
    cell = FULL_FIGURE
    left_axes: Self | None = None  # the axes whose x axis this one shares
    toolbox_plots: Sequence[ToolboxPlot] = ()
    linked_axes: Mapping[str, Sequence[Self]] = {}  # by limit property, the axes that share it
    ColorOrderIndex: float
    has_unsaved_content = False  # no file or snapshot shows its current content
    # Of a contour plot, from clabel:
    label_levels: Array | None = None
    label_text: Self | None = None
    # Of a figure:
    CurrentAxes: Any
    axes_defaults: Mapping[str, Any] = {}  # the initial properties of its axes, from colororder
    revision = 0

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    def find_ancestor(self, kind: str) -> Any:
        node: Any = self
        while node is not None and node.kind != kind:
            node = node.parent
        return node

    def mark_modified(self) -> None:
        """Increment the revision of the figure, so that its window is rendered again."""
        extent = self.parent and self.parent.extent
        if extent and 0 < self.serial_number <= extent.max_serial_number:
            self.parent.extent = None
        if figure := self.find_ancestor("figure"):
            figure.revision += 1

    def get_property_owner(self, name: str) -> Self:
        """Return the node that stores the property `name`: either `self` or its left axes."""
        return self.left_axes if self.left_axes and not name.startswith(PER_SIDE_PREFIXES) else self

    def get_sides(self) -> list[Self]:
        """Return all axes that share the x axis of this axes, starting with the left axes."""
        left_axes = self.left_axes or self
        return [left_axes, *(axes for axes in self.parent.children if axes.left_axes is left_axes)]


def has_error_surface(axes: SceneNode) -> bool:
    """Return whether `axes` shows the plot of ``plotes``, or one of its panels."""
    return any(plot.name == "plotes" for plot in axes.toolbox_plots)
