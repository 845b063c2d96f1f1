"""Generated substitutes for MathWorks' data sets, with the same shapes but different values."""

from string import ascii_uppercase

import numpy as np

from ...core.arrays import Array

SERIES_LENGTH = 100


def generate_curve() -> tuple[Array, Array]:
    x = np.linspace(0, 10, 94)[None]
    return x, 5 + 3.5 * np.sin(0.9 * x) * np.exp(-0.05 * x) + 1.5 * np.sin(2.1 * x)


def generate_clusters() -> tuple[Array, Array]:
    generator = np.random.default_rng(0)  # apart from the stream that scripts draw from
    targets = np.eye(4)[:, generator.integers(4, size=1000)]
    centers = np.array([[0, 1, 0, 1], [0, 0, 1, 1]]) @ targets
    return centers + 0.12 * generator.standard_normal(centers.shape), targets


def generate_autoregression() -> tuple[Array]:
    y = [0.3, 0.5]
    while len(y) < SERIES_LENGTH:
        y.append(2.1 * y[-1] * (1 - y[-2]))  # the delayed logistic map
    return (np.array([y]),)


def generate_driven_series() -> tuple[Array, Array]:
    u, y = np.random.default_rng(0).random(SERIES_LENGTH), np.full(SERIES_LENGTH, 0.5)
    for k in range(2, SERIES_LENGTH):
        y[k] = 0.4 * y[k - 1] * (1 - y[k - 2]) + 0.5 * u[k - 1] ** 2 + 0.2 * u[k - 2]
    return u[None], y[None]


def generate_alphabet() -> tuple[Array, Array]:
    """Return 7x5 bitmaps of the 26 capital letters, flattened by rows, and their targets."""
    from PIL import Image, ImageDraw, ImageFont

    letters = []
    for letter in ascii_uppercase:
        image = Image.new("L", (64, 64))
        ImageDraw.Draw(image).text((8, 0), letter, 255, ImageFont.load_default(48), stroke_width=1)
        left, top, right, bottom = image.getbbox() or (0, 0, 64, 64)
        margin = max(22 - (right - left), 0) // 2  # so that I does not fill the grid
        glyph = image.crop((left - margin, top, right + margin, bottom))
        cells = np.asarray(glyph.resize((5, 7), Image.Resampling.BOX))
        letters.append(cells.ravel() > 90)
    return np.array(letters, float).T, np.eye(26)
