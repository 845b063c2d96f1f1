"""Helpers that draw the figures of a script and of its NumPy port, and extract their data."""

import re
from pathlib import Path

import numpy as np
from matplotlib import collections, pyplot
from matplotlib.contour import ContourSet
from port_checks import create_numpy_port

import nnclone
from nnclone.mscript.execution.sections import run_sections
from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.render.figure import render_offscreen
from nnclone.plots.support.display import get_open_figures


def draw_script(path):
    nnclone.rng(0)
    figures = []
    for _ in run_sections(path):
        nodes = sorted(get_figure_manager().figures, key=lambda x: x.number)
        figures = list(map(render_offscreen, nodes))
    pyplot.close("all")
    return figures


def draw_port(text):
    nnclone.rng(0)
    with pyplot.rc_context():
        exec(text.replace("\nshow()", ""), {})
        figures = get_open_figures()
    pyplot.close("all")
    return figures


def draw_both(source):
    """Return the figures of the script `source`, the figures of its port, and the port's code."""
    text = create_numpy_port(source).texts[0].format_module()
    return draw_script(Path("script.m")), draw_port(text), text


def _iterate_points(axes):
    if axes.name == "3d":
        yield from (np.transpose(line.get_data_3d()) for line in axes.lines)
        for collection in axes.collections:
            is_scatter = hasattr(collection, "_offsets3d")
            yield np.transpose(collection._offsets3d) if is_scatter else collection._faces
        return
    for line in axes.lines:
        if line.get_transform() is axes.transData:
            yield line.get_path().vertices
    for patch in axes.patches:
        yield patch.get_patch_transform().transform(patch.get_path().vertices)
    for collection in axes.collections:
        if isinstance(collection, collections.PathCollection):
            yield collection.get_offsets()
        else:
            yield from (path.vertices for path in collection.get_paths())


def _round(values):
    return (np.round(np.asarray(values, float), 6) + 0.0).tolist()


def list_points(axes):
    dimension_count = 3 if axes.name == "3d" else 2
    arrays = (np.reshape(np.asarray(x), (-1, dimension_count)) for x in _iterate_points(axes))
    return sorted({tuple(_round(p)) for array in arrays for p in array if np.isfinite(p).all()})


def _normalize_label(text):
    """Normalize the label `text`, so that equivalent mathtext labels compare equal."""
    return re.sub(r"\\mathdefault|[{}\u200b]", "", text.get_text())


def list_texts(axes):
    labels = [axes.title, axes.xaxis.label, axes.yaxis.label]
    labels += [axes.zaxis.label] if axes.name == "3d" else []
    placed = [(*_round(x.get_position()), _normalize_label(x)) for x in axes.texts]
    return list(map(_normalize_label, labels)), sorted(placed)


def list_legend_entries(axes):
    """Return each legend label of `axes`, and whether its handle is a filled shape."""
    if not (legend := axes.get_legend()):
        return []
    return [
        (_normalize_label(text), hasattr(handle, "get_width"))
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True)
    ]


def list_ticks(axis):
    low, high = sorted(axis.get_view_interval())
    ticks = zip(_round(axis.get_ticklocs()), axis.get_ticklabels(), strict=True)
    return [(x, _normalize_label(label)) for x, label in ticks if low <= x <= high]


def list_images(axes):
    """Return the x and y extent of each image in `axes`, from first to last column and row."""
    return [
        _round([*(edges := x.get_extent())[:2], *edges[2:][:: 1 if x.origin == "lower" else -1]])
        for x in axes.images
    ]


def list_pixels(axes):
    return [np.round(x.to_rgba(x.get_array())[..., :3], 1).tolist() for x in axes.images]


def list_line_styles(axes):
    return [
        (x.get_linestyle(), x.get_marker().lower(), x.get_markerfacecolor() == "none")
        if x.get_marker() == "o"
        else x.get_linestyle()
        for x in axes.lines
    ]


def list_levels(axes):
    return [_round(x.levels) for x in axes.collections if isinstance(x, ContourSet)]


DESCRIPTIONS = {
    "points": list_points,
    "texts": list_texts,
    "legend": list_legend_entries,
    "images": list_images,
    "frame": lambda x: (x.name, x.get_xscale(), x.get_yscale(), x.axison, x.yaxis_inverted()),
    "pixels": list_pixels,
    "styles": list_line_styles,
    "levels": list_levels,
    "xlim": lambda x: _round(x.get_xlim()),
    "ylim": lambda x: _round(x.get_ylim()),
    "xmin": lambda x: x.get_xlim()[0],
    "xticks": lambda x: list_ticks(x.xaxis),
    "yticks": lambda x: list_ticks(x.yaxis),
    "aspect": lambda x: (x.get_aspect(), x.get_box_aspect()),
    "view": lambda x: (x.elev, x.azim),
}
DEFAULT_DESCRIPTIONS = ("points", "texts", "legend", "images", "frame")


def describe_figures(figures, names):
    """Return the `DESCRIPTIONS` listed in `names` for each axes of `figures`.

    Colorbars are only counted.
    """
    descriptions = []
    for figure in figures:
        plots = [x for x in figure.axes if x.get_label() != "<colorbar>"]
        descriptions.append({"colorbar count": len(figure.axes) - len(plots)})
        descriptions += [{name: DESCRIPTIONS[name](x) for name in names} for x in plots]
    return descriptions
