"""One matplotlib collection for many small lines, markers and polygons, drawn in order.

An artist costs about a millisecond to create and lay out, and matplotlib's own collections hold one
kind of shape, so they cannot preserve the stacking order of interleaved kinds.
"""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import allow_rasterization
from matplotlib.collections import Collection
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform, TransformedBbox
from mpl_toolkits.mplot3d.proj3d import proj_transform

from nnclone.core.arrays import Array

MAX_COORDINATE = 1e300  # a larger one overflows in transforms, and is not drawn
DASH_PATTERNS: dict[str, Any] = {
    "--": "lines.dashed_pattern",
    "-.": "lines.dashdot_pattern",
    ":": "lines.dotted_pattern",
}
MARKER_CLIP_BOX = Bbox.unit().padded(0.04)  # in axes coordinates
TRANSPARENT = (0.0, 0.0, 0.0, 0.0)

get_marker_style = cache(MarkerStyle)
to_rgba_tuple = lru_cache(maxsize=256)(to_rgba)


class Stroke(NamedTuple):
    """The width, line style, join and cap of an outline."""

    width: float
    line_style: str = "-"
    join_style: Any = "round"
    cap_style: Any = "butt"


class Marker(NamedTuple):
    """A marker `path`, with the `transform` that scales it to unit size.

    It snaps to pixels if its size is at least `snap_threshold`.
    """

    path: Path
    transform: Any
    snap_threshold: float | None


class Shape(NamedTuple):
    """A polyline, a polygon, or a `marker` of `marker_size` at each point. Colors are RGBA."""

    points: Array  # a row for each of x, y and z
    face_color: Any
    edge_color: Any
    stroke: Stroke
    is_closed: bool = False
    marker: Marker | None = None
    marker_size: float = 0.0


@cache
def _load_marker(name: Any) -> Marker:
    style = get_marker_style(name)
    return Marker(style.get_path(), style.get_transform(), style.get_snap_threshold())


def create_marker_shape(
    points: Array, marker: Any, size: float, face_color: Any, edge_color: Any, edge_width: float
) -> Shape:
    style = get_marker_style(marker)
    stroke = Stroke(edge_width, "-", style.get_joinstyle(), style.get_capstyle())
    return Shape(points, face_color, edge_color, stroke, False, _load_marker(marker), size)


def create_line_shapes(points: Array, style: dict[str, Any]) -> list[Shape]:
    """Return the shapes that a `Line2D` with the keyword arguments `style` would draw."""
    shapes, line_style = [], style["linestyle"]
    if line_style != "none" and points.shape[1] > 1:
        join_style = style.get("solid_joinstyle", "round")
        cap_style = "projecting" if line_style == "-" else "butt"
        stroke = Stroke(style["linewidth"], line_style, join_style, cap_style)
        color = to_rgba_tuple(style["color"], style.get("alpha"))
        shapes.append(Shape(points, TRANSPARENT, color, stroke))
    if style.get("marker", "none") != "none":
        selection = style.get("markevery", 1)
        shapes.append(
            create_marker_shape(
                points[:, slice(None, None, selection) if type(selection) is int else selection],
                style["marker"],
                style["markersize"],
                to_rgba_tuple(style["markerfacecolor"]),
                to_rgba_tuple(style["markeredgecolor"]),
                style["markeredgewidth"],
            )
        )
    return shapes


@lru_cache(maxsize=64)
def _get_polygon_codes(vertex_count: int) -> Any:
    return Path(np.zeros((vertex_count, 2)), closed=True).codes


def _apply_stroke(context: Any, stroke: Stroke) -> None:
    context.set_linewidth(stroke.width)
    context.set_joinstyle(stroke.join_style)
    context.set_capstyle(stroke.cap_style)
    pattern = DASH_PATTERNS.get(stroke.line_style)
    context.set_dashes(0, pattern and [length * stroke.width for length in rcParams[pattern]])


class ShapeCollection(Collection):
    """A collection that draws `shapes` on `ax`. A closed shape ends with its first point."""

    def __init__(self, shapes: list[Shape], ax: Any, **properties: Any) -> None:
        self.shapes = shapes
        points = np.hstack([shape.points for shape in shapes])
        self.points = np.where(np.abs(points) < MAX_COORDINATE, points, np.nan)
        if ax.name == "polar":  # a negative radius points the opposite way
            self.points[0] += np.pi * (self.points[1] < 0)
            self.points[1] = np.abs(self.points[1])
        # A legend at the location 'best' avoids a collection's offsets.
        offsets: Any = self.points[:2].T
        super().__init__(offsets=offsets, offset_transform=ax.transData, **properties)
        self.set_paths([])
        self.set_in_layout(False)

    def do_3d_projection(self) -> float:
        return np.nan  # the depth, which a 3-D axes without computed_zorder does not use

    def _compute_pixel_positions(self) -> Array:
        ax: Any = self.axes
        points: Any = proj_transform(*self.points, ax.M) if ax.name == "3d" else self.points
        return ax.transData.transform(np.column_stack(points[:2]))

    def _create_context(self, renderer: Any, clip_box: Any) -> Any:
        context = renderer.new_gc()
        if self.get_clip_on():
            context.set_clip_rectangle(clip_box.frozen())
            context.set_clip_path(self.get_clip_path())
        return context

    @allow_rasterization
    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        positions, identity = self._compute_pixel_positions(), IdentityTransform()
        ax: Any = self.axes
        # Markers on the frame are not clipped, unless others of the same shape are outside it.
        clip_boxes = ax.bbox, TransformedBbox(MARKER_CLIP_BOX, ax.transAxes)
        frame = ax.bbox.padded(0.01)
        is_outside = ((positions < frame.min) | (positions > frame.max)).any(axis=1)
        outside_counts = [0, *is_outside.cumsum().tolist()]
        contexts = [self._create_context(renderer, box) for box in clip_boxes]
        strokes: list[Stroke | None] = [None, None]  # as last applied to each context
        stop = 0
        for points, face_color, edge_color, stroke, is_closed, marker, size in self.shapes:
            start, stop = stop, stop + points.shape[1]
            index = int(marker is not None and outside_counts[start] == outside_counts[stop])
            vertices, context = positions[start:stop], contexts[index]
            if stroke != strokes[index]:
                _apply_stroke(context, stroke)
                strokes[index] = stroke
            context.set_foreground(edge_color, isRGBA=True)
            path = Path(vertices, _get_polygon_codes(len(vertices)) if is_closed else None)
            fill = face_color if face_color[3] else None
            if marker is not None:
                pixel_size, threshold = renderer.points_to_pixels(size), marker.snap_threshold
                context.set_snap(None if threshold is None else bool(pixel_size >= threshold))
                transform = marker.transform.frozen().scale(pixel_size)
                renderer.draw_markers(context, marker.path, transform, path, identity, fill)
            else:
                context.set_snap(None)
                renderer.draw_path(context, path, identity, fill)
        for context in contexts:
            context.restore()
        self.stale = False
