"""Plots of functions and formulas."""

import re
from collections.abc import Callable

import numpy as np

from nnclone.core.arrays import Array
from nnclone.mscript.graphics.model.conversion import to_real_vector
from nnclone.mscript.graphics.plot_arguments import PlotCall, split_leading_handle
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import (
    Handle,
    Value,
    describe_value,
    is_text,
    to_integer,
    to_text,
)
from nnclone.mscript.signatures.index import get_signatures

from .lines import plot, plot3, polarplot
from .surfaces import contour, contourf, mesh, surf

CURVE_POINT_COUNT, GRID_POINT_COUNT = 501, 45
MAX_MESH_DENSITY = 5000
TWO_PI = 2 * np.pi


def _parse_function(argument: Value) -> tuple[Handle, str]:
    """Return the handle and the formula of `argument`, a handle or text such as ``x^2 + y = 1``."""
    if isinstance(argument, Handle):
        return argument, re.sub(r"^@\(.*?\)|\.(?=[*/^])", "", argument.text)
    if not is_text(argument):
        raise TypeError(
            f"Expected a function handle or a formula, not a {describe_value(argument)}."
        )
    formula = to_text(argument)
    body = f"{formula}(x)" if formula.isidentifier() and len(formula) > 1 else formula
    body = re.sub(r"==?(.*)", r"-(\1)", re.sub(r"\.?([*/^])", r".\1", body))
    names = set(re.findall(r"(?<![\w.])[A-Za-z]\w*\b(?!\s*\()", body)) - get_signatures().keys()
    return get_builtin("str2func")(f"@({','.join(sorted(names)) or 'x'}){body}"), formula


def _evaluate_function(function: Handle, *points: Array) -> Array:
    """Evaluate `function` at `points`, one point at a time if it is not vectorized."""
    try:
        values = np.asarray(function(*(x.reshape(1, -1) for x in points)))
    except ValueError:
        values = np.empty(0)
    if values.size != points[0].size:
        scalar_points = zip(*(x.ravel().tolist() for x in points), strict=True)
        values = np.array([np.ravel(function(*point))[0] for point in scalar_points])
    return np.where(values.imag == 0, values.real, np.nan).reshape(points[0].shape)


class _FunctionPlotCall:
    """The parsed arguments of a function plot: the functions, the interval and the style."""

    def __init__(
        self, name: str, arguments: tuple[Value, ...], max_function_count: int, span: float
    ) -> None:
        axes, remaining = split_leading_handle(arguments, "axes")
        parsed_functions = [_parse_function(remaining.pop(0) if remaining else 0.0)]
        while (
            remaining
            and len(parsed_functions) < max_function_count
            and (isinstance(remaining[0], Handle) or _is_formula(remaining[0]))
        ):
            parsed_functions.append(_parse_function(remaining.pop(0)))
        self.functions, self.formulas = zip(*parsed_functions, strict=True)
        self.bounds = np.array(
            [0, TWO_PI] if len(parsed_functions) > 1 and span == TWO_PI else [-span, span]
        )
        if remaining and not is_text(remaining[0]) and np.size(remaining[0]) > 1:
            self.bounds = to_real_vector(remaining.pop(0), "The range")
        if len(self.bounds) not in (2, 4) or not np.isfinite(self.bounds).all():
            raise ValueError(f"{name}'s range must be [low high], or [xmin xmax ymin ymax].")
        call = PlotCall.parse(name, [0.0, *remaining])
        has_point_count = name.startswith("ez") and remaining and not is_text(remaining[0])
        density = call.pop_option("MeshDensity", remaining[0] if has_point_count else None)
        self.density = None if density is None else to_integer(density, "MeshDensity")
        if self.density is not None and not 2 <= self.density <= MAX_MESH_DENSITY:
            raise ValueError(f"MeshDensity is {self.density}; expected 2 to {MAX_MESH_DENSITY}.")
        specs = [x for x in remaining[: len(call.items) - 1] if is_text(x)]
        self.leading_arguments = [axes] if axes else []
        self.trailing_arguments = [*specs, *(x for pair in call.pairs for x in pair)]

    def sample_interval(self) -> Array:
        # MATLAB refines a curve adaptively, so MeshDensity is a lower bound.
        return np.linspace(
            self.bounds[0], self.bounds[1], max(self.density or 0, CURVE_POINT_COUNT)
        )[None]

    def evaluate_grid(self, point_count: int) -> tuple[Array, ...]:
        point_count = self.density or point_count
        x, y = np.meshgrid(
            *(np.linspace(a, b, point_count) for a, b in (self.bounds[:2], self.bounds[-2:]))
        )
        return x, y, _evaluate_function(self.functions[0], x, y)

    def draw(self, plot_function: Callable[..., Value], *data: Value, nargout: int = 1) -> Value:
        return plot_function(
            *self.leading_arguments, *data, *self.trailing_arguments, nargout=nargout
        )


