"""Public data sets in MATLAB's layout. ``tables/README.md`` credits their sources."""

from importlib.resources import files

import numpy as np

from ...core.arrays import Array


def _read_table(name: str) -> tuple[Array, Array]:
    """Return the inputs (one sample per column) and the last column of the table `name`."""
    with (files(__package__) / "tables" / f"{name}.csv").open() as file:
        rows = np.loadtxt(file, delimiter=",", skiprows=1).T
    return rows[:-1], rows[-1]


def _encode_classes(labels: Array) -> Array:
    return (labels == np.unique(labels)[:, None]).astype(float)


def iris_dataset() -> tuple[Array, Array]:
    """Return Fisher's iris flowers.

    Returns
    -------
    x : ndarray, 4 x 150
        Sepal length and width, and petal length and width, in cm.
    t : ndarray, 3 x 150
        One row for each of setosa, versicolor and virginica.
    """
    x, labels = _read_table("iris")
    return x, _encode_classes(labels)


def wine_dataset() -> tuple[Array, Array]:
    """Return Forina's chemical analyses of Italian wines.

    Returns
    -------
    x : ndarray, 13 x 178
        The measurements.
    t : ndarray, 3 x 178
        One row for each cultivar.
    """
    x, labels = _read_table("wine")
    return x, _encode_classes(labels)


def bodyfat_dataset() -> tuple[Array, Array]:
    """Return the body measurements of Penrose, Nelson and Fisher.

    Returns
    -------
    x : ndarray, 13 x 252
        Age, weight, height and ten circumferences.
    t : ndarray, 1 x 252
        Body fat, in percent.
    """
    x, fat = _read_table("bodyfat")
    return x, fat[None]


def cancer_dataset() -> tuple[Array, Array]:
    """Return Wolberg's Wisconsin breast biopsies, in the source's order, which is not MATLAB's.

    Returns
    -------
    x : ndarray, 9 x 699
        Cell features from 0.1 to 1. The 16 missing values are the feature's mean, 0.35.
    t : ndarray, 2 x 699
        One row for benign, and one for malignant.
    """
    x, labels = _read_table("cancer")
    return np.nan_to_num(x / 10, nan=0.35), _encode_classes(labels)


def glass_dataset() -> tuple[Array, Array]:
    """Return German's forensic glass fragments.

    Returns
    -------
    x : ndarray, 9 x 214
        The refractive index, and the percentages of eight oxides.
    t : ndarray, 2 x 214
        One row for other glass, and one for window glass.
    """
    x, labels = _read_table("glass")
    return x, _encode_classes(labels)
