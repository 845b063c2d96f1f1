"""Image filters and morphology."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from nnclone.data.random import functions
from nnclone.mscript.semantics.options import (
    flatten_array,
    match_keyword,
    pad_dimensions,
    parse_shape,
    split_flags,
    to_integer_list,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    cast,
    is_text,
    to_doubles,
    to_integer,
    to_scalar,
)

from ..arrays.reshaping import padarray
from .operations import im2double, scale_to_dtype

_BORDER_MODES = {"replicate": "nearest", "symmetric": "reflect", "circular": "wrap"}


def _get_kernel_origin(kernel: AnyArray) -> list[int]:
    """Return SciPy's `origin` for `kernel`. MATLAB centers an even kernel one index earlier."""
    return [n % 2 - 1 for n in kernel.shape]


@builtin
def imfilter(x: Value, kernel: Value, *options: Value) -> Value:
    (padding_value,), flags = split_flags(
        "imfilter", options, [*_BORDER_MODES, "same", "full", "corr", "conv"], 1
    )
    pixels, border_flags = to_doubles(x), flags & _BORDER_MODES.keys()
    weights = pad_dimensions(to_doubles(kernel), pixels.ndim)
    weights = np.flip(weights) if "conv" in flags else weights
    if "full" in flags:
        margins = np.array([weights.shape], float) - 1
        pixels = padarray(pixels, margins, *(border_flags or [padding_value or 0.0]))
    mode = _BORDER_MODES[border_flags.pop()] if border_flags else "constant"
    result = ndimage.correlate(
        pixels, weights, None, mode, padding_value or 0, _get_kernel_origin(weights)
    )
    if "full" in flags:
        sizes = zip(weights.shape, result.shape, strict=True)
        result = result[*(slice((k - 1) // 2, n - k // 2) for k, n in sizes)]
    return cast(result, as_array(x).dtype)


@builtin
def fspecial(filter_type: Value, size: Value = None, sigma: Value = 0.5) -> Value:
    name = match_keyword(
        "fspecial", filter_type, ["average", "gaussian", "laplacian", "prewitt", "sobel"]
    )
    if name in ("prewitt", "sobel"):
        return np.outer([1.0, 0, -1], [1, 2 if name == "sobel" else 1, 1])
    if name == "laplacian":
        a = 0.2 if size is None else to_scalar(size)
        return np.array([[a, 1 - a, a], [1 - a, -4, 1 - a], [a, 1 - a, a]]) / (a + 1)
    i, j = (np.arange(n) - (n - 1) / 2 for n in parse_shape([3.0 if size is None else size]))
    weights = np.ones((len(i), len(j)))
    if name == "gaussian":
        weights = np.exp(-(i[:, None] ** 2 + j**2) / (2 * to_scalar(sigma) ** 2))
    return weights / weights.sum()


@builtin
def imgaussfilt(x: Value, sigma: Value = 0.5) -> Value:
    return imfilter(
        x, fspecial("gaussian", 2 * np.ceil(2 * to_scalar(sigma)).item() + 1, sigma), "replicate"
    )


@builtin
def medfilt2(x: Value, size: Value = 3.0) -> Value:
    window = np.ones(parse_shape([size]))
    middle_ranks = (
        ndimage.rank_filter(
            to_doubles(x), rank, window.shape, mode="constant", origin=_get_kernel_origin(window)
        )
        for rank in {(window.size - 1) // 2, window.size // 2}
    )
    return cast(np.mean(list(middle_ranks), axis=0), as_array(x).dtype)


@builtin
def imnoise(x: Value, noise_type: Value, *parameters: Value) -> Value:
    pixels, name = (
        im2double(x),
        match_keyword("imnoise", noise_type, ["gaussian", "salt & pepper", "speckle"]),
    )
    defaults = (0.0, 0.01) if name == "gaussian" else (0.05,)
    *mean, noise_level = map(to_scalar, parameters + defaults[len(parameters) :])
    if name == "gaussian":
        pixels = pixels + mean[0] + np.sqrt(noise_level) * functions.randn(*pixels.shape)
    elif name == "speckle":
        pixels = pixels * (1 + np.sqrt(12 * noise_level) * (functions.rand(*pixels.shape) - 0.5))
    else:
        draws = functions.rand(*pixels.shape)
        pixels = np.where(draws < noise_level, draws >= noise_level / 2, pixels)
    return scale_to_dtype(pixels.clip(0, 1), as_array(x).dtype)


@builtin
def strel(shape: Value, size: Value = None, line_count: Value = 4.0) -> Value:
    """Return the structuring element of `shape` and `size` as a logical matrix."""
    if not is_text(shape):
        return as_array(shape) != 0
    name = match_keyword("strel", shape, ["square", "rectangle", "diamond", "disk", "arbitrary"])
    if name in ("square", "rectangle", "arbitrary"):
        return strel(size) if name == "arbitrary" else np.ones(parse_shape([size]), bool)
    radius = to_integer(size, "The radius")
    i, j = np.abs(np.indices(parse_shape([2.0 * radius + 1])) - radius)
    if name == "disk" and radius > 2 and (periodic_line_count := to_integer(line_count)):
        if periodic_line_count != 4:
            raise ValueError(f"strel('disk', r, n) got n = {periodic_line_count}; expected 0 or 4.")
        # Four periodic lines (Adams, 1993) make an octagon, whose diagonal sides have this length.
        side = 2 * int(2**0.5 * radius * np.tan(np.pi / 16))
        return (i + j <= 2 * radius - 2 - side)[1:-1, 1:-1]
    return i + j <= radius if name == "diamond" else i * i + j * j <= radius * radius


def _create_morphology_function(is_dilation: bool) -> Callable[[Value, Value], Value]:
    def apply_morphology(x: Value, element: Value) -> Value:
        footprint = pad_dimensions(strel(element), np.ndim(x))
        if is_dilation:
            result = ndimage.maximum_filter(
                to_doubles(x), footprint=np.flip(footprint), mode="constant", cval=-np.inf
            )
        else:
            result = ndimage.minimum_filter(
                to_doubles(x),
                footprint=footprint,
                mode="constant",
                cval=np.inf,
                origin=_get_kernel_origin(footprint),
            )
        return cast(result, as_array(x).dtype)

    return apply_morphology


imdilate = builtin(_create_morphology_function(True))
imerode = builtin(_create_morphology_function(False))
imopen = builtin(lambda x, element: imdilate(imerode(x, element), element))
imclose = builtin(lambda x, element: imerode(imdilate(x, element), element))


@builtin
def imfill(x: Value, option: Value) -> Value:
    match_keyword("imfill", option, ["holes"])
    if np.unique(x).size > 2:
        raise ValueError("imfill supports only binary images. Use im2bw first.")
    return np.where(ndimage.binary_fill_holes(x), x.max(), x)


def _create_neighborhood(connectivity: Value) -> AnyArray:
    if to_integer(connectivity) not in (4, 8):
        raise ValueError(f"The connectivity is {to_integer(connectivity)}; expected 4 or 8.")
    return ndimage.generate_binary_structure(2, to_integer(connectivity) // 4)


@builtin
def bwlabel(x: Value, connectivity: Value = 8.0) -> Value:
    structure = _create_neighborhood(connectivity)
    labels, region_count = ndimage.label(to_doubles(x).T, structure)  # numbered in column order
    return labels.T.astype(float), region_count


@builtin
def bwareaopen(x: Value, min_area: Value, connectivity: Value = 8.0) -> Value:
    labels = bwlabel(x, connectivity)[0].astype(np.intp)
    return (labels > 0) & (np.bincount(flatten_array(labels))[labels] >= to_scalar(min_area))


@builtin
def bwperim(x: Value, connectivity: Value = 4.0) -> Value:
    return (to_doubles(x) != 0) & ~ndimage.binary_erosion(
        to_doubles(x), _create_neighborhood(connectivity)
    )


@builtin
def imrotate(x: Value, degrees: Value, *options: Value) -> Value:
    _, flags = split_flags("imrotate", options, ["nearest", "bilinear", "loose", "crop"])
    order, is_loose = int("bilinear" in flags), "crop" not in flags
    rotated_image = ndimage.rotate(
        to_doubles(x), to_scalar(degrees), reshape=is_loose, order=order, mode="grid-constant"
    )
    return cast(rotated_image, as_array(x).dtype)


@builtin
def im2col(x: Value, size: Value, block_type: Value = "sliding") -> Value:
    m, n = to_integer_list(size, "The block's size")
    is_distinct = match_keyword("im2col", block_type, ["sliding", "distinct"]) == "distinct"
    pixels = as_array(x)
    if is_distinct:
        pixels = np.pad(pixels, [(0, -len(pixels) % m), (0, -pixels.shape[1] % n)])
    blocks = np.lib.stride_tricks.sliding_window_view(pixels, (m, n))
    blocks = blocks[::m, ::n] if is_distinct else blocks
    return blocks.transpose(2, 3, 0, 1).reshape(m * n, -1, order="F")


@builtin
def col2im(columns: Value, size: Value, image_size: Value, block_type: Value = "sliding") -> Value:
    (m, n), (height, width) = to_integer_list(size), to_integer_list(image_size)
    columns = as_array(columns)
    if match_keyword("col2im", block_type, ["sliding", "distinct"]) == "sliding":
        return columns.reshape(height - m + 1, width - n + 1, order="F")
    blocks = columns.reshape(m, n, -(-height // m), -1, order="F").transpose(0, 2, 1, 3)
    return blocks.reshape(m * blocks.shape[1], -1, order="F")[:height, :width]
