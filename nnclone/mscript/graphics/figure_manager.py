"""The figure manager, which tracks a session's open figures and schedules their rendering."""

import itertools
import sys
import time
from functools import cached_property
from typing import Any

from nnclone.plots.support import display

from ..semantics.session import get_session
from ..semantics.values import OBJECTS, Value, as_array, describe_value, get_elements
from ..semantics.warnings import warn
from .history import FigureHistory, has_visible_content, list_axes, mark_saved
from .model.conversion import resolve_property_name, to_property_value
from .model.node import FULL_FIGURE, GridCell, ToolboxPlot
from .model.objects import GraphicsObject, LegendEntry, objects_by_number
from .model.properties import DEFAULTS, UNSUPPORTED

MIN_FRAME_SECONDS = 0.04  # between redraws, which also take at most half of the run time
OMITTED_FRAMES_MESSAGE = "{} more figures from an animation or a loop were omitted."


class FigureManager:
    """The root of a session's scene graph, with its property defaults and pyplot windows."""

    def __init__(self) -> None:
        self.defaults: dict[str, dict[str, Any]] = {}
        self.history = FigureHistory()
        self.tool_history = FigureHistory()  # toolbox windows, which a script cannot draw in
        self.manager = self  # every object, including the root, reads `manager` from its parent
        self.root = GraphicsObject("root", self)  # type: ignore[arg-type]
        self.root.parent, self.root.number = None, 0.0
        self.used_numbers: set[float] = set()
        # For each figure, its matplotlib figure and the revision that it shows.
        self.windows: dict[GraphicsObject, tuple[Any, int]] = {}
        self.next_frame_time = 0.0
        self.warned_features: set[str] = set()

    def warn_unsupported(self, feature: str) -> None:
        """Report once per run a cosmetic `feature` that is not rendered; the script continues."""
        self.warn_ignored(f"{feature} is not supported; figures are drawn without it.")

    def warn_ignored(self, message: str) -> None:
        if message not in self.warned_features:
            self.warned_features.add(message)
            warn(message, "nnclone:graphics")

    def check_supported(self, name: str, value: Value) -> None:
        if name in UNSUPPORTED and not (type(value) is str and value.lower() == UNSUPPORTED[name]):
            self.warn_unsupported(f"The property {name}")

    @property
    def figures(self) -> list[GraphicsObject]:
        """Return the open figures, with the most recently selected figure last."""
        return self.root.children

    def find_figure(self, number: float) -> GraphicsObject | None:
        return next((figure for figure in self.figures if figure.number == number), None)

    def create_figure(self, number: float | None = None) -> GraphicsObject:
        if number is None:
            open_numbers = {figure.number for figure in self.figures}
            number = next(float(k) for k in itertools.count(1) if k not in open_numbers)
        self.used_numbers.add(number)
        return self.set_current(self.root.add("figure", Number=number, number=number))

    def set_current(self, node: GraphicsObject) -> GraphicsObject:
        """Make `node` current. If it is an axes, make its figure current too."""
        node.require_not_deleted()
        figure = node.find_ancestor("figure")
        if self.figures[-1] is not figure:
            self.figures.remove(figure)
            self.figures.append(figure)
        self.root.CurrentFigure = figure
        if node.kind == "axes":
            figure.CurrentAxes = node
        return node

    def get_current_figure(self) -> GraphicsObject:
        """Return the current figure, creating one if there is none."""
        if self.root.CurrentFigure is None:
            visible_figures = [figure for figure in self.figures if figure.HandleVisibility == "on"]
            return (
                self.set_current(visible_figures[-1]) if visible_figures else self.create_figure()
            )
        return self.root.CurrentFigure

    def get_current_axes(self, figure: GraphicsObject | None = None) -> GraphicsObject:
        """Return the current axes of `figure`, creating one if there is none."""
        figure = figure or self.get_current_figure()
        if figure.CurrentAxes is None:
            existing_axes = list_axes(figure)
            figure.CurrentAxes = existing_axes[-1] if existing_axes else self.create_axes(figure)
        return figure.CurrentAxes

    def create_axes(self, figure: GraphicsObject, cell: GridCell = FULL_FIGURE) -> GraphicsObject:
        figure.CurrentAxes = figure.add("axes", cell=cell, **figure.axes_defaults)
        return figure.CurrentAxes

    def add_tool_window(self, plot: ToolboxPlot) -> None:
        figure = GraphicsObject("figure", self.root)
        self.create_axes(figure).toolbox_plots = [plot]
        self.tool_history.add(figure, is_closing=False)

    def find_object(self, value: Value) -> GraphicsObject | None:
        """Return the object for `value`, a handle or a numeric handle, or None if there is none."""
        if type(value) is float:
            return (
                self.root if value == 0 else self.find_figure(value) or objects_by_number.get(value)
            )
        return value if isinstance(value, GraphicsObject) else None

    def resolve_handles(self, value: Value, name: str = "The handle") -> list[Any]:
        is_object_array = as_array(value).dtype == OBJECTS
        nodes = [
            self.find_object(item) or (item if is_object_array else None)
            for item in get_elements(value)
        ]
        if not all(
            isinstance(item, GraphicsObject | LegendEntry) or hasattr(item, "axes")
            for item in nodes
        ):
            description = f"{value:g}" if type(value) is float else f"a {describe_value(value)}"
            raise TypeError(
                f"{name} is {description}; expected an open figure, axes or plot handle."
            )
        return nodes

    def parse_default_name(self, name: str) -> tuple[str, str]:
        """Return the object kind and the property in a `name` such as ``AxesFontSize``."""
        kind = max(
            (kind for kind in DEFAULTS if name.lower().startswith(kind)), key=len, default=""
        )
        field = kind and resolve_property_name(kind, name[len(kind) :])
        if field not in DEFAULTS.get(kind, ()):
            raise ValueError(f"Default{name} is unknown; expected a name like DefaultAxesFontSize.")
        return kind, field

    def set_default(self, name: str, value: Value) -> None:
        if name.lower().startswith("ui"):
            return  # UI controls and menus are not implemented
        kind, field = self.parse_default_name(name)
        kind_defaults = self.defaults.setdefault(kind, {})
        if type(value) is str and value in ("remove", "factory"):
            kind_defaults.pop(field, None)
        else:
            self.check_supported(field, value)
            kind_defaults[field] = to_property_value(kind, field, value)

    def set_relation(self, node: GraphicsObject, name: str, value: Value) -> None:
        """Set the property `name`, such as Parent or Children, to the handles in `value`."""
        targets = self.resolve_handles(value, name)
        if name == "Children":
            reordered = set(targets)
            node.children = [c for c in node.children if c not in reordered]
            node.children += [c for c in targets[::-1] if c.parent is node]
        elif name != "Parent":
            self.set_current(targets[0])
        elif targets[0] is not node.parent:
            if node not in node.parent.children or targets[0].kind != node.parent.kind:
                raise ValueError(f"A {node.kind} cannot be moved into a {targets[0].kind}.")
            node.mark_modified()
            node.parent.children.remove(node)
            if vars(node.parent).get("CurrentAxes") is node:
                node.parent.CurrentAxes = None
            targets[0].attach_child(node)

    @cached_property
    def has_windows(self) -> bool:
        return display.has_windows()

    def refresh(self, seconds: float = 0) -> bool:
        """Update the windows and run their event loop for `seconds`; return whether any exist."""
        if not self.has_windows or not (self.figures or self.windows):
            return False
        start_time = time.monotonic()
        has_new_figure = any(
            figure not in self.windows for figure in filter(has_visible_content, self.figures)
        )
        if seconds or has_new_figure or start_time >= self.next_frame_time:
            from matplotlib import pyplot

            self._update_windows()
            pyplot.pause(max(seconds, 0.001))
            now = time.monotonic()
            self.next_frame_time = now + max(MIN_FRAME_SECONDS, now - start_time - seconds)
        return True

    def _update_windows(self) -> None:
        from matplotlib import pyplot

        from .render.figure import render_window

        for figure in [figure for figure in self.windows if figure.deleted]:
            pyplot.close(self.windows.pop(figure)[0])
        for figure in sorted(
            filter(has_visible_content, self.figures), key=GraphicsObject.as_double
        ):
            canvas, revision = self.windows.get(figure, (None, -1))
            if revision != figure.revision:
                self.windows[figure] = render_window(figure, canvas), figure.revision
                mark_saved(figure)

    def take_recorded_figures(self) -> list[GraphicsObject]:
        """Return the tool windows, and the figures closed or overwritten since the last call."""
        tool_figures, omitted_tool_count = self.tool_history.take_snapshots([])
        for figure in tool_figures:
            unused_numbers = (float(k) for k in itertools.count(1) if k not in self.used_numbers)
            figure.number = next(unused_numbers)
            self.used_numbers.add(figure.number)
        snapshots, omitted_count = self.history.take_snapshots(self.figures)
        if omitted_count + omitted_tool_count:
            print(
                OMITTED_FRAMES_MESSAGE.format(omitted_count + omitted_tool_count), file=sys.stderr
            )
        return tool_figures + snapshots

    def render_pending(self) -> None:
        """Render every figure that has not been displayed yet as a pyplot figure."""
        if not (
            self.figures
            or self.windows
            or self.history.frame_count
            or self.tool_history.frame_count
        ):
            return
        from .render.figure import render_window

        if self.has_windows:
            self.history = FigureHistory()
        for figure in self.take_recorded_figures():
            render_window(figure, None)
        self._update_windows()

    def finish(self) -> None:
        display.figure_providers.remove(self.render_pending)
        get_session().state.pop("graphics", None)
        self.render_pending()


def _show_after_each_cell() -> None:
    """Register an IPython hook that displays figures under the notebook cell that changes them."""
    shell: Any = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if hasattr(shell, "kernel"):
        shell.events.register("post_execute", display.show)
        get_session().cleanup.callback(shell.events.unregister, "post_execute", display.show)


def get_figure_manager() -> FigureManager:
    """Return the figure manager of the current session, creating it on first use."""
    state = get_session().state
    if "graphics" not in state:
        state["graphics"] = manager = FigureManager()
        display.figure_providers.append(manager.render_pending)
        get_session().cleanup.callback(manager.finish)
        if get_session().depth == 0:
            _show_after_each_cell()
    return state["graphics"]
