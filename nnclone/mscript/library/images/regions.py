"""Measurements of the regions in a binary or labelled image."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import ndimage, spatial

from ...semantics.options import match_keyword, split_at_text
from ...semantics.registry import builtin
from ...semantics.values import (
    AnyArray,
    Value,
    as_array,
    create_cell_array,
    create_struct,
    create_struct_array,
    get_elements,
    is_cell,
    to_doubles,
    to_texts,
)
from .filters import bwlabel

BASIC_PROPERTIES = ("Area", "Centroid", "BoundingBox")
# The eight neighbours as (row, column) offsets, clockwise from the west.
NEIGHBOR_OFFSETS = ((0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1))
_EDGE_MIDPOINTS = np.array([[0.5, 0], [-0.5, 0], [0, 0.5], [0, -0.5]])


def _trace_boundary(image: AnyArray) -> list[int]:
    """Return the chain code of the first object's outer boundary in `image` (Moore tracing)."""
    padded_image, codes = np.pad(image, 1), list[int]()
    start_pixel = pixel = tuple(np.argwhere(padded_image)[0].tolist())
    first_direction = 0
    while True:
        for turn in range(8):
            code = (first_direction + turn) % 8
            neighbor = (
                pixel[0] + NEIGHBOR_OFFSETS[code][0],
                pixel[1] + NEIGHBOR_OFFSETS[code][1],
            )
            if padded_image[neighbor]:
                break
        else:
            return codes
        if codes and pixel == start_pixel and code == codes[0]:
            return codes
        codes.append(code)
        pixel, first_direction = neighbor, code + 6 - code % 2


class _Region:
    """The pixels of one `label`. `image` is its mask within the bounding `box`."""

    def __init__(
        self,
        labels: AnyArray,
        label: int,
        box: tuple[slice, ...] | None,
        intensity: AnyArray | None,
    ) -> None:
        self.box, self._intensity = box or (slice(0, 0), slice(0, 0)), intensity
        self.image = labels[self.box] == label
        self.origin = np.array([self.box[1].start, self.box[0].start])
        self.points = np.argwhere(self.image.T) + self.origin + 1.0  # x and y, in column order
        self.area, self.indices = len(self.points), (self.points - [1, 0]) @ [[len(labels)], [1]]

    @cached_property
    def moments(self) -> AnyArray:
        """The second central moments, in which each pixel is a unit square."""
        return np.cov(self.points.T, bias=True) + np.eye(2) / 12 if self.area else np.zeros((2, 2))

    @cached_property
    def axis_lengths(self) -> AnyArray:
        return 4 * np.sqrt(np.linalg.eigvalsh(self.moments))

    @cached_property
    def perimeter(self) -> float:
        """The boundary's length, with the weights of Vossepoel and Smeulders (1982)."""
        codes = np.array(_trace_boundary(self.image) if self.area else [], int)
        corner_count = np.count_nonzero(codes != np.roll(codes, 1))
        return float(np.where(codes % 2, 1.406, 0.980).sum() - 0.091 * corner_count)

    @cached_property
    def convex_image(self) -> AnyArray:
        if not self.area:
            return self.image
        outline = np.argwhere(self.image & ~ndimage.binary_erosion(self.image))
        hull = spatial.ConvexHull((outline[:, None] + _EDGE_MIDPOINTS).reshape(-1, 2))
        is_inside, (rows, columns) = np.ones(self.image.shape, bool), np.indices(self.image.shape)
        for row_normal, column_normal, offset in hull.equations:
            is_inside &= row_normal * rows + column_normal * columns + offset < 1e-9
        return is_inside

    @property
    def orientation(self) -> float:
        (xx, xy), (_, yy) = self.moments
        return float(np.degrees(np.arctan2(0.0 - 2 * xy, xx - yy) / 2))  # y points down

    @property
    def intensities(self) -> AnyArray:
        if self._intensity is None:
            raise ValueError("Intensity properties need a gray image: regionprops(BW, I, ...).")
        return self._intensity[self.box].T[self.image.T][:, None]


