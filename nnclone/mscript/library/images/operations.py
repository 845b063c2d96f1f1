"""Converting and resizing images."""

from collections.abc import Callable

import numpy as np

from nnclone.mscript.semantics.operators import minus, plus, rdivide, times
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    match_keyword,
    parse_named_options,
    to_column,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    cast,
    describe_value,
    is_text,
    is_true,
    to_doubles,
    to_integer,
    to_scalar,
    validate_shape,
)

from ..math.elementary import round_half_away

LUMINANCE_WEIGHTS = np.array([0.298936021293775, 0.587043074451121, 0.114020904255103])


@builtin
def im2double(x: Value) -> Value:
    pixels = as_array(x)
    if pixels.dtype.kind not in "iu":
        return to_doubles(pixels)
    limits = np.iinfo(pixels.dtype)
    return (to_doubles(pixels) - limits.min) / (limits.max - limits.min)


def scale_to_dtype(fractions: AnyArray, dtype: Value) -> AnyArray:
    """Convert `fractions`, intensities from 0 to 1, to pixels that span the range of `dtype`."""
    if np.dtype(dtype).kind not in "iu":
        return cast(fractions, dtype)
    limits = np.iinfo(dtype)
    return cast(fractions * (limits.max - limits.min) + limits.min, dtype)


im2single = builtin(lambda x: scale_to_dtype(im2double(x), np.float32))
im2uint8 = builtin(lambda x: scale_to_dtype(im2double(x), np.uint8))
im2uint16 = builtin(lambda x: scale_to_dtype(im2double(x), np.uint16))


@builtin
def rgb2gray(x: Value) -> Value:
    pixels = as_array(x)
    if pixels.ndim == 2:
        is_colormap = pixels.shape[1] == 3 and pixels.dtype.kind == "f"
        return to_column(pixels @ LUMINANCE_WEIGHTS).repeat(3, axis=1) if is_colormap else x
    if pixels.shape[2:] != (3,):
        raise ValueError(f"rgb2gray got a {describe_value(x)}; expected an MxNx3 image.")
    return cast(pixels @ LUMINANCE_WEIGHTS, pixels.dtype)


im2gray = builtin(rgb2gray)


@builtin
def ind2rgb(x: Value, colormap: Value) -> Value:
    index = to_doubles(x) - (1 if as_array(x).dtype.kind == "f" else 0)
    return to_doubles(colormap).take(index.astype(np.intp), axis=0, mode="clip")


ind2gray = builtin(
    lambda x, colormap: scale_to_dtype(rgb2gray(ind2rgb(x, colormap)), as_array(x).dtype)
)


@builtin
def rgb2hsv(x: Value, *, nargout: int) -> Value:
    from matplotlib.colors import rgb_to_hsv

    hsv = rgb_to_hsv(im2double(x))
    return tuple(np.moveaxis(hsv, -1, 0)) if nargout > 1 else hsv


@builtin
def hsv2rgb(x: Value) -> Value:
    from matplotlib.colors import hsv_to_rgb

    return hsv_to_rgb(to_doubles(x))


@builtin
def mat2gray(x: Value, limits: Value = None) -> Value:
    values = to_doubles(x)
    low, high = (
        (np.nanmin(values), np.nanmax(values))
        if limits is None
        else flatten_array(to_doubles(limits))
    )
    return np.clip((values - low) / (high - low) if high != low else values, 0, 1)


@builtin
def im2bw(x: Value, *arguments: Value) -> Value:
    if arguments and np.size(arguments[0]) > 1:
        x, arguments = ind2rgb(x, arguments[0]), arguments[1:]
    gray = rgb2gray(x) if np.ndim(x) == 3 else x
    return im2double(gray) > to_scalar(arguments[0] if arguments else 0.5, "The level")


