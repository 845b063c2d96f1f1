"""Type rules of the image functions."""

from ...typesystem.bounds import ANY_SIZE, ONE, ZERO_OR_ONE, create_constant
from ...typesystem.types import (
    CHAR,
    DOUBLE,
    LOGICAL,
    MATRIX_SHAPE,
    NUMERIC,
    Type,
    create_class_type,
    create_count_type,
)
from ..traits import Rule
from .arrays import Types
from .factories import POSITIVE_SIZE, REAL_ARRAY, get_count

_PIXEL_CLASSES = NUMERIC - CHAR
ANY_IMAGE = Type(_PIXEL_CLASSES, is_real=True)


def _get_image(arguments: Types) -> Type | None:
    return next((x for x in arguments[:1] if x.classes <= _PIXEL_CLASSES and x.is_real), None)


def convert_image(class_name: str | None = None) -> Rule:
    """Return the rule of a function that keeps an image's size, and gives it `class_name`.

    If `class_name` is None, the image keeps its class.
    """

    def infer_converted(arguments: Types, _: int) -> Types:
        if not (image := _get_image(arguments)):
            return []
        classes = frozenset({class_name}) if class_name else image.classes
        is_broadcast = image.may_be_scalar or class_name == "logical"  # with an array of levels
        may_expand = is_broadcast and not all(x.is_scalar or x.text for x in arguments[1:])
        return [create_class_type(classes, None if may_expand else image.shape, is_real=True)]

    return infer_converted


def infer_gray_image(arguments: Types, _: int) -> Types:
    image = arguments[0] if arguments else ANY_IMAGE
    shape = image.shape[:2] if image.shape else MATRIX_SHAPE
    return [create_class_type(image.classes & NUMERIC, shape, is_real=image.is_real)]


def infer_binary_image(arguments: Types, _: int) -> Types:
    """Infer the result type of a function that returns a 2-D mask, such as ``im2bw``."""
    image = _get_image(arguments) or ANY_IMAGE
    shape = image.shape[:2] if image.shape else MATRIX_SHAPE
    has_colormap = not all(x.is_scalar or x.text for x in arguments[1:2])
    return [create_class_type(LOGICAL, None if has_colormap else shape, is_real=True)]


def infer_resampled_image(arguments: Types, _: int) -> Types:
    """Infer the result type of ``imrotate`` and ``imcrop``, which keep the class and channels."""
    if not (image := _get_image(arguments)):
        return []
    is_real = all(x.is_real or not x.is_numeric for x in arguments)
    shape = image.shape and MATRIX_SHAPE + image.shape[2:]
    return [create_class_type(image.classes, shape, is_real)]


def infer_imresize(arguments: Types, result_count: int) -> Types:
    results = infer_resampled_image(arguments, result_count)
    size = arguments[1] if len(arguments) > 1 else ANY_IMAGE
    if not (results and results[0].shape and size.elements and size.is_integer) or size.may_be_nan:
        return results
    return [results[0].with_shape((*size.elements[:2], *results[0].shape[2:]))]


def infer_imhist(arguments: Types, _: int) -> Types:
    image = _get_image(arguments) or ANY_IMAGE
    count = get_count(arguments[1]) if len(arguments) > 1 else create_constant(256)
    shape = (
        ANY_SIZE if not count.low else POSITIVE_SIZE if "logical" in image.classes else count,
        ONE,
    )
    return [create_count_type(ANY_SIZE, shape), REAL_ARRAY.with_shape(shape)]


def infer_bwlabel(arguments: Types, _: int) -> Types:
    shape = arguments[0].shape if arguments else None
    return [create_count_type(ANY_SIZE, shape), create_count_type(ANY_SIZE)]


THRESHOLD = Type(DOUBLE, (ONE, ONE), is_real=True, bounds=ZERO_OR_ONE)