def _is_formula(argument: Value) -> bool:
    return is_text(argument) and bool(re.search(r"\(|\^.|^t$|\w[*+/]\w", to_text(argument)))


def _draw_curve(call: _FunctionPlotCall) -> Value:
    t = call.sample_interval()
    values = [_evaluate_function(function, t) for function in call.functions]
    if len(values) > 1:
        return call.draw(plot if len(values) == 2 else plot3, *values)
    line = call.draw(plot, t, values[0])
    line.parent.XLimitMethod = "tight"
    return line


def _draw_implicit_curve(call: _FunctionPlotCall) -> Value:
    node = call.draw(contour, *call.evaluate_grid(201), np.zeros((1, 2)), nargout=2)[1]
    if node.LineColor == "flat":
        node.LineColor = node.parent.take_next_color()
    return node


def _create_surface_drawer(
    plot_function: Callable[..., Value],
) -> Callable[[_FunctionPlotCall], Value]:
    return lambda call: call.draw(plot_function, *call.evaluate_grid(GRID_POINT_COUNT))


def _create_contour_drawer(
    plot_function: Callable[..., Value],
) -> Callable[[_FunctionPlotCall], Value]:
    return lambda call: call.draw(plot_function, *call.evaluate_grid(101), nargout=2)[1]


def _draw_polar_curve(call: _FunctionPlotCall) -> Value:
    if call.bounds[0] == -TWO_PI:
        call.bounds[0] = 0
    return call.draw(
        polarplot,
        call.sample_interval(),
        _evaluate_function(call.functions[0], call.sample_interval()),
    )


def _draw_curve_or_implicit(call: _FunctionPlotCall) -> Value:
    return (_draw_implicit_curve if call.functions[0].input_count == 2 else _draw_curve)(call)


def _create_function_plot(
    name: str, draw: Callable[[_FunctionPlotCall], Value], max_function_count: int = 1
) -> Callable[..., Value]:
    """Create the builtin `name`, which plots with `draw`.

    An ``ez`` function defaults to the interval -2*pi to 2*pi, and adds a title.
    """

    def plot_function(*arguments: Value, nargout: int) -> Value:
        is_ez_function = name.startswith("ez")
        call = _FunctionPlotCall(
            name, arguments, max_function_count, TWO_PI if is_ez_function else 5
        )
        if name == "fplot" and nargout == 2:
            return call.sample_interval().T, _evaluate_function(
                call.functions[0], call.sample_interval()
            ).T
        node = draw(call)
        if is_ez_function:
            node.parent.update([("Title", ", ".join(call.formulas)), ("XLabel", "x")])
        return node if nargout else None

    return plot_function


fplot = builtin(_create_function_plot("fplot", _draw_curve, 2))
fplot3 = builtin(_create_function_plot("fplot3", _draw_curve, 3))
fimplicit = builtin(_create_function_plot("fimplicit", _draw_implicit_curve))
fsurf = builtin(_create_function_plot("fsurf", _create_surface_drawer(surf)))
fmesh = builtin(_create_function_plot("fmesh", _create_surface_drawer(mesh)))
fcontour = builtin(_create_function_plot("fcontour", _create_contour_drawer(contour)))
ezplot = builtin(_create_function_plot("ezplot", _draw_curve_or_implicit, 2))
ezplot3 = builtin(_create_function_plot("ezplot3", _draw_curve, 3))
ezpolar = builtin(_create_function_plot("ezpolar", _draw_polar_curve))
ezsurf = builtin(_create_function_plot("ezsurf", _create_surface_drawer(surf)))
ezmesh = builtin(_create_function_plot("ezmesh", _create_surface_drawer(mesh)))
ezcontour = builtin(_create_function_plot("ezcontour", _create_contour_drawer(contour)))
ezcontourf = builtin(_create_function_plot("ezcontourf", _create_contour_drawer(contourf)))
