"""Rendering of plain labels as glyph outlines, which is much faster than matplotlib's `Text`."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import LoadFlags
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from nnclone.core.arrays import Array

from .shapes import TRANSPARENT, Marker, Shape, ShapeCollection, Stroke, to_rgba_tuple

MAX_TEXT_ARTISTS = 200  # an axes with more labels draws the plain ones as outlines
EM_SIZE = 100  # the font size at which glyphs are loaded, in points and in pixels
ALIGNMENT_FRACTIONS = {"left": 0, "bottom": 0, "center": 0.5, "right": 1, "top": 1}


class Label(NamedTuple):
    """A text label at `position`, which is (x, y) or, on 3-D axes, (x, y, z).

    `style` holds keyword arguments of `Text`, including at least ha, va and fontsize.
    """

    position: tuple[float, ...]
    text: str
    style: dict[str, Any]


class _Font(NamedTuple):
    """Each printable ASCII character's vertices, path codes and advance, and the line's extent."""

    glyphs: dict[str, tuple[Array, Any, float]]
    bottom: float
    top: float


@lru_cache(maxsize=16)
def _load_font(family: str | None, weight: str | None, style: Any) -> _Font:
    properties = font_manager.FontProperties(
        family=family and [family], style=style, weight=weight, size=EM_SIZE
    )
    sample = Text(0, 0, "lp", fontproperties=properties, figure=Figure(dpi=72))
    line_box = sample.get_window_extent(RendererAgg(1, 1, 72))
    font, glyphs = font_manager.get_font(font_manager.findfont(properties)), {}
    font.clear()
    font.set_size(EM_SIZE, 72)
    for code in range(ord(" "), ord("~") + 1):
        advance = font.load_char(code, LoadFlags.NO_HINTING).linearHoriAdvance / 2**16
        glyphs[chr(code)] = (*font.get_path(), advance)
    return _Font(glyphs, line_box.y0, line_box.y1)


@lru_cache(maxsize=64)
def _get_transform(rotation: float) -> Affine2D:
    return Affine2D().scale(1 / EM_SIZE).rotate_deg(rotation)


def _can_outline(label: str, style: dict[str, Any]) -> bool:
    """Return whether `label` is one line of ASCII text, with no formula and no box in `style`."""
    is_plain = label.isascii() and label.isprintable() and "$" not in label
    return is_plain and bool(label.strip()) and "bbox" not in style


def _create_label_shape(position: Array, label: str, style: dict[str, Any]) -> Shape:
    """Return the shape that a `Text` with the keyword arguments `style` would draw."""
    font = _load_font(*(style.get(f"font{name}") for name in ("family", "weight", "style")))
    outlines, codes, advances = zip(*map(font.glyphs.__getitem__, label), strict=True)
    x, y = -sum(advances) * ALIGNMENT_FRACTIONS[style["ha"]], 0.0
    if style["va"] != "baseline":
        y = -font.bottom - (font.top - font.bottom) * ALIGNMENT_FRACTIONS[style["va"]]
    vertices = []
    for outline, advance in zip(outlines, advances, strict=True):
        vertices.append(outline + (x, y))
        x += advance
    path = Path(np.concatenate(vertices), np.concatenate(codes))
    marker = Marker(path, _get_transform(style.get("rotation", 0)), np.inf)
    color = to_rgba_tuple(style.get("color", "black"))
    return Shape(position, color, TRANSPARENT, Stroke(0), False, marker, style["fontsize"])


def draw_text_labels(ax: Any, labels: list[Label]) -> None:
    """Draw `labels` on `ax`, above its other content. They are excluded from the layout."""
    _load_font.cache_clear()  # the default font may have changed since the last drawing
    shapes = []
    for position, text, style in labels:
        if len(labels) > MAX_TEXT_ARTISTS and _can_outline(text, style):
            point = np.array((*position, 0)[:3], float)[:, None]
            shapes.append(_create_label_shape(point, text, style))
        else:
            ax.text(*position, text, **style | {"in_layout": False})
    if shapes:
        collection = ShapeCollection(shapes, ax, zorder=Text.zorder, clip_on=False)
        ax.add_collection(collection, autolim=False)
