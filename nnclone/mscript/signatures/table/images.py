"""The signatures of the builtins in `library.images`."""

from ...typesystem.types import (
    REAL_SCALAR,
)
from ..rules import (
    data,
    images,
)
from ..traits import Declarations, Effect, impure, pure

DECLARATIONS: Declarations = {
    "images.files": {
        "imfinfo imwrite": impure(),
        "imread": impure(images.ANY_IMAGE),
    },
    "images.filters": {
        "bwareaopen bwperim": impure(images.convert_image("logical")),
        "bwlabel": impure(images.infer_bwlabel),
        "col2im im2col imfill strel": impure(),
        "fspecial": impure(data.REAL_MATRIX),
        "imclose imdilate imerode imfilter imopen imrotate": impure(images.infer_resampled_image),
        "imgaussfilt imnoise medfilt2": impure(images.convert_image()),
    },
    "images.features": {
        "bwmorph": pure(images.convert_image("logical")),
        "edge": pure(images.infer_binary_image),
        "entropy": pure(REAL_SCALAR),
        "graycomatrix graycoprops imbothat imtophat": pure(),
    },
    "images.regions": {"bwconncomp bweuler imclearborder regionprops": pure()},
    "images.operations": {
        "gray2ind hsv2rgb im2single im2uint16 imabsdiff imadd imdivide immse immultiply "
        "imsubtract ind2gray ind2rgb rgb2hsv": impure(),
        "im2bw": impure(images.infer_binary_image),
        "im2double mat2gray": impure(images.convert_image("double")),
        "im2gray rgb2gray": impure(images.infer_gray_image),
        "im2uint8": impure(images.convert_image("uint8")),
        "imcomplement": impure(images.convert_image()),
        "imcrop": impure(images.infer_resampled_image),
        "imresize": impure(images.infer_imresize),
        "graythresh": impure(images.THRESHOLD, Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "imadjust": impure(images.convert_image(), Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "imbinarize": impure(
            images.convert_image("logical"), Effect.EXTERNAL | Effect.CALLS_FUNCTIONS
        ),
        "imhist": impure(images.infer_imhist, Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "stretchlim": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
    },
}