@builtin
def imhist(x: Value, bins: Value = 256.0, *, nargout: int = 1) -> Value:
    from nnclone.mscript.semantics.session import resolve_function

    bin_count = 2 if as_array(x).dtype == bool else to_integer(bins, "The number of bins")
    bin_indices = round_half_away(flatten_array(im2double(x)).clip(0, 1) * (bin_count - 1)).astype(
        np.intp
    )
    counts = to_column(np.bincount(bin_indices, minlength=bin_count).astype(float))
    max_level = np.iinfo(x.dtype).max if as_array(x).dtype.kind == "u" else 1
    levels = to_column(np.linspace(0, max_level, bin_count))
    return (counts, levels) if nargout else resolve_function("bar")(levels, counts, 1.0, nargout=0)


@builtin
def graythresh(x: Value) -> Value:
    """Return Otsu's threshold for the image `x`, which maximizes the between-class variance."""
    fractions = flatten_array(imhist(im2uint8(x))[0]) / np.size(x)
    cumulative_fractions, moments = fractions.cumsum(), (fractions * np.arange(256)).cumsum()
    is_valid = (cumulative_fractions > 0) & (cumulative_fractions < cumulative_fractions[-1])
    between_variance = np.where(
        is_valid,
        (moments[-1] * cumulative_fractions - moments) ** 2
        / (cumulative_fractions * (1 - cumulative_fractions)),
        0,
    )
    return (
        np.flatnonzero(between_variance == between_variance.max()).mean() / 255
        if is_valid.any()
        else 0.0
    )


@builtin
def imbinarize(x: Value, level: Value = "global") -> Value:
    if is_text(level) and match_keyword("imbinarize", level, ["global"]):
        level = graythresh(x)
    return im2double(x) > to_doubles(level)


@builtin
def imcomplement(x: Value) -> Value:
    pixels = as_array(x)
    return 1 - pixels if pixels.dtype.kind == "f" else ~pixels


@builtin
def imcrop(x: Value, rectangle: Value) -> Value:
    left, top, width, height = flatten_array(to_doubles(rectangle))
    top, bottom, left, right = round_half_away(
        np.array([top, top + height, left, left + width])
    ).astype(int)
    return as_array(x)[max(top - 1, 0) : max(bottom, 0), max(left - 1, 0) : max(right, 0)]


def _evaluate_cubic_kernel(x: AnyArray) -> AnyArray:
    """Evaluate Keys' cubic convolution kernel, with a = -1/2, at the offsets `x`."""
    x = np.abs(x)
    inner_weights, outer_weights = (1.5 * x - 2.5) * x * x + 1, ((-0.5 * x + 2.5) * x - 4) * x + 2
    return np.select([x <= 1, x <= 2], [inner_weights, outer_weights])


_KERNELS: dict[str, tuple[Callable[[AnyArray], AnyArray], int]] = {
    "nearest": (lambda x: (x >= -0.5) & (x < 0.5), 1),
    "bilinear": (lambda x: np.maximum(1 - np.abs(x), 0), 2),
    "bicubic": (_evaluate_cubic_kernel, 4),
}


def _resize_axis(
    pixels: AnyArray, axis: int, length: int, scale: float, method: str, antialias: bool
) -> AnyArray:
    kernel, support = _KERNELS[method]
    kernel_scale, input_length = min(scale, 1) if antialias else 1, pixels.shape[axis]
    centers = to_column((np.arange(length) + 0.5) / scale - 0.5)
    taps = np.floor(centers - support / kernel_scale / 2) + np.arange(
        np.ceil(support / kernel_scale) + 2
    )
    weights = kernel((centers - taps) * kernel_scale)
    weights = weights / weights.sum(axis=1, keepdims=True)
    source_indices = np.minimum(taps % (2 * input_length), (-1 - taps) % (2 * input_length)).astype(
        np.intp
    )
    source = np.moveaxis(pixels, axis, -1)
    weighted_sum: Value = sum(
        source[..., indices] * w for indices, w in zip(source_indices.T, weights.T, strict=True)
    )
    return cast(np.moveaxis(weighted_sum, -1, axis), pixels.dtype)


