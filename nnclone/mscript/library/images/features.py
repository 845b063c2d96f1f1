"""Edges, skeletons and texture features of images."""

import importlib
from collections.abc import Callable
from types import ModuleType

import numpy as np
from scipy import ndimage

from ...semantics.operators import minus
from ...semantics.options import (
    flatten_array,
    is_provided,
    match_keyword,
    parse_named_options,
    split_flags,
)
from ...semantics.registry import builtin
from ...semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    as_array,
    create_struct,
    describe_value,
    is_true,
    to_doubles,
    to_integer,
    to_scalar,
    to_texts,
)
from .filters import imclose, imopen
from .operations import im2double, im2uint8
from .regions import NEIGHBOR_OFFSETS

# For each method: the kernel of the horizontal gradient, and the default squared threshold as a
# multiple of the mean squared gradient (Pratt, Digital Image Processing).
_GRADIENT_KERNELS = {
    "sobel": (np.outer([1, 2, 1], [1, 0, -1]) / 8, 4),
    "prewitt": (np.outer([1, 1, 1], [1, 0, -1]) / 6, 4),
    "roberts": (np.array([[1, 0], [0, -1]]) / 2, 6),
}
_CANNY_NON_EDGE_FRACTION, _CANNY_THRESHOLD_RATIO = 0.7, 0.4
_SQUARE_FOOTPRINT = np.ones((3, 3), bool)


def _import_skimage(submodule: str, feature: str) -> ModuleType:
    try:
        return importlib.import_module(f"skimage.{submodule}")
    except ImportError:
        raise ValueError(f"{feature} needs scikit-image: pip install 'nnclone[images]'.") from None


def _find_canny_edges(image: AnyArray, thresholds: Value = EMPTY, sigma: Value = 2**0.5) -> Value:
    width = to_scalar(sigma, "sigma")
    smoothed_image = ndimage.gaussian_filter(image, width, mode="nearest")
    magnitude = np.hypot(ndimage.sobel(smoothed_image, 0), ndimage.sobel(smoothed_image, 1))
    scale, limits = magnitude.max() or 1.0, flatten_array(to_doubles(thresholds))
    if not limits.size:  # MATLAB rounds the automatic threshold up to a multiple of 1/64
        limits = np.floor(np.quantile(magnitude / scale, [_CANNY_NON_EDGE_FRACTION]) * 64 + 1) / 64
    low, high = limits if limits.size == 2 else (_CANNY_THRESHOLD_RATIO * limits[0], limits[0])
    canny = _import_skimage("feature", "edge(I, 'canny')").canny
    return canny(image, width, low * scale, high * scale, mode="nearest"), np.array([low, high])


def _is_ridge(strength: AnyArray, row_step: int, column_step: int) -> AnyArray:
    padded_strength = np.pad(strength, 1)
    previous_strength, next_strength = (
        np.roll(padded_strength, (sign * row_step, sign * column_step), (0, 1))[1:-1, 1:-1]
        for sign in (1, -1)
    )
    return (previous_strength <= strength) & (strength > next_strength)


@builtin
def edge(x: Value, method: Value = "sobel", *arguments: Value) -> Value:
    image = im2double(x)
    if image.ndim != 2:
        raise ValueError(f"edge got a {describe_value(x)}; expected a gray image. Use rgb2gray.")
    name = match_keyword("edge", method, [*_GRADIENT_KERNELS, "canny"])
    if name == "canny":
        return _find_canny_edges(image, *arguments)
    (threshold,), flags = split_flags(
        "edge", arguments, ["horizontal", "vertical", "both", "thinning", "nothinning"], 1
    )
    kernel, scale = _GRADIENT_KERNELS[name]
    origin = -1 if name == "roberts" else 0
    gx, gy = (
        ndimage.correlate(image, k, mode="nearest", origin=origin)
        for k in (kernel, np.rot90(kernel))
    )
    strength = np.where("horizontal" in flags, 0, gx**2) + np.where("vertical" in flags, 0, gy**2)
    cutoff = to_scalar(threshold) ** 2 if is_provided(threshold) else scale * strength.mean()
    is_edge = strength > cutoff
    if "nothinning" not in flags:
        x_offset, y_offset = ((1, 1), (1, -1)) if name == "roberts" else ((0, 1), (1, 0))
        is_edge &= ((np.abs(gx) >= np.abs(gy)) & _is_ridge(strength, *x_offset)) | (
            (np.abs(gy) >= np.abs(gx)) & _is_ridge(strength, *y_offset)
        )
    return is_edge, np.sqrt(cutoff)


def _count_neighbors(image: AnyArray) -> AnyArray:
    return (
        ndimage.correlate(image.astype(int), _SQUARE_FOOTPRINT.astype(int), mode="constant") - image
    )


def _count_neighbor_runs(image: AnyArray) -> AnyArray:
    """Return the number of runs of true pixels among the 8 neighbors of each pixel of `image`."""
    padded_image = np.pad(image, 1)
    neighbors = np.array(
        [np.roll(padded_image, offset, (0, 1))[1:-1, 1:-1] for offset in NEIGHBOR_OFFSETS]
    )
    return (neighbors & ~np.roll(neighbors, 1, axis=0)).sum(axis=0)


