"""The matplotlib keyword arguments for the line and the markers of a graphics object."""

from typing import Any

from ..model.objects import GraphicsObject

MARKERS: dict[str, Any] = {"square": "s", "diamond": "D", "pentagram": "*", "hexagram": (6, 1, 0)}
MARKERS |= {"*": (8, 2, 0)}
MARKER_SCALES = {".": 0.7, "diamond": 0.85, "pentagram": 1.4, "hexagram": 1.2, "*": 1.1}


def get_stroke_style(node: GraphicsObject) -> dict[str, Any]:
    # MATLAB's thinnest line is a pixel wide on the screen.
    return {"linestyle": node.LineStyle, "linewidth": max(node.LineWidth, 0.9)}


def get_line_style(node: GraphicsObject, default_color: Any = None) -> dict[str, Any]:
    color = default_color or (node.Color if type(node.Color) is tuple else "none")
    edge, face = (
        c if type(c) is tuple or c == "none" else color
        for c in (node.MarkerEdgeColor, node.MarkerFaceColor)
    )
    return get_stroke_style(node) | {
        "color": color,
        "marker": MARKERS.get(node.Marker, node.Marker),
        "markersize": node.MarkerSize * MARKER_SCALES.get(node.Marker, 1),
        "markeredgecolor": edge,
        "markerfacecolor": edge if node.Marker == "." else face,
        "markeredgewidth": 0.5 if node.Marker == "." else max(node.LineWidth, 0.8),
    }
