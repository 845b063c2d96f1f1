"""Operations on the matplotlib artists of a port: handles, colormaps and depth order."""

from typing import Any

import numpy as np

from ..functions import call_builtin
from .axes import SIDES_ATTRIBUTE, get_pyplot


def list_series() -> list[Any]:
    """Return the legend handles of the current axes in the order of their creation.

    With `yyaxis`, those of the left side come first.
    """
    from matplotlib.cbook import flatten

    current, handles = get_pyplot().gca(), []
    for axes in getattr(current, SIDES_ATTRIBUTE, [current]):
        owners = {part: x for x in axes.containers for part in flatten(x.get_children())}
        series = {*axes.lines, *axes.patches, *axes.collections}
        handles += [owners.get(x, x) for x in axes.get_children() if x in series]
    return list({id(x): x for x in handles}.values())


def store_artist(artists: list[Any], index: int, artist: Any) -> None:
    """Set ``artists[index]`` to `artist` or to its only item, and extend `artists` if needed."""
    artists += [None] * (index + 1 - len(artists))
    (artists[index],) = artist if type(artist) is list else [artist]


def remove_artists(artists: Any) -> None:
    """Remove `artists`, a matplotlib artist or a list of artists, if still attached to axes."""
    from matplotlib.cbook import flatten

    for artist in flatten([artists]):
        if artist and artist.axes is not None and artist in artist.axes.get_children():
            artist.remove()


def merge_surfaces(axes: Any) -> None:
    """Replace the surfaces of the 3-D `axes` by one collection, so that they can intersect.

    matplotlib sorts faces by depth only within a collection.
    """
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    faces, face_colors, edge_colors = [], [], []
    for surface in [x for x in axes.collections if isinstance(x, Poly3DCollection)]:
        surface.get_facecolor()  # applies the colormap
        # The public accessors return only projected and sorted data.
        faces += list(surface._faces)
        face_colors.append(np.resize(surface._facecolor3d, (len(surface._faces), 4)))
        edge_colors.append(np.resize(surface._edgecolor3d, (len(surface._faces), 4)))
        surface.remove()
    colors = {"facecolors": np.vstack(face_colors), "edgecolors": np.vstack(edge_colors)}
    axes.add_collection(Poly3DCollection(faces, linewidths=0.5, **colors), autolim=False)


def get_colors(name: str, count: int = 256) -> np.ndarray:
    """Return `count` RGB rows of the MATLAB colormap `name`."""
    return np.atleast_2d(call_builtin(name, [count], 1))


def set_colors(colors: Any) -> None:
    """Set the colormap of the current figure's plots to `colors`, a matplotlib name or RGB rows."""
    from matplotlib.colors import ListedColormap

    colormap = colors if isinstance(colors, str) else ListedColormap(np.atleast_2d(colors) * 1.0)
    for axes in get_pyplot().gcf().axes:
        for mappable in (*axes.images, *axes.collections):
            mappable.set_cmap(colormap)