@builtin
def imresize(x: Value, size: Value, *options: Value) -> Value:
    pixels, requested_size = as_array(x), flatten_array(to_doubles(size))
    method = match_keyword("imresize", options[0], _KERNELS) if len(options) % 2 else "bicubic"
    pairs = parse_named_options(
        "imresize", options[len(options) % 2 :], {"Antialiasing": method != "nearest"}
    )
    scales = (
        requested_size.repeat(2) if len(requested_size) == 1 else requested_size / pixels.shape[:2]
    )
    scales = np.where(np.isnan(scales), scales[::-1], scales)
    if not np.all((scales > 0) & (scales < np.inf)):
        raise ValueError("imresize takes a positive scale, or a size [rows columns], and an image.")
    lengths = np.ceil(scales * pixels.shape[:2] - 1e-9).astype(int)
    validate_shape([*lengths, *pixels.shape[2:]])
    result = im2uint8(pixels) if pixels.dtype == bool else pixels
    for axis in scales.argsort(kind="stable"):
        result = _resize_axis(
            result, axis, lengths[axis], scales[axis], method, is_true(pairs["Antialiasing"])
        )
    return result > 128 if pixels.dtype == bool else result


imadd = builtin(plus)
imsubtract = builtin(minus)
immultiply = builtin(times)
imdivide = builtin(rdivide)
imabsdiff = builtin(lambda a, b: cast(np.abs(to_doubles(a) - to_doubles(b)), as_array(a).dtype))


@builtin
def stretchlim(x: Value, tolerance: Value = 0.01) -> Value:
    """Return, for each color channel, the intensities at the fractions in `tolerance`."""
    fractions = flatten_array(to_doubles(tolerance))
    if fractions.size not in (1, 2):
        raise ValueError(f"stretchlim's tolerance has {fractions.size} elements; expected 1 or 2.")
    low_fraction, high_fraction = np.r_[fractions, 1 - fractions[0]][:2]
    pixels = as_array(x if as_array(x).dtype == np.uint8 else im2uint16(x))
    max_level, limits = np.iinfo(pixels.dtype).max, []
    for channel in np.atleast_3d(pixels).T:
        cumulative_fractions = np.bincount(channel.ravel()).cumsum() / channel.size
        low, high = (
            (cumulative_fractions > low_fraction).argmax(),
            (cumulative_fractions >= high_fraction).argmax(),
        )
        limits.append([low / max_level, high / max_level] if low < high else [0.0, 1.0])
    return np.array(limits).T


def _parse_channel_limits(bounds: Value) -> AnyArray:
    """Return the lower and upper limits in `bounds`: two scalars, or two rows for RGB."""
    limits = to_doubles(bounds) if is_provided(bounds) else np.array([0.0, 1.0])
    return limits.ravel() if limits.size == 2 else limits


@builtin
def imadjust(
    x: Value, input_range: Value = None, output_range: Value = None, gamma: Value = 1.0
) -> Value:
    input_range = stretchlim(x) if input_range is None else input_range
    input_limits, output_limits = (
        _parse_channel_limits(bounds) for bounds in (input_range, output_range)
    )
    low, high = input_limits
    fractions = np.clip((to_doubles(im2double(x)) - low) / (high - low), 0, 1) ** to_scalar(gamma)
    return scale_to_dtype(
        output_limits[0] + fractions * (output_limits[1] - output_limits[0]), as_array(x).dtype
    )


def create_gray_map(level_count: int) -> AnyArray:
    return np.linspace(0, 1, level_count)[:, None].repeat(3, axis=1)


@builtin
def gray2ind(x: Value, map_length: Value = 64.0) -> Value:
    level_count = to_integer(map_length, "The number of levels")
    return cast(
        im2double(x) * (level_count - 1), np.uint8 if level_count <= 256 else np.uint16
    ), create_gray_map(level_count)


immse = builtin(lambda a, b: np.mean(np.square(minus(to_doubles(a), to_doubles(b)))))