_SHAPE_PROPERTIES: dict[str, Callable[[_Region], Value]] = {
    "Area": lambda r: r.area,
    "Centroid": lambda r: r.points.sum(axis=0) / r.area,
    "BoundingBox": lambda r: np.array([*(r.origin + 0.5), *r.image.shape[::-1]]),
    "MajorAxisLength": lambda r: r.axis_lengths[1],
    "MinorAxisLength": lambda r: r.axis_lengths[0],
    "Eccentricity": lambda r: np.sqrt(1 - (r.axis_lengths[0] / r.axis_lengths[1]) ** 2),
    "Orientation": lambda r: r.orientation,
    "ConvexImage": lambda r: r.convex_image,
    "ConvexArea": lambda r: int(r.convex_image.sum()),
    "Image": lambda r: r.image,
    "FilledImage": lambda r: ndimage.binary_fill_holes(r.image),
    "FilledArea": lambda r: int(ndimage.binary_fill_holes(r.image).sum()),
    "EulerNumber": lambda r: bweuler(r.image),
    "EquivDiameter": lambda r: np.sqrt(4 * r.area / np.pi),
    "Solidity": lambda r: np.divide(r.area, r.convex_image.sum()),
    "Extent": lambda r: np.divide(r.area, r.image.size),
    "PixelIdxList": lambda r: r.indices,
    "PixelList": lambda r: r.points,
    "Perimeter": lambda r: r.perimeter,
}
_INTENSITY_PROPERTIES: dict[str, Callable[[_Region], Value]] = {
    "PixelValues": lambda r: r.intensities,
    "MeanIntensity": lambda r: r.intensities.mean(dtype=float),
    "MinIntensity": lambda r: r.intensities.min(),
    "MaxIntensity": lambda r: r.intensities.max(),
}


def _get_labels(regions: Value) -> AnyArray:
    if type(regions) is not dict:
        return to_doubles(
            bwlabel(regions)[0] if as_array(regions).dtype == bool else regions
        ).astype(np.intp)
    shape = tuple(regions["ImageSize"].ravel().astype(int))
    labels = np.zeros(np.prod(shape), np.intp)
    for label, indices in enumerate(get_elements(regions["PixelIdxList"]), 1):
        labels[to_doubles(indices).astype(np.intp) - 1] = label
    return labels.reshape(shape, order="F")


@builtin
def regionprops(regions: Value, *arguments: Value) -> Value:
    images, property_arguments = (
        ([], arguments) if arguments and is_cell(arguments[0]) else split_at_text(arguments)
    )
    intensity = as_array(images[0]) if images and not is_cell(images[0]) else None
    property_getters = _SHAPE_PROPERTIES | _INTENSITY_PROPERTIES
    groups = {
        "basic": BASIC_PROPERTIES,
        "all": tuple(_SHAPE_PROPERTIES if intensity is None else property_getters),
    }
    keywords = [keyword for x in [*images[1:], *property_arguments] for keyword in to_texts(x)] or [
        "basic"
    ]
    matches = (
        match_keyword("regionprops", keyword, [*property_getters, *groups]) for keyword in keywords
    )
    selected_names = {name for match in matches for name in groups.get(match, [match])}
    names, labels = (
        [name for name in property_getters if name in selected_names],
        _get_labels(regions),
    )
    labeled_regions = (
        _Region(labels, label, bounding_box, intensity)
        for label, bounding_box in enumerate(ndimage.find_objects(labels), 1)
    )
    records = [
        {name: property_getters[name](region) for name in names} for region in labeled_regions
    ]
    return create_struct_array(records, (len(records), 1), names)


@builtin
def bwconncomp(x: Value, connectivity: Value = 8.0) -> Value:
    labels, region_count = bwlabel(x, connectivity)
    indices = (
        np.ravel(region["PixelIdxList"])[:, None]
        for region in get_elements(regionprops(labels, "PixelIdxList"))
    )
    size = np.array(labels.shape, float)
    return create_struct(
        {
            "Connectivity": connectivity,
            "ImageSize": size,
            "NumObjects": region_count,
            "PixelIdxList": create_cell_array(indices),
        }
    )


@builtin
def bweuler(x: Value, connectivity: Value = 8.0) -> Value:
    background = np.pad(to_doubles(x) == 0, 1, constant_values=True)
    return bwlabel(x, connectivity)[1] - bwlabel(background, 12 - connectivity)[1] + 1


@builtin
def imclearborder(x: Value, connectivity: Value = 8.0) -> Value:
    if np.unique(x).size > 2:
        raise ValueError("imclearborder supports only binary images. Use im2bw first.")
    labels = bwlabel(x, connectivity)[0]
    border_labels = np.concatenate([labels[[0, -1]].ravel(), labels[:, [0, -1]].ravel()])
    return np.where(np.isin(labels, border_labels), as_array(x).dtype.type(0), x)
