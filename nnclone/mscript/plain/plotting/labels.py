"""The texts, tick labels and fonts of the figures of a port."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..conversion import to_script_value
from .axes import get_pyplot


def list_labels(labels: Any, interpreter: str = "tex") -> list[str]:
    """Convert `labels` (numbers, a list or a char matrix) to strings, with TeX as mathtext."""
    from ...graphics.model.conversion import to_text_lines
    from ...graphics.render.tex import convert_label

    return [convert_label(x, interpreter)[0] for x in to_text_lines(to_script_value(labels))]


def format_label(label: Any, interpreter: str = "tex") -> str:
    """Return the lines that `list_labels` produces for `label`, joined into one string."""
    return "\n".join(list_labels(label, interpreter))


def add_texts(
    draw: Callable[..., Any], coordinates: Sequence[Any], labels: Sequence[str], **style: Any
) -> list[Any]:
    """Call `draw` for each point in `coordinates`, with the corresponding item of `labels`.

    If the counts differ, draw all `labels` as a multiline text at each point.
    """
    points = np.transpose(np.broadcast_arrays(*(np.ravel(x, order="F") for x in coordinates)))
    if len(labels) != len(points):
        labels = ["\n".join(labels)] * len(points)
    return [draw(*point, label, **style) for point, label in zip(points, labels, strict=True)]


def set_tick_labels(axis: Any, labels: Any) -> None:
    """Assign `labels`, a list of strings or a vector of numbers, to the ticks of `axis` in order.

    Automatic ticks are replaced by the ticks that MATLAB would choose.
    """
    from matplotlib.ticker import FixedLocator

    from ...graphics.model.limits import select_tick_step

    if not all(isinstance(x, str) for x in labels):
        labels = list_labels(labels)
    labels = list(labels)
    if not isinstance(axis.get_major_locator(), FixedLocator):
        is_automatic = getattr(axis.axes, f"get_autoscale{axis.axis_name}_on")()
        is_rounded = is_automatic and axis.axes.has_data() and not axis.axes.images
        low, high = sorted(axis.get_data_interval() if is_rounded else axis.get_view_interval())
        if axis.get_scale() == "linear" and low < high:
            step = select_tick_step(low, high, 10, round_outward=is_rounded)
            first, last = np.round([low / step, high / step], 9)
            first, last = (np.floor(first), np.ceil(last)) if is_rounded else (np.ceil(first), last)
            axis.set_ticks(step * np.arange(first, np.floor(last) + 1))
        else:
            axis.set_ticks([x for x in axis.get_ticklocs() if low <= x <= high])
    axis.set_major_formatter(lambda _, index: labels[(index or 0) % len(labels)] if labels else "")


def use_cjk_fonts() -> None:
    """Enable the installed fonts that have Chinese, Japanese and Korean glyphs for labels."""
    from nnclone.plots.support.fonts import find_font_family

    settings = get_pyplot().rcParams
    families = filter(None, map(find_font_family, "训の한"))
    settings["font.family"] = list(dict.fromkeys([*settings["font.family"], *families]))
