"""Reading and writing image files."""

from typing import Any

import numpy as np

from nnclone.io.atomic_write import open_atomic
from nnclone.mscript.semantics.options import match_keyword, parse_named_options, split_at_text
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    as_array,
    create_struct,
    describe_value,
    is_text,
    to_doubles,
    to_integer,
    to_text,
)

from ..io.directories import require_file, resolve_output_path
from .operations import create_gray_map, im2uint8, ind2rgb

_INDEXED_FORMATS = ("PNG", "GIF", "BMP", "TIFF", "PCX")
_OPTION_FORMATS = {"Quality": "JPEG", "Alpha": "PNG"}
_GRAY_LEVEL_COUNTS = {"1": 2, "L": 256}


def _get_colormap(image: Any) -> AnyArray:
    if image.mode == "P":
        return np.reshape(image.getpalette(), (-1, 3)) / 255
    # These formats always store a colormap at this depth; Pillow omits a linear gray one.
    if image.format in ("BMP", "GIF") and image.mode in _GRAY_LEVEL_COUNTS:
        return create_gray_map(_GRAY_LEVEL_COUNTS[image.mode])
    return EMPTY


@builtin
def imread(name: Value, file_format: Value = None) -> Value:
    from PIL import Image

    suffixes = [] if file_format is None else [f".{to_text(file_format, 'The format')}"]
    path = require_file(name, *suffixes)
    try:
        with Image.open(path) as image:
            pixels = np.array(image.convert("RGB") if image.mode == "YCbCr" else image)
            colormap, has_alpha = _get_colormap(image), image.mode in ("RGBA", "LA")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"{path} is corrupt, too large or not an image ({error}).") from None
    if has_alpha:
        return pixels[..., :-1], EMPTY, pixels[..., -1]
    pixels = pixels.view(np.uint8) != 0 if pixels.dtype == bool else pixels  # Pillow's true is 255
    return pixels, colormap, EMPTY


def _create_indexed_image(indices: AnyArray, colormap: AnyArray) -> Any:
    from PIL import Image

    offset = 1 if indices.dtype.kind == "f" else 0
    image = Image.fromarray(
        (to_doubles(indices) - offset).clip(0, len(colormap) - 1).astype(np.uint8)
    )
    image.putpalette(im2uint8(colormap).tobytes())
    return image


def _create_image(pixels: AnyArray, colormap: Value, alpha: Value, file_format: str) -> Any:
    from PIL import Image

    if colormap is not None:
        if pixels.ndim > 2 or colormap.shape[1:] != (3,) or not colormap.size:
            raise ValueError(
                f"imwrite got a {describe_value(pixels)} with a {describe_value(colormap)} "
                "colormap; "
                "expected a matrix of indices and a colormap with 3 columns."
            )
        if file_format in _INDEXED_FORMATS and len(colormap) <= 256 and alpha is None:
            return _create_indexed_image(pixels, colormap)
        pixels = ind2rgb(pixels, colormap)
    if not pixels.size or pixels.shape[2:] not in ((), (3,)):
        raise ValueError(f"imwrite got a {describe_value(pixels)}; expected MxN or MxNx3 pixels.")
    is_single_channel = pixels.ndim == 2 and alpha is None
    if pixels.dtype == np.uint16:
        if not is_single_channel or file_format not in ("PNG", "TIFF", "PPM"):
            raise ValueError(
                "imwrite writes uint16 only as grayscale PNG, TIFF or PGM. Convert with im2uint8."
            )
    elif pixels.dtype != bool or not is_single_channel:
        pixels = im2uint8(pixels)
    if alpha is not None:
        if as_array(alpha).shape != pixels.shape[:2]:
            raise ValueError(
                f"Alpha is a {describe_value(alpha)}; expected one value for each pixel."
            )
        pixels = np.dstack([pixels, im2uint8(alpha)])
    return Image.fromarray(pixels)


@builtin
def imwrite(x: Value, *arguments: Value) -> None:
    from PIL import Image

    colormaps, texts = split_at_text(arguments)
    if len(colormaps) > 1 or not texts:
        raise TypeError("imwrite takes an image, an optional colormap and a file name.")
    path, remaining_arguments = resolve_output_path(texts[0]), list(texts[1:])
    suffix = (
        f".{to_text(remaining_arguments.pop(0))}"
        if len(remaining_arguments) % 2 and is_text(remaining_arguments[0])
        else path.suffix
    )
    formats = Image.registered_extensions()
    file_format = formats[match_keyword("imwrite", suffix, formats)]
    options = parse_named_options("imwrite", remaining_arguments, dict.fromkeys(_OPTION_FORMATS))
    for option, value in options.items():
        if value is not None and file_format != _OPTION_FORMATS[option]:
            raise ValueError(
                f"imwrite: {option} applies to {_OPTION_FORMATS[option]}, not to {file_format}."
            )
    colormap = to_doubles(colormaps[0], "The colormap") if colormaps else None
    image = _create_image(as_array(x), colormap, options["Alpha"], file_format)
    settings = {} if options["Quality"] is None else {"quality": to_integer(options["Quality"])}
    with open_atomic(path) as file:
        image.save(file, file_format, optimize=False, **settings)  # GIF would renumber the indices


@builtin
def imfinfo(name: Value) -> Value:
    from PIL import Image

    path, (pixels, colormap, _) = require_file(name), imread(name)
    with Image.open(path) as image:
        file_format = {"JPEG": "jpg", "TIFF": "tif"}.get(
            image.format or "", str(image.format).lower()
        )
    color_type = "indexed" if colormap.size else "truecolor" if pixels.ndim > 2 else "grayscale"
    channel_count = pixels.shape[2] if pixels.ndim > 2 else 1
    return create_struct(
        {
            "Filename": str(path.resolve()),
            "FileSize": path.stat().st_size,
            "Format": file_format,
            "Width": pixels.shape[1],
            "Height": len(pixels),
            "BitDepth": 1 if pixels.dtype == bool else 8 * pixels.itemsize * channel_count,
            "ColorType": color_type,
        }
    )
