"""One frame of the training view, as shapes that both Tk and SVG can draw.

matplotlib is not used: importing it takes longer than many training runs.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.arrays import Array

WIDTH = 560
PLOT_LEFT, PLOT_TOP, PLOT_RIGHT, PLOT_BOTTOM = 64, 62, 536, 272
BAR_LEFT, BAR_RIGHT, FIRST_BAR_TOP, BAR_HEIGHT, BAR_SPACING = 204, 456, 322, 18, 26
TEXT_COLOR, GRID_COLOR, BAR_COLOR = "#1c2128", "#e2e6ea", "#9cc4ee"
CURVES = {"perf": ("Train", "#0b5cad"), "vperf": ("Validation", "#1a7f37")}
CURVES |= {"tperf": ("Test", "#cf222e")}


class Shape(NamedTuple):
    kind: str  # line, rectangle or text
    coordinates: Sequence[float]  # x1, y1, x2, y2, ... in pixels from the top left
    color: str = TEXT_COLOR
    size: float = 12  # the line width or font size
    text: str = ""
    anchor: str = "start"  # of text: start, middle or end


class Frame(NamedTuple):
    width: int
    height: int
    shapes: list[Shape]
    is_running: bool


class Criterion(NamedTuple):
    """The progress of one value toward the limit at which training stops."""

    label: str
    initial: float
    current: float
    limit: float
    is_logarithmic: bool = False

    def get_fraction(self) -> float:
        values = np.array([self.initial, self.current, self.limit])
        if self.is_logarithmic:
            # A goal of 0 is infinitely far on this scale, so the bar spans ten decades.
            values = np.log(np.maximum(values, 0 if self.limit else self.initial * 1e-10))
        return float(
            np.clip(np.nan_to_num((values[1] - values[0]) / (values[2] - values[0])), 0, 1)
        )


def list_criteria(series: Mapping[str, Array], limits: Mapping[str, float]) -> list[Criterion]:
    """Return a `Criterion` for each of `series` that has a trainParam limit in `limits`."""
    return [
        Criterion(label, 0 if name == "time" else x[0], x[-1], limits[field], is_logarithmic)
        for label, name, field, is_logarithmic in [
            ("Epoch", "epoch", "epochs", False),
            ("Time (s)", "time", "time", False),
            ("Performance", "perf", "goal", True),
            ("Gradient", "gradient", "min_grad", True),
            ("Mu", "mu", "mu_max", True),
            ("Validation checks", "val_fail", "max_fail", False),
        ]
        if (x := series.get(name)) is not None and field in limits
    ]


def create_frame(
    title: str, series: Mapping[str, Array], limits: Mapping[str, float], stop_message: str = ""
) -> Frame:
    """Lay out the error curves of `series` above the progress of each stop criterion."""
    shapes = [Shape("text", (16, 20), size=15, text=title)]
    criteria = list_criteria(series, limits)
    with np.errstate(all="ignore"):
        shapes += _draw_plot(series)
        for index, criterion in enumerate(criteria):
            shapes += _draw_criterion(criterion, FIRST_BAR_TOP + index * BAR_SPACING)
    bottom = FIRST_BAR_TOP + len(criteria) * BAR_SPACING
    shapes.append(Shape("text", (16, bottom + 12), size=13, text=stop_message or "Training..."))
    return Frame(WIDTH, bottom + 32, shapes, is_running=not stop_message)


def _format_number(x: float) -> str:
    return f"{x:,.0f}" if x < 1e9 and x % 1 == 0 else f"{x:.3g}".replace("inf", "Inf")


def _draw_criterion(criterion: Criterion, top: float) -> Iterator[Shape]:
    middle, bottom = top + BAR_HEIGHT / 2, top + BAR_HEIGHT
    end = BAR_LEFT + criterion.get_fraction() * (BAR_RIGHT - BAR_LEFT)
    yield Shape("text", (16, middle), text=criterion.label)
    yield Shape("rectangle", (BAR_LEFT, top, BAR_RIGHT, bottom), GRID_COLOR)
    yield Shape("rectangle", (BAR_LEFT, top, end, bottom), BAR_COLOR)
    for x, value, anchor in [
        (BAR_LEFT - 8, criterion.initial, "end"),
        ((BAR_LEFT + BAR_RIGHT) / 2, criterion.current, "middle"),
        (BAR_RIGHT + 8, criterion.limit, "start"),
    ]:
        yield Shape("text", (x, middle), text=_format_number(value), anchor=anchor)


def _choose_tick_step(span: float, max_count: int) -> int:
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(step for step in steps if step * max_count >= span)


def _draw_plot(series: Mapping[str, Array]) -> Iterator[Shape]:
    """Draw the errors in `series` on a logarithmic axis, omitting values that it cannot show."""
    exponents = {name: np.log10(series[name]) for name in CURVES if name in series}
    exponents = {name: y for name, y in exponents.items() if np.isfinite(y).any()}
    if not exponents:
        center = (PLOT_LEFT + PLOT_RIGHT) / 2, (PLOT_TOP + PLOT_BOTTOM) / 2
        yield Shape("text", center, text="There is no error to plot.", anchor="middle")
        return
    values = np.concatenate([y[np.isfinite(y)] for y in exponents.values()])
    y_limits = math.floor(values.min()), math.floor(values.max()) + 1
    last_epoch = max(int(series["epoch"][-1]), 1)

    def scale_x(epoch: Any) -> Any:
        return np.interp(epoch, (0, last_epoch), (PLOT_LEFT, PLOT_RIGHT))

    def scale_y(exponent: Any) -> Any:
        return np.interp(exponent, y_limits, (PLOT_BOTTOM, PLOT_TOP))

    for epoch in range(0, last_epoch + 1, _choose_tick_step(last_epoch, 6)):
        x = scale_x(epoch)
        yield Shape("line", (x, PLOT_TOP, x, PLOT_BOTTOM), GRID_COLOR, 1)
        yield Shape("text", (x, PLOT_BOTTOM + 12), size=11, text=f"{epoch:,}", anchor="middle")
    for power in range(y_limits[0], y_limits[1] + 1, _choose_tick_step(np.ptp(y_limits), 7)):
        y, label = scale_y(power), f"{10.0**power:g}" if abs(power) < 4 else f"1e{power}"
        yield Shape("line", (PLOT_LEFT, y, PLOT_RIGHT, y), GRID_COLOR, 1)
        yield Shape("text", (PLOT_LEFT - 6, y), size=11, text=label, anchor="end")
    yield Shape("text", (scale_x(last_epoch / 2), PLOT_BOTTOM + 30), text="Epoch", anchor="middle")
    for index, (name, y) in enumerate(exponents.items()):
        (label, color), x = CURVES[name], PLOT_LEFT + 120 * index
        points = np.column_stack([scale_x(series["epoch"]), scale_y(y)])[np.isfinite(y)]
        if len(points) > 1:
            yield Shape("line", points.round(1).ravel().tolist(), color, 2)
        yield Shape("line", (x, PLOT_TOP - 14, x + 20, PLOT_TOP - 14), color, 2)
        yield Shape("text", (x + 26, PLOT_TOP - 14), text=label)
