"""Named colors, the default color order, and the colormaps."""

import colorsys
from collections.abc import Callable

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.suggestions import format_suggestion
from nnclone.mscript.semantics.values import Value, describe_value, is_text, to_doubles, to_text

Color = tuple[float, ...] | str  # RGB, RGBA or one of `COLOR_KEYWORDS`

BLACK, WHITE, DARK_GRAY = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.15, 0.15, 0.15)
NAMED_COLORS = {
    "red": (1.0, 0.0, 0.0),
    "green": (0.0, 1.0, 0.0),
    "blue": (0.0, 0.0, 1.0),
    "cyan": (0.0, 1.0, 1.0),
    "magenta": (1.0, 0.0, 1.0),
    "yellow": (1.0, 1.0, 0.0),
    "white": WHITE,
    "black": BLACK,
    "k": BLACK,
}
COLOR_KEYWORDS = ("none", "auto", "flat", "interp", "texturemap")
COLOR_ORDER = np.array(
    [
        [0, 0.447, 0.741],
        [0.85, 0.325, 0.098],
        [0.929, 0.694, 0.125],
        [0.494, 0.184, 0.556],
        [0.466, 0.674, 0.188],
        [0.301, 0.745, 0.933],
        [0.635, 0.078, 0.184],
    ]
)
BLUE = tuple(COLOR_ORDER[0].tolist())
DEFAULT_COLORMAP_LENGTH = 256
MAX_COLORMAP_LENGTH = 2**16


def parse_color_name(text: str) -> tuple[float, ...] | None:
    """Return the RGB color for `text` (a name, a name prefix or ``#RRGGBB``), or None."""
    text = text.strip().lower()
    digits = text[1:] if len(text) == 7 else "".join(2 * c for c in text[1:])
    if text.startswith("#") and len(digits) == 6 and not digits.strip("0123456789abcdef"):
        return tuple(level / 255 for level in bytes.fromhex(digits))
    return next((rgb for name, rgb in NAMED_COLORS.items() if text and name.startswith(text)), None)


def is_unit_range(components: Array) -> bool:
    """Return whether all the `components` of a color lie between 0 and 1."""
    return all(0 <= component <= 1 for component in components.real.ravel().tolist())


def to_color(value: Value, name: str = "The color") -> Color:
    if is_text(value):
        text = to_text(value)
        if color := text.lower() if text.lower() in COLOR_KEYWORDS else parse_color_name(text):
            return color
        raise ValueError(f"{name} is {text!r}. {format_suggestion(text, [*NAMED_COLORS, 'none'])}")
    components = to_doubles(value, name).ravel() / (
        255 if getattr(value, "dtype", "") == "u1" else 1
    )
    if len(components) not in (3, 4) or not is_unit_range(components):
        description = (
            np.array2string(components) if len(components) <= 4 else f"a {describe_value(value)}"
        )
        raise ValueError(
            f"{name} is {description}; expected a name, or [red green blue] from 0 to 1."
        )
    return tuple(components.tolist())


def _create_gradient(*stops: tuple[float, ...]) -> Callable[[int], Array]:
    positions = np.linspace(0, 1, len(stops))
    return lambda length: np.column_stack(
        [np.interp(np.linspace(0, 1, length), positions, levels) for levels in np.transpose(stops)]
    )


def _create_cycle(colors: Value) -> Callable[[int], Array]:
    return lambda length: np.resize(np.array(colors, float), (length, 3))


def _compute_jet(length: int) -> Array:
    positions = 4 * np.arange(1, length + 1)[:, None] / max(length, 1)
    return np.clip(1.5 - np.abs(positions - [3, 2, 1]), 0, 1)


def _compute_hot(length: int) -> Array:
    ramp_length = max(3 * length // 8, 1)
    steps = np.arange(1, length + 1)[:, None] - np.array([0, ramp_length, 2 * ramp_length])
    return np.clip(steps / [ramp_length, ramp_length, max(length - 2 * ramp_length, 1)], 0, 1)


def _compute_hsv(length: int) -> Array:
    return np.reshape([colorsys.hsv_to_rgb(k / length, 1, 1) for k in range(length)], (length, 3))


def _compute_turbo(length: int) -> Array:
    from matplotlib import colormaps

    return colormaps["turbo"](np.linspace(0, 1, length))[:, :3]


_compute_gray = _create_gradient(BLACK, WHITE)
COLORMAPS: dict[str, Callable[[int], Array]] = {
    # A blue-to-yellow gradient that approximates MATLAB's table.
    "parula": _create_gradient(
        (0.24, 0.15, 0.66),
        (0.27, 0.36, 0.97),
        (0.15, 0.59, 0.92),
        (0.07, 0.75, 0.73),
        (0.50, 0.80, 0.35),
        (0.98, 0.74, 0.24),
        (0.98, 0.98, 0.08),
    ),
    "jet": _compute_jet,
    "hot": _compute_hot,
    "hsv": _compute_hsv,
    "turbo": _compute_turbo,
    "gray": _compute_gray,
    "bone": lambda length: (7 * _compute_gray(length) + _compute_hot(length)[:, ::-1]) / 8,
    "pink": lambda length: np.sqrt((2 * _compute_gray(length) + _compute_hot(length)) / 3),
    "copper": lambda length: np.minimum(_compute_gray(length) * [1.25, 0.7812, 0.4975], 1),
    "cool": _create_gradient((0, 1, 1), (1, 0, 1)),
    "spring": _create_gradient((1, 0, 1), (1, 1, 0)),
    "summer": _create_gradient((0, 0.5, 0.4), (1, 1, 0.4)),
    "autumn": _create_gradient((1, 0, 0), (1, 1, 0)),
    "winter": _create_gradient((0, 0, 1), (0, 1, 0.5)),
    "white": _create_cycle(WHITE),
    "lines": _create_cycle(COLOR_ORDER),
    "flag": _create_cycle([(1, 0, 0), WHITE, (0, 0, 1), BLACK]),
    "prism": _create_cycle(
        [(1, 0, 0), (1, 0.5, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (2 / 3, 0, 1)]
    ),
}


def to_colormap(value: Value, name: str = "The colormap") -> Array:
    """Convert `value`, a matrix or a name such as ``jet`` or ``gray(16)``, to an n x 3 colormap."""
    if is_text(value):
        map_name, _, length = to_text(value).strip().lower().removesuffix(")").partition("(")
        map_name = {"default": "parula", "grey": "gray"}.get(map_name, map_name)
        if map_name not in COLORMAPS:
            raise ValueError(
                f"There is no colormap {map_name!r}. {format_suggestion(map_name, COLORMAPS)}"
            )
        return COLORMAPS[map_name](
            min(int(length), MAX_COLORMAP_LENGTH) if length.isdecimal() else DEFAULT_COLORMAP_LENGTH
        )
    colormap = to_doubles(value, name).real
    if (
        colormap.shape[1:] != (3,)
        or not colormap.size
        or not ((colormap >= 0) & (colormap <= 1)).all()
    ):
        raise ValueError(
            f"{name} is a {describe_value(value)}; expected 3 columns of values from 0 to 1."
        )
    return colormap.copy()