def _thin_once(image: AnyArray) -> AnyArray:
    return _import_skimage("morphology", "bwmorph's thinning").thin(image, max_num_iter=1)


def _erode_image(image: AnyArray) -> AnyArray:
    return ndimage.binary_erosion(image, _SQUARE_FOOTPRINT)


def _dilate_image(image: AnyArray) -> AnyArray:
    return ndimage.binary_dilation(image, _SQUARE_FOOTPRINT)


_MORPHOLOGY_STEPS: dict[str, Callable[[AnyArray], AnyArray]] = {
    "clean": lambda x: x & (_count_neighbors(x) > 0),
    "fill": lambda x: x | (_count_neighbors(x) == 8),
    "majority": lambda x: _count_neighbors(x) + x >= 5,
    "remove": lambda x: x & ~ndimage.binary_erosion(x),
    "endpoints": lambda x: x & (_count_neighbors(x) < 8) & (_count_neighbor_runs(x) <= 1),
    "spur": lambda x: x & (_count_neighbors(x) != 1),
    "dilate": _dilate_image,
    "erode": _erode_image,
    "open": lambda x: _dilate_image(_erode_image(x)),
    "close": lambda x: _erode_image(_dilate_image(x)),
    "thin": _thin_once,
    "skeleton": _thin_once,
}


@builtin
def bwmorph(x: Value, operation: Value, repeat_count: Value = 1.0) -> Value:
    apply_step = _MORPHOLOGY_STEPS[match_keyword("bwmorph", operation, _MORPHOLOGY_STEPS)]
    image = to_doubles(x) != 0
    for _ in range(int(min(to_scalar(repeat_count, "The count"), image.size))):
        previous_image, image = image, apply_step(image)
        if np.array_equal(image, previous_image):
            break
    return image


@builtin
def graycomatrix(x: Value, *pairs: Value) -> Value:
    image = as_array(x)
    is_integer = image.dtype.kind in "iu"
    limits = (np.iinfo(image.dtype).min, np.iinfo(image.dtype).max) if is_integer else (0, 1)
    defaults = {"Offset": np.array([[0.0, 1.0]]), "NumLevels": 2.0 if image.dtype == bool else 8.0}
    options = parse_named_options(
        "graycomatrix",
        pairs,
        defaults | {"GrayLimits": np.array([limits], float), "Symmetric": False},
    )
    if image.ndim != 2:
        raise ValueError(f"graycomatrix got a {describe_value(x)}; expected a gray image.")
    values, level_count = to_doubles(x), to_integer(options["NumLevels"], "NumLevels")
    low, high = (
        flatten_array(to_doubles(options["GrayLimits"]))
        if is_provided(options["GrayLimits"])
        else (np.nanmin(values), np.nanmax(values))
    )
    levels = np.floor((values - low) * (level_count / (high - low) if high > low else 0)).clip(
        0, level_count - 1
    )
    pages = []
    for offset in to_doubles(options["Offset"]).astype(int):
        neighbors = ndimage.shift(levels, -offset, order=0, cval=np.nan)
        codes = (levels * level_count + neighbors).ravel()
        counts = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=level_count**2).reshape(
            level_count, -1
        )
        pages.append(counts + counts.T if is_true(options["Symmetric"]) else counts)
    return np.stack(pages, axis=2).astype(float), levels + 1


@builtin
def graycoprops(matrices: Value, *property_arguments: Value) -> Value:
    counts = np.atleast_3d(to_doubles(matrices))
    p = counts / counts.sum(axis=(0, 1))
    i, j = np.indices(p.shape[:2])[..., None]

    def compute_expectation(values: AnyArray) -> AnyArray:
        return (values * p).sum(axis=(0, 1))

    di, dj = i - compute_expectation(i), j - compute_expectation(j)
    properties = {
        "Contrast": compute_expectation((i - j) ** 2),
        "Correlation": compute_expectation(di * dj)
        / np.sqrt(compute_expectation(di**2) * compute_expectation(dj**2)),
        "Energy": compute_expectation(p),
        "Homogeneity": compute_expectation(1 / (1 + np.abs(i - j))),
    }
    keywords = [
        keyword
        for x in property_arguments
        for text in to_texts(x)
        for keyword in text.replace(",", " ").split()
    ]
    names = {
        match_keyword("graycoprops", keyword, [*properties, "all"]) for keyword in keywords
    } or {"all"}
    return create_struct(
        {name: values for name, values in properties.items() if {name, "all"} & names}
    )


@builtin
def entropy(x: Value) -> Value:
    counts = np.unique_counts(im2uint8(x)).counts
    return float((counts / counts.sum() * np.log2(counts.sum() / counts)).sum())


imtophat = builtin(lambda x, element: _subtract_images(x, imopen(x, element)))
imbothat = builtin(lambda x, element: _subtract_images(imclose(x, element), x))


def _subtract_images(a: Value, b: Value) -> Value:
    return a & ~b if as_array(a).dtype == bool else minus(a, b)
