"""Exporting figures to image files."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.io.atomic_write import open_atomic
from nnclone.mscript.graphics.figure_manager import get_figure_manager
from nnclone.mscript.graphics.history import list_axes, mark_saved
from nnclone.mscript.graphics.model.colors import to_color
from nnclone.mscript.graphics.model.conversion import match_choice, to_property_value
from nnclone.mscript.graphics.model.node import FULL_FIGURE
from nnclone.mscript.graphics.model.objects import GraphicsObject
from nnclone.mscript.graphics.plot_arguments import PlotCall
from nnclone.mscript.semantics.options import is_provided
from nnclone.mscript.semantics.registry import builtin, get_builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    Value,
    get_class,
    get_elements,
    is_text,
    to_scalar,
    to_text,
)

from .images import imshow

DOTS_PER_INCH = 150
MAX_PIXELS = 100e6
# MATLAB's format names, with the file extension of each.
FORMAT_EXTENSIONS = {"jpeg": "jpg", "tiff": "tif", "tiffn": "tif", "meta": "emf", "bitmap": "bmp"}
FORMAT_EXTENSIONS |= dict.fromkeys(["epsc", "eps2", "epsc2"], "eps") | {"psc": "ps", "psc2": "ps"}
FORMATS = ("png", "jpg", "tif", "bmp", "gif", "pdf", "eps", "ps", "svg")
PAPER_UNIT_INCHES: dict[str, Any] = {"inches": 1, "centimeters": 1 / 2.54, "points": 1 / 72}
PAPER_UNIT_INCHES |= {"normalized": (8.5, 11)}
FALLBACK_FORMATS = {"fig": "png", "m": "png", "emf": "svg"}  # for formats that only MATLAB writes


def _resolve_figure(handle: Value) -> GraphicsObject:
    node = get_figure_manager().resolve_handles(handle, "The figure to save")[0]
    node.require_not_deleted()
    if node.kind == "root":
        raise TypeError("The figure to save is 0; expected a figure's handle or number.")
    return node.find_ancestor("figure")


def _render_rgb_image(figure: GraphicsObject, resolution: float, **style: Any) -> Value:
    from PIL import Image

    return Image.open(io.BytesIO(_encode_figure(figure, "png", resolution, **style))).convert("RGB")


def _get_paper_inches(figure: GraphicsObject) -> Any:
    """Return the width and height in the PaperPosition of `figure`, or None for the screen size."""
    if not is_provided(figure.PaperPosition) or figure.PaperPositionMode == "auto":
        return None
    size = to_property_value("figure", "Position", figure.PaperPosition)[2:]
    units = match_choice(figure.PaperUnits or "inches", list(PAPER_UNIT_INCHES), "PaperUnits")
    return np.multiply(size, PAPER_UNIT_INCHES[units])


def _encode_figure(
    figure: GraphicsObject,
    file_format: str,
    resolution: float,
    inches: Any = None,
    background: Any = "auto",
    rasterized: bool = False,
) -> bytes:
    from nnclone.mscript.graphics.render.figure import render_offscreen

    canvas, data = render_offscreen(figure), io.BytesIO()
    if inches is not None:
        canvas.set_size_inches(inches)
    for ax in canvas.axes if rasterized else ():
        ax.set_rasterized(True)
    if not 0 < np.prod(canvas.get_size_inches() * resolution) <= MAX_PIXELS:
        raise ValueError(f"At {resolution:g} dpi the image is too large; try 300.")
    canvas.savefig(data, format=file_format, dpi=resolution, facecolor=background)
    return data.getvalue()


def _save_figure(
    figure: GraphicsObject,
    name: str,
    file_format: str,
    resolution: float = DOTS_PER_INCH,
    **style: Any,
) -> None:
    """Write `figure` to the file `name`. If `file_format` is empty, the extension selects it."""
    path = Path(name.replace("\\", "/"))
    extension = FORMAT_EXTENSIONS.get(path.suffix[1:].lower(), path.suffix[1:].lower())
    file_format = (
        FORMAT_EXTENSIONS.get(file_format.lower(), file_format.lower()) or extension or "fig"
    )
    if file_format not in (*FORMATS, *FALLBACK_FORMATS):
        raise ValueError(
            f"A figure cannot be saved as {file_format!r}. Choose from: {', '.join(FORMATS)}."
        )
    if not extension:
        path = path.with_name(f"{path.name}.{file_format}")
    if file_format in FALLBACK_FORMATS:
        requested_path, file_format = path, FALLBACK_FORMATS[file_format]
        path = path.with_name(f"{path.name}.{file_format}")
        message = (
            f"Only MATLAB can write {requested_path.name}, so the figure is saved as {path.name}."
        )
        get_builtin("warning")("%s", message, nargout=0)
    style = {"inches": _get_paper_inches(figure)} | style
    with open_atomic(path) as file:
        if file_format in ("bmp", "gif"):
            _render_rgb_image(figure, resolution, **style).save(file, file_format)
        else:
            file.write(_encode_figure(figure, file_format, resolution, **style))
    mark_saved(figure)


@builtin
def saveas(handle: Value, name: Value, file_format: Value = "") -> None:
    _save_figure(
        _resolve_figure(handle),
        to_text(name, "The file name"),
        to_text(file_format, "The format"),
    )


@builtin
def savefig(*arguments: Value) -> None:
    figure = (
        _resolve_figure(arguments[0])
        if arguments and not is_text(arguments[0])
        else get_figure_manager().get_current_figure()
    )
    _save_figure(figure, next((to_text(x) for x in arguments if is_text(x)), "Untitled"), "fig")


hgsave = builtin(savefig)


def _isolate_axes(axes: GraphicsObject) -> GraphicsObject:
    """Return a copy of the parent figure that contains only `axes`, at full size."""
    figure, sides = axes.parent.copy_snapshot(get_figure_manager().root), axes.get_sides()
    copies = zip(axes.parent.children, figure.children, strict=True)
    figure.children, figure.Title = [copy for child, copy in copies if child in sides], None
    for child in figure.children:
        child.cell, child.Position = FULL_FIGURE, None
    return figure


@builtin
def exportgraphics(handle: Value, name: Value, *arguments: Value) -> None:
    call = PlotCall.parse("exportgraphics", arguments)
    resolution = to_scalar(call.pop_option("Resolution", 150.0), "Resolution")
    content = match_choice(
        call.pop_option("ContentType", "auto"), ["auto", "vector", "image"], "ContentType"
    )
    color = call.pop_option("BackgroundColor", "white")
    is_current = is_text(color) and to_text(color).lower() == "current"
    background = "auto" if is_current else to_color(color, "BackgroundColor")
    style = {"inches": None, "background": background, "rasterized": content == "image"}
    if call.pairs:
        raise ValueError(f"exportgraphics does not support {call.pairs[0][0]!r}.")
    figure, node = _resolve_figure(handle), get_figure_manager().resolve_handles(handle)[0]
    if node.kind == "axes" and len(list_axes(figure)) > len(node.get_sides()):
        figure = _isolate_axes(node)
    _save_figure(figure, to_text(name, "The file name"), "", resolution, **style)


@builtin
def print_(*arguments: Value) -> None:
    figure, name, file_format, resolution = (
        get_figure_manager().get_current_figure(),
        "",
        "",
        float(DOTS_PER_INCH),
    )
    for argument in arguments:
        text = to_text(argument) if is_text(argument) else None
        if text is None or (text.startswith("-f") and text[2:].isdecimal()):
            figure = _resolve_figure(argument if text is None else float(text[2:]))
        elif text.startswith("-d"):
            file_format = text[2:].rstrip("0123456789") if text.startswith("-djpeg") else text[2:]
        elif text.startswith("-r") and text[2:].isdecimal():
            resolution = float(text[2:]) or 96
        elif not text.startswith("-"):  # other options choose a renderer or the paper
            name = text
    if not name:
        get_builtin("warning")("print does not support printers or the clipboard.", nargout=0)
    elif file_format or Path(name).suffix:
        _save_figure(figure, name, file_format, resolution)
    else:
        raise ValueError(
            f"print saves a figure, and needs a format: print('{name:.30}', '-dpng'). "
            "To write text, use disp."
        )


@builtin
def getframe(handle: Value = None) -> Value:
    figure = (
        get_figure_manager().get_current_figure() if handle is None else _resolve_figure(handle)
    )
    return {"cdata": np.array(_render_rgb_image(figure, 87.5)), "colormap": EMPTY}


@builtin
def frame2im(frame: Value) -> Value:
    if type(frame) is not dict or "cdata" not in frame:
        raise TypeError("frame2im takes one frame, as returned by getframe.")
    return frame["cdata"], frame.get("colormap", EMPTY)


@builtin
def movie(*arguments: Value) -> None:
    """Display each frame in `arguments` once, without delay."""
    frames = next((x for x in arguments if get_class(x) == "struct"), None)
    if frames is None:
        raise TypeError("movie takes the frames that getframe returns.")
    for frame in get_elements(frames):
        imshow(frame2im(frame)[0], nargout=0)
        get_figure_manager().refresh()
