"""The RGBA colors of the faces, edges and markers of plotted objects."""

from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize

from nnclone.core.arrays import Array

from ..model import derived_properties, geometry, limits
from ..model.objects import GraphicsObject

_BLACK_ROW = np.zeros((1, 3))


def resolve_colors(color: Any, alpha: float, element_colors: Array, count: int) -> Array:
    """Return `count` RGBA rows of `color`, or of `element_colors` if `color` is a keyword."""
    if color == "none":
        return np.zeros((count, 4))
    if type(color) is tuple:
        return np.array([(*color[:3], alpha * (*color, 1)[3])]).repeat(count, axis=0)
    rgba = np.ones((len(element_colors), 4))
    rgba[:, : element_colors.shape[1]] = element_colors
    rgba[:, 3] *= alpha
    return rgba if len(rgba) == count else np.resize(rgba, (count, 4))


class ColorMapper:
    """A converter from CData to colors, which uses the colormap and color limits of `axes`."""

    def __init__(self, axes: GraphicsObject) -> None:
        self.axes = axes

    @cached_property
    def scale(self) -> ScalarMappable:
        colormap = ListedColormap(derived_properties.get_property(self.axes, "Colormap"))
        if any(getattr(child, "CDataMapping", "") == "direct" for child in self.axes.children):
            return ScalarMappable(Normalize(1, colormap.N + 1), colormap)
        return ScalarMappable(Normalize(*limits.get_color_limits(self.axes)), colormap)

    def _map_colors(self, values: Array) -> Array:
        """Return ``scale.to_rgba(values)``, without the overhead of masked arrays."""
        low, high = self.scale.get_clim()
        return self.scale.cmap((values - low) / (high - low))

    def get_element_colors(self, node: GraphicsObject) -> Array:
        """Return the color of each point or bar of `node`, a scatter plot or a bar series."""
        if limits.uses_colormap(node):
            return self._map_colors(node.CData.ravel())
        return node.CData.clip(0, 1) if node.CData.shape[1:] == (3,) else _BLACK_ROW

    def get_face_colors(self, node: GraphicsObject, corners: Array) -> Array:
        if node.kind == "bar":
            return self.get_element_colors(node)
        data, face_count = getattr(node, "CData", np.empty(0)), corners.shape[2]
        if node.kind == "surface":
            data = data if data.shape[:2] == node.ZData.shape else node.ZData
            data = geometry.get_cell_corners(
                node, np.moveaxis(data, 2, 0) if data.ndim > 2 else data
            )
            data = data.mean(axis=-2) if node.FaceColor == "interp" else data[..., 0, :]
            return data.T.clip(0, 1) if data.ndim == 2 else self.scale.to_rgba(data)
        if data.shape[2:] == (3,) or (
            data.shape == (face_count, 3) and data.size != corners[0].size
        ):
            return data.reshape(-1, 3).clip(0, 1)
        if data.size == corners[0].size:
            data = data.reshape(corners[0].shape)
            data = data.mean(axis=0) if node.FaceColor == "interp" else data[0]
        return self._map_colors(data.ravel()) if data.size else _BLACK_ROW
