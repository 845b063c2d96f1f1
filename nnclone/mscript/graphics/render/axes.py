"""Rendering the children of one axes with matplotlib."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import TransformedBbox
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from nnclone.core.arrays import Array
from nnclone.plots.support.outlines import Label, draw_text_labels
from nnclone.plots.support.shapes import (
    MARKER_CLIP_BOX,
    Shape,
    ShapeCollection,
    Stroke,
    create_line_shapes,
    create_marker_shape,
    get_marker_style,
)

from ..model import geometry, limits
from ..model.objects import GraphicsObject
from .colors import ColorMapper, resolve_colors
from .line_styles import MARKER_SCALES, MARKERS, get_line_style, get_stroke_style
from .text import draw_constant_line_label, format_label, get_placement_style

BATCH_THRESHOLD = 200  # in an axes with more objects, consecutive ones share a ShapeCollection
MAX_BATCHED_ELEMENTS = 16  # an object with more polygons or scatter points has its own collection

type LegendHandles = dict[GraphicsObject, Callable[[], Any]]  # each creates a legend's artist


class ProjectedSurface(NamedTuple):
    """The faces of a surface in a 2-D view. `corners` is 3 x 4 x faces; colors are RGBA rows."""

    corners: Array
    face_colors: Array
    edge_colors: Array
    stroke: Stroke
    zorder: float


class AxesRenderer:
    """A renderer of `axes` on the matplotlib axes `ax`, with a legend handle for each object."""

    def __init__(self, axes: GraphicsObject, ax: Any, font_scale: float) -> None:
        self.axes, self.ax, self.font_scale = axes, ax, font_scale
        self.colors = ColorMapper(axes)
        self.is_3d = ax.name == "3d"
        self.dimension_count = 3 if self.is_3d else 2
        self.legend_handles: LegendHandles = {}
        self.polygons: list[tuple[list[Array], Array, Array, float]] = []
        self._surfaces: list[ProjectedSurface] = []
        self.zorder = 2.0
        self._is_batching, self._is_clipped = False, True
        self._pending_shapes: list[Shape] = []
        self._pending_zorder = self.zorder
        self._labels: list[Label] = []

    def render_children(self) -> None:
        visible_objects = [child for child in self.axes.children if child.Visible == "on"]
        self._is_batching = len(visible_objects) > BATCH_THRESHOLD
        for k, node in enumerate(visible_objects):
            self.zorder = 2 + 0.4 * k / len(visible_objects)  # below the frame
            is_clipped = node.Clipping == self.axes.Clipping == "on"
            if is_clipped != self._is_clipped:
                self._flush_shapes()
                self._is_clipped = is_clipped
            _DRAW_METHODS[node.kind](self, node)
        self._flush_shapes()
        if self._surfaces:
            self._draw_projected_surfaces()
        draw_text_labels(self.ax, self._labels)
        if self.polygons:
            self._draw_3d_polygons()

    def _add_shapes(self, shapes: list[Shape]) -> None:
        if not self._pending_shapes:
            self._pending_zorder = self.zorder
        self._pending_shapes += shapes

    def _flush_shapes(self) -> None:
        if self._pending_shapes:
            collection = ShapeCollection(
                self._pending_shapes, self.ax, zorder=self._pending_zorder, clip_on=self._is_clipped
            )
            self.ax.add_collection(collection, autolim=False)
            if self.axes.toolbox_plots:  # whose limits are matplotlib's
                self.ax.update_datalim(collection.get_offsets())
                self.ax.autoscale_view()
            self._pending_shapes = []

    def _finish_artist(self, artist: Any) -> None:
        """Flush the pending shapes, which lie below `artist`, and apply the Clipping property."""
        self._flush_shapes()
        if not self._is_clipped:
            artist.set(clip_on=False, in_layout=False)

    def _reflect_negative_radii(self, points: Array) -> Array:
        if self.ax.name != "polar":
            return points
        return np.array([points[0] + np.pi * (points[1] < 0), np.abs(points[1])])

    def _draw_path(self, path: Array, style: dict[str, Any]) -> None:
        if self._is_batching:
            self._add_shapes(create_line_shapes(path, style))
            return
        path = np.where(np.abs(path) < limits.MAX_MAGNITUDE, path, np.nan)
        path = self._reflect_negative_radii(path)
        line = self.ax.plot(*path[: self.dimension_count], zorder=self.zorder, **style)[0]
        if style.get("marker", "none") != "none":
            self._expand_marker_clip_box(line, path)
        self._finish_artist(line)

    @cached_property
    def _xy_limits(self) -> Array:
        return np.array([limits.get_limits(self.axes, axis) for axis in "XY"])

    def _expand_marker_clip_box(self, artist: Any, points: Array) -> None:
        """Expand the clip box of `artist` if all `points` are within the limits.

        As in MATLAB, markers on the frame are then not clipped.
        """
        if self.ax.name == "rectilinear" and not self.axes.toolbox_plots:
            is_outside = (points[:2] < self._xy_limits[:, :1]) | (
                points[:2] > self._xy_limits[:, 1:]
            )
            if not is_outside.any():
                artist.set_clip_box(TransformedBbox(MARKER_CLIP_BOX, self.ax.transAxes))
                artist.set(in_layout=False)

    def _draw_line(self, node: GraphicsObject) -> None:
        path, style = geometry.get_points(node), get_line_style(node)
        self.legend_handles[node] = partial(Line2D, [], [], **style)
        if node.kind == "stair":
            path, style["markevery"] = geometry.compute_stair_path(path), 2
        elif getattr(node, "MarkerIndices", None) is not None:
            style["markevery"] = np.isin(np.arange(path.shape[1]) + 1, node.MarkerIndices)
        if node.kind == "line":
            style["solid_joinstyle"] = node.LineJoin.replace("chamfer", "bevel")
        self._draw_path(path, style)

    def _draw_stem(self, node: GraphicsObject) -> None:
        style = get_line_style(node)
        self._draw_path(geometry.compute_stem_path(node), style | {"marker": "none"})
        self._draw_path(geometry.get_points(node), style | {"linestyle": "none"})
        self._draw_baseline(node)
        self.legend_handles[node] = partial(Line2D, [], [], **style)

    def _draw_baseline(self, node: GraphicsObject) -> None:
        if node.ShowBaseLine == "off" or self.ax.name != "rectilinear":
            return
        is_vertical = getattr(node, "Horizontal", "") == "on"
        style = {"color": "#262626", "linewidth": 0.6, "linestyle": "-"}
        if self._is_batching:
            self._draw_spanning_line(node.BaseValue, is_vertical, style)
        else:
            draw = self.ax.axvline if is_vertical else self.ax.axhline
            draw(node.BaseValue, zorder=self.zorder, **style)

    def _draw_spanning_line(self, value: float, is_vertical: bool, style: dict[str, Any]) -> None:
        """Draw the line x = `value` if `is_vertical`, or else y = `value`, across the axes."""
        x, y = self._xy_limits
        position = (value, value)
        self._draw_path(
            np.array([*((position, y) if is_vertical else (x, position)), (0, 0)]), style
        )

    def _draw_errorbar(self, node: GraphicsObject) -> None:
        self._draw_line(node)
        bar_style = get_line_style(node) | {"linestyle": "-", "markersize": node.CapSize}
        for axis, cap in (("X", "|"), ("Y", "_")):
            style = bar_style | {"marker": cap, "markeredgecolor": bar_style["color"]}
            self._draw_path(geometry.compute_error_bar_path(node, axis), style)

    def _draw_quiver(self, node: GraphicsObject) -> None:
        style = get_line_style(node)
        self._draw_path(geometry.get_points(node), style | {"linestyle": "none"})
        style["marker"] = "none"
        self._draw_path(geometry.compute_arrow_path(node), style)
        self.legend_handles[node] = partial(Line2D, [], [], **style)

    def _draw_scatter(self, node: GraphicsObject) -> None:
        points, element_colors = geometry.get_points(node), self.colors.get_element_colors(node)
        point_count, marker = points.shape[1], MARKERS.get(node.Marker, node.Marker)
        is_finite = (np.abs(points) < limits.MAX_MAGNITUDE).all(axis=0)
        if not is_finite.any() or marker == "none":
            return
        edges = resolve_colors(
            node.MarkerEdgeColor, node.MarkerEdgeAlpha, element_colors, point_count
        )[is_finite]
        faces = resolve_colors(
            node.MarkerFaceColor, node.MarkerFaceAlpha, element_colors, point_count
        )[is_finite]
        marker_colors = edges if edges.any() else faces
        areas = (
            np.resize(np.abs(node.SizeData), point_count)[is_finite]
            * MARKER_SCALES.get(node.Marker, 1) ** 2
        )
        has_face = get_marker_style(marker).is_filled() and marker != "."
        if not has_face:
            faces = edges = marker_colors
        width = 0 if marker == "." else max(node.LineWidth, 0.8)
        self.legend_handles[node] = partial(
            Line2D, [], [], ls="none", marker=marker, mec=marker_colors[0], mfc=faces[0]
        )
        points = points[:, is_finite]
        if self._is_batching and point_count <= MAX_BATCHED_ELEMENTS:
            elements = zip(points.T, areas.tolist(), faces.tolist(), edges.tolist(), strict=True)
            self._add_shapes(
                [
                    create_marker_shape(point[:, None], marker, area**0.5, face, edge, width)
                    for point, area, face, edge in elements
                ]
            )
            return
        style: dict[str, Any] = {"facecolors": faces, "linewidths": width}
        style |= {"edgecolors": edges} if has_face else {}
        style |= {"depthshade": False} if self.is_3d else {}
        style |= {"s": areas, "marker": marker, "zorder": self.zorder}
        points = self._reflect_negative_radii(points)
        collection = self.ax.scatter(*points[: self.dimension_count], **style)
        self._expand_marker_clip_box(collection, points)
        self._finish_artist(collection)

    def _draw_filled(self, node: GraphicsObject) -> None:
        corners = geometry.compute_faces(node)
        if not corners.size:
            return
        face_count, element_colors = corners.shape[2], self.colors.get_face_colors(node, corners)
        is_outline_only = getattr(node, "DisplayStyle", "") == "stairs"
        face, edge = (
            ("none", node.FaceColor) if is_outline_only else (node.FaceColor, node.EdgeColor)
        )
        faces = resolve_colors(face, node.FaceAlpha, element_colors, face_count)
        edges = resolve_colors(
            "none" if node.LineStyle == "none" else edge, node.EdgeAlpha, element_colors, face_count
        )
        has_thin_edges = node.kind == "surface" and node.EdgeColor != "flat"
        width = node.LineWidth if has_thin_edges else max(node.LineWidth, 0.7)
        if (
            node.kind in ("bar", "histogram")
            and face_count * len(getattr(node, "group", "1")) > 150
        ):
            edges = faces  # edges would cover bars this narrow
        if node.kind == "surface" and not edges.any() and node.FaceAlpha == 1:
            edges = faces  # hides antialiasing gaps between cells
        if getattr(node, "DisplayName", ""):  # a legend lists no other object
            self.legend_handles[node] = partial(
                Patch, fc=faces[face_count // 2], ec=edges[face_count // 2], lw=width
            )
        if getattr(node, "Marker", "none") != "none":
            color = node.EdgeColor if type(node.EdgeColor) is tuple else "black"
            self._draw_path(
                corners.reshape(3, -1), get_line_style(node, color) | {"linestyle": "none"}
            )
        if not np.abs(corners).max() < limits.MAX_MAGNITUDE:
            is_finite = (np.abs(corners) < limits.MAX_MAGNITUDE).all(axis=(0, 1))
            corners, faces, edges = corners[..., is_finite], faces[is_finite], edges[is_finite]
        if self.is_3d:
            self.polygons.append((list(corners.T), faces, edges, width))
            return
        stroke = Stroke(width, node.LineStyle.replace("none", "-"))
        if node.kind == "surface" and corners[2].any():
            self._flush_shapes()
            self._surfaces.append(ProjectedSurface(corners, faces, edges, stroke, self.zorder))
            return
        self._draw_polygons(corners, faces, edges, stroke)
        if node.kind in ("bar", "area"):
            self._draw_baseline(node)

    def _draw_polygons(self, corners: Array, faces: Array, edges: Array, stroke: Stroke) -> None:
        """Draw 2-D polygons. `corners` is 3 x corners x polygons, and the colors are RGBA rows."""
        corners = np.concatenate([corners, corners[:, :1]], axis=1)
        for k, scale in enumerate((self.axes.XScale, self.axes.YScale)):
            if scale == "log":
                corners[k] = np.maximum(corners[k], self._xy_limits[k, 0] / 2)
        if self._is_batching and len(faces) <= MAX_BATCHED_ELEMENTS:
            colors = enumerate(zip(faces.tolist(), edges.tolist(), strict=True))
            self._add_shapes([Shape(corners[..., k], *pair, stroke, True) for k, pair in colors])
            return
        polygons: Any = corners[:2, :-1].T
        collection = PolyCollection(
            polygons,
            facecolors=faces,
            edgecolors=edges,
            linewidths=stroke.width,
            linestyles=stroke.line_style,
            zorder=self.zorder,
        )
        self._finish_artist(self.ax.add_collection(collection, autolim=False))

    def _draw_projected_surfaces(self) -> None:
        """Draw the faces of all surfaces in order of height, so that the highest is visible."""
        corners, faces, edges, strokes, zorders = zip(*self._surfaces, strict=True)
        all_corners = np.concatenate(corners, axis=2)
        heights = all_corners[2].mean(axis=0)
        order = np.argsort(-heights if self.axes.ZDir == "reverse" else heights, kind="stable")
        self.zorder, self._is_batching = zorders[0], False
        self._draw_polygons(
            all_corners[..., order], np.vstack(faces)[order], np.vstack(edges)[order], strokes[0]
        )

    def _draw_3d_polygons(self) -> None:
        """Draw all 3-D polygons as one collection, so that depth sorting applies across objects."""
        polygons, faces, edges, widths = zip(*self.polygons, strict=True)
        if all_polygons := [polygon for group in polygons for polygon in group]:
            colors = {"facecolors": np.vstack(faces), "edgecolors": np.vstack(edges)}
            self.ax.add_collection(
                Poly3DCollection(all_polygons, linewidths=min(widths), zorder=1.9, **colors),
                autolim=False,
            )

    def _draw_contour(self, node: GraphicsObject) -> None:
        (x, y, z), levels = geometry.get_grid(node), limits.get_contour_levels(node)
        color = node.LineColor
        self.legend_handles[node] = partial(
            Line2D, [], [], color=color if type(color) is tuple else "#20a0c0"
        )
        if not len(levels) or not np.isfinite(z).any():
            return
        z = np.ma.masked_invalid(z)
        style = {"zorder": 1.8 if self.is_3d else self.zorder}
        if self.is_3d and node.height is not None:
            style["offset"] = max(node.height, limits.get_limits(self.axes, "Z")[0])
        if node.Fill == "on":
            bounds = np.union1d(levels, [min(z.min(), levels[0]), z.max() + 1])
            band_colors = self.colors.scale.to_rgba(bounds[:-1])
            self._finish_artist(self.ax.contourf(x, y, z, bounds, colors=band_colors, **style))
        if color != "none" and node.LineStyle != "none":
            colors = [color] if type(color) is tuple else self.colors.scale.to_rgba(levels)
            style |= {f"{name}s": value for name, value in get_stroke_style(node).items()}
            lines = self.ax.contour(x, y, z, levels, colors=colors, **style)
            self._finish_artist(lines)
            if node.ShowText == "on" and not self.is_3d:
                self._label_contours(node, lines)

    def _label_contours(self, node: GraphicsObject, lines: Any) -> None:
        levels = lines.levels
        if node.label_levels is not None:
            levels = levels[np.isclose(levels[:, None], node.label_levels).any(axis=1)]
        style = {"fontsize": 8 * self.font_scale, "color": "black"}
        if node.label_text:
            style |= format_label(node.label_text, [], self.font_scale)[1]
        for label in self.ax.clabel(lines, levels, fmt="%g", fontsize=style["fontsize"]):
            label.set(**style)

    def _draw_image(self, node: GraphicsObject) -> None:
        data = node.CData
        if not data.size:
            return
        if data.ndim == 2:
            data = self.colors.scale.to_rgba(
                np.nan_to_num(data, nan=self.colors.scale.get_clim()[0])
            )[..., :3]
        alpha = node.AlphaData if node.AlphaData.shape == data.shape[:2] else node.AlphaData.flat[0]
        rgba = np.dstack([np.nan_to_num(data), np.broadcast_to(alpha, data.shape[:2])]).clip(0, 1)
        edges = geometry.compute_image_edges(node)
        style = {"origin": "lower", "extent": edges, "aspect": "auto", "zorder": self.zorder}
        interpolation = node.Interpolation.replace("nearest", "auto")
        self._finish_artist(self.ax.imshow(rgba, interpolation=interpolation, **style))

    def _draw_text(self, node: GraphicsObject) -> None:
        label, style = format_label(node, node.String, self.font_scale)
        position = (*node.Position, 0)[: self.dimension_count]
        if node.Units == "normalized":
            draw_text = self.ax.text2D if self.is_3d else self.ax.text
            draw_text(
                *position[:2],
                label,
                transform=self.ax.transAxes,
                **style | get_placement_style(node),
            )
        elif np.isfinite(position).all():
            ignored_keywords = ("rotation", "rotation_mode") if self.is_3d else ()
            style |= {
                name: value
                for name, value in get_placement_style(node).items()
                if name not in ignored_keywords
            }
            self._labels.append(Label(position, label, style))

    def _draw_constantline(self, node: GraphicsObject) -> None:
        is_vertical = node.InterceptAxis == "x"
        style = get_stroke_style(node) | {"color": node.Color, "alpha": node.Alpha}
        self._draw_spanning_line(node.Value, is_vertical, style)
        self.legend_handles[node] = partial(Line2D, [], [], **style)
        if node.Label and not self.is_3d:
            draw_constant_line_label(node, self.ax, self.font_scale)


_FILLED_KINDS = ("bar", "histogram", "area", "patch", "surface", "rectangle")
_DRAW_METHODS = {
    **dict.fromkeys(("line", "stair", "animatedline"), AxesRenderer._draw_line),
    **dict.fromkeys(_FILLED_KINDS, AxesRenderer._draw_filled),
    "stem": AxesRenderer._draw_stem,
    "errorbar": AxesRenderer._draw_errorbar,
    "quiver": AxesRenderer._draw_quiver,
    "scatter": AxesRenderer._draw_scatter,
    "contour": AxesRenderer._draw_contour,
    "image": AxesRenderer._draw_image,
    "text": AxesRenderer._draw_text,
    "constantline": AxesRenderer._draw_constantline,
}
