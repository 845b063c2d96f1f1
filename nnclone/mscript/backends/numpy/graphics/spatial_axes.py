"""Replaces the repeated ``gca3()`` calls of a unit by one variable for each 3-D axes."""

import re
from itertools import takewhile

from ..context import CodeUnit, Line, Program
from ..names import mark_matlab, mark_toolbox, to_identifier
from ..planning.hold_state import REPLACING, WHOLE_FIGURE

AXES_3D = f"{mark_matlab('gca3')}()"
_PROJECTION = 'projection="3d"'
_SETTERS = "title|[xy]label|[xy]lim|[xy]ticks|[xy]scale"  # ``plt.title`` is ``ax.set_title``
_METHODS = "grid|legend|axis|autoscale|plot|tick_params|minorticks_on"
_HELPERS = "hold newplot reset_axes set_limits plot_bars plot_heatmap plot_confusion_chart"
_HELPERS += " plot_stems plot_areas plot_arrows plot_boxes plot_groups"
_TOOLBOX_PLOTS = [mark_toolbox(x) for x in (*REPLACING, *WHOLE_FIGURE, "plotpc", "plotep")]
_SELECTIONS = ["plt.figure(", "plt.subplot(", "plt.clf(", "plt.close(", "plt.sca(", *_TOOLBOX_PLOTS]
_SELECTIONS += map(mark_matlab, ("newplot", "reset_axes", "yyaxis"))
_DRAWINGS = ["plt.", AXES_3D, *map(mark_matlab, _HELPERS.split())]


def _get_body(lines: list[Line], index: int) -> list[Line]:
    """Return the lines that are indented under ``lines[index]``."""
    return list(takewhile(lambda x: x.depth > lines[index].depth, lines[index + 1 :]))


class _AxesBinder:
    def __init__(self, program: Program, unit: CodeUnit) -> None:
        self.is_main_script = unit.function is None
        self.name = next(x for x in ("ax", "ax3", "_ax") if x not in unit.module.variable_names)
        functions = [to_identifier(x.name) for x in program.units if x]
        self.selections = [*_SELECTIONS, *functions]  # a function may select other axes
        self.lines: list[Line] = []

    def _selects_axes(self, line: Line) -> bool:
        return not line.text.startswith("#") and any(x in line.text for x in self.selections)

    def _is_graphics(self, line: Line) -> bool:
        is_drawing = not line.text.startswith("#") and any(x in line.text for x in _DRAWINGS)
        return is_drawing or self._selects_axes(line)

    def _format_creation(self, line: Line, earlier: list[str]) -> str | None:
        """Return code that creates 3-D axes, if `line` selects an empty figure or subplot."""
        if re.fullmatch(r'plt\.figure\(("[^"]*"|("[^"]*", )?figsize=.*)?\)', line.text):
            return f"{line.text}.add_subplot({_PROJECTION})"
        if not self.is_main_script:
            return None
        if re.fullmatch(r"plt\.figure\(\d+\)", line.text) and not line.depth:
            figures = [x for x in earlier if "plt.figure(" in x]
            has_other_numbers = all(re.fullmatch(r"plt\.figure\(\d+\)", x) for x in figures)
            has_default = line.text == "plt.figure(1)" and earlier
            if has_other_numbers and line.text not in figures and not has_default:
                return f"{line.text}.add_subplot({_PROJECTION})"
        if line.text.startswith("plt.subplot("):
            in_figure = takewhile(lambda x: x != "plt.figure()", reversed(earlier))
            cells = [x.replace(", ", "") for x in in_figure if "plt.subplot(" in x]
            are_literal = all(re.fullmatch(r"plt\.subplot\([\d()]+\)", x) for x in cells)
            if are_literal and line.text.replace(", ", "") not in cells:
                return f"{line.text[:-1]}, {_PROJECTION})"
        return None

    def _bind_axes(self, depth: int, source: list[Line]) -> None:
        """Assign the 3-D axes to the variable, at indentation `depth`.

        If the last graphics statement in `source` creates the axes, assign in that statement.
        """
        indices = [k for k, x in enumerate(source) if self._is_graphics(x)]
        text: str | None = None
        if not indices and self.is_main_script and not depth:
            text = f"plt.figure().add_subplot({_PROJECTION})"
        elif indices and all(x.depth >= depth for x in source[indices[-1] :]):
            *earlier, last = (source[k] for k in indices)
            if last.depth == depth and last.text == "plt.clf()":
                text = f"plt.subplot({_PROJECTION})"
            elif last.depth == depth and (
                creation := self._format_creation(last, [x.text for x in earlier])
            ):
                index = indices[-1] - len(source)  # no line has been inserted after it
                self.lines[index] = last._replace(text=f"{self.name} = {creation}")
                return
        self.lines.append(Line(f"{self.name} = {text or AXES_3D}", depth))

    def _use_methods(self, text: str) -> str:
        """Return the statement `text` with the variable in place of pyplot's current axes."""
        text = re.sub(rf"^plt\.({_SETTERS})\(", rf"{self.name}.set_\1(", text)
        text = re.sub(rf"^plt\.(gca\(\)(?=\.)|(?=({_METHODS})\())\.?", f"{self.name}.", text)
        clearing = mark_matlab("clear_axes")
        return text.replace(f"{clearing}()", f"{clearing}({self.name})")

    def rewrite(self, lines: list[Line]) -> list[Line]:
        bound_depth: int | None = None  # of the assignment, while the variable is current
        for index, line in enumerate(lines):
            is_loop = line.text.startswith(("for ", "while "))
            body = _get_body(lines, index) if is_loop else []
            is_selecting = any(map(self._selects_axes, [line, *body]))
            if is_selecting or (bound_depth is not None and line.text and line.depth < bound_depth):
                bound_depth = None
            first = next(filter(self._is_graphics, body), line)
            is_hoisted = not is_selecting and first.depth == line.depth + 1
            if bound_depth is None and AXES_3D in (first if is_hoisted else line).text:
                self._bind_axes(line.depth, lines[:index])
                bound_depth = None if is_selecting else line.depth
            text = line.text.replace(AXES_3D, self.name)
            if bound_depth is not None:
                text = self._use_methods(text)
            self.lines.append(line._replace(text=text))
        return self.lines


def bind_spatial_axes(program: Program, unit: CodeUnit, lines: list[Line]) -> list[Line]:
    """Return `lines`, rewritten so that a variable holds the current 3-D axes."""
    if not any(AXES_3D in line.text for line in lines):
        return lines
    return _AxesBinder(program, unit).rewrite(lines)
