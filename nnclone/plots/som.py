"""Plots of a self-organizing map: its lattice, its weights and its hit counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from nnclone.core.validation import create_network_error

from ..core.arrays import Array, format_shape, to_matrix
from ..core.validation import require_scalar
from ..data.sequences import to_sample_matrix
from ..data.vectors import dist
from ..network.model.named_rows import align_to_ports
from .support.figures import BLUE, GREEN, RED, create_figure, create_panels
from .support.outlines import Label, draw_text_labels
from .support.plot_spec import PlotSpec, Trace, draw_plot_spec, join_segments

NEURON_COLOR, EDGE_COLOR = "#6670aa", "#b4b4be"
HEAT_COLORMAP = LinearSegmentedColormap.from_list("heat", ["#ffe600", "#e01e00", "black"])
NEIGHBOR_DISTANCE = 1.001  # the distance within which neurons are neighbors, allowing for rounding
MAX_PLANE_COUNT = 64
# The corners, the first corner's angle and the radius of the tile that fills each lattice.
TILE_SHAPES = {"hextop": (6, 30, 3**-0.5), "gridtop": (4, 45, 2**-0.5)}
DEFAULT_TILE_SHAPE = (24, 0, 0.4)


def _find_neighbors(distances: Array, max_distance: float = NEIGHBOR_DISTANCE) -> tuple[Any, Any]:
    first, second = np.nonzero(np.triu(distances <= max_distance, 1))
    return first, second


def _get_map_layer(net: Any, function_name: str) -> Any:
    if not hasattr(net, "layers"):
        raise create_network_error(function_name, net)
    return net.layers[1]


def _get_weights(net: Any, function_name: str) -> Array:
    w = np.asarray(net.IW[1, 1])
    if not w.size:
        raise ValueError(
            f"{function_name} needs weights, and the network has none yet. Train it first."
        )
    return w


@dataclass
class Lattice:
    """The 2-D positions of a map's neurons, and the outline of one neuron's tile."""

    positions: Array
    outline: Array

    @classmethod
    def from_network(cls, net: Any, function_name: str) -> Lattice:
        layer = _get_map_layer(net, function_name)
        positions = np.asarray(layer.positions, dtype=float)
        if not positions.size:  # a layer with no topology is a row
            positions = np.arange(float(layer.size))[None]
        if positions[2:].any():
            raise ValueError(
                f"{function_name} draws maps of 1 or 2 dimensions, and this has {len(positions)}. "
                "Use plotsompos or plotsom."
            )
        vertex_count, start_angle, radius = TILE_SHAPES.get(
            layer.topologyFcn or "gridtop", DEFAULT_TILE_SHAPE
        )
        angles = np.radians(start_angle + 360 * np.arange(vertex_count) / vertex_count)
        outline = radius * np.column_stack([np.cos(angles), np.sin(angles)])
        return cls(np.vstack([positions, 0 * positions])[:2], outline)

    def draw_tiles(self, ax: Axes, scale: Any = 1, **style: Any) -> PolyCollection:
        shapes: Any = self.positions.T[:, None] + np.reshape(scale, (-1, 1, 1)) * self.outline
        tiles = PolyCollection(shapes, **{"edgecolor": EDGE_COLOR, "linewidth": 0.7, **style})
        ax.add_collection(tiles)
        return tiles

    def format_axes(self, ax: Axes, title: str) -> Axes:
        low, high = self.positions.min(axis=1) - 0.8, self.positions.max(axis=1) + 0.8
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", title=title)
        return ax

    def create_axes(self, title: str, figure: Figure | None) -> tuple[Figure, Axes]:
        width, height = np.ptp(self.positions, axis=1) + 1.6
        figure = create_figure(title, (6, float(np.clip(5 * height / width + 0.7, 2, 7))), figure)
        return figure, self.format_axes(figure.add_subplot(), title)

    def find_links(self) -> tuple[Any, Any]:
        return _find_neighbors(dist(self.positions))

    def draw_links(self, ax: Axes) -> None:
        first, second = self.find_links()
        ax.plot(
            *join_segments(self.positions[:, first], self.positions[:, second]), color=RED, lw=1
        )
        self.draw_tiles(ax, 0.35, facecolor=NEURON_COLOR, zorder=3)


def plotsomtop(net: Any, *, figure: Figure | None = None) -> Figure:
    """Plot a map's lattice, with a tile for each neuron.

    Parameters
    ----------
    net : Network
        A self-organizing map of 1 or 2 dimensions.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    lattice = Lattice.from_network(net, "plotsomtop")
    figure, ax = lattice.create_axes("SOM Topology", figure)
    lattice.draw_tiles(ax, facecolor=NEURON_COLOR, edgecolor="white")
    return figure


def plotsomnc(net: Any, *, figure: Figure | None = None) -> Figure:
    """Plot a map's neurons, each connected to its neighbors.

    Parameters
    ----------
    net : Network
        A self-organizing map of 1 or 2 dimensions.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    lattice = Lattice.from_network(net, "plotsomnc")
    figure, ax = lattice.create_axes("SOM Neighbor Connections", figure)
    lattice.draw_links(ax)
    return figure


def plotsomhits(net: Any, inputs: Any, *, figure: Figure | None = None) -> Figure:
    """Plot the number of samples that each neuron wins, as text and as the area of its tile.

    Parameters
    ----------
    net : Network
        A self-organizing map of 1 or 2 dimensions.
    inputs : array_like
        The samples, R x Q.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    lattice = Lattice.from_network(net, "plotsomhits")
    hit_counts = to_sample_matrix(
        net(to_sample_matrix(align_to_ports(net, "inputs", inputs, "P"), "The inputs")),
        "The outputs",
    ).sum(axis=1)
    if len(hit_counts) != lattice.positions.shape[1]:
        raise ValueError("plotsomhits needs a network whose one layer is a map or competitive.")
    figure, ax = lattice.create_axes("Hits", figure)
    lattice.draw_tiles(ax, facecolor="white")
    lattice.draw_tiles(
        ax, np.sqrt(hit_counts / max(hit_counts.max(), 1)), facecolor="#9fb0ee", edgecolor="none"
    )
    font_size = min(11, 130 / (np.ptp(lattice.positions, axis=1).max() + 1))
    if font_size > 3:
        style = {"ha": "center", "va": "center", "fontsize": font_size}
        tiles = zip(lattice.positions.T, hit_counts, strict=True)
        draw_text_labels(ax, [Label(tuple(xy), f"{count:.0f}", style) for xy, count in tiles])
    return figure


def plotsomnd(net: Any, *, figure: Figure | None = None) -> Figure:
    """Plot the distance between the weights of neighbors; dark bands separate clusters.

    Parameters
    ----------
    net : Network
        A self-organizing map of 1 or 2 dimensions.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    lattice, w = Lattice.from_network(net, "plotsomnd"), _get_weights(net, "plotsomnd")
    first, second = lattice.find_links()
    start, end = lattice.positions.T[first], lattice.positions.T[second]
    midpoints, half_side = (start + end) / 2, np.tan(np.pi / min(len(lattice.outline), 6)) / 2
    normal = half_side * (end - start)[:, ::-1] * [-1, 1]
    diamonds: Any = np.stack([start, midpoints + normal, end, midpoints - normal], axis=1)
    figure, ax = lattice.create_axes("SOM Neighbor Weight Distances", figure)
    distances = np.linalg.norm(w[first] - w[second], axis=1)
    bands = PolyCollection(
        diamonds, array=distances, cmap=HEAT_COLORMAP, edgecolor="face", linewidth=0.3
    )
    ax.add_collection(bands)
    lattice.draw_links(ax)
    figure.colorbar(bands, ax=ax, label="Distance", shrink=0.8)
    return figure


def plotsomplanes(net: Any, *, figure: Figure | None = None) -> Figure:
    """Plot the weights from each input element in a separate panel. Larger weights are darker.

    Parameters
    ----------
    net : Network
        A self-organizing map of 1 or 2 dimensions.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    lattice, w = Lattice.from_network(net, "plotsomplanes"), _get_weights(net, "plotsomplanes")
    plane_count = min(w.shape[1], MAX_PLANE_COUNT)
    figure, axes = create_panels(
        "SOM Input Planes", plane_count, 3.6 if plane_count <= 4 else 2.4, figure
    )
    for k, ax in enumerate(axes):
        lattice.format_axes(ax, f"Weights from Input {k + 1}").title.set_fontsize("medium")
        figure.colorbar(
            lattice.draw_tiles(ax, array=w[:, k], cmap=HEAT_COLORMAP), ax=ax, shrink=0.6
        )
        ax.set(xticks=[], yticks=[])
    if plane_count < w.shape[1]:
        figure.suptitle(f"The first {plane_count} of {w.shape[1]} inputs")
    return figure


def _project_points(points: Array) -> Array:
    return np.vstack([points, 0 * points]) if len(points) == 1 else points[:3]


def _create_mesh_traces(
    points: Array, links: tuple[Any, Any], line_color: str, marker_color: str
) -> list[Trace]:
    link_trace = Trace(
        join_segments(points[:, links[0]], points[:, links[1]]), line_color, "-", width=1
    )
    return [
        link_trace,
        Trace(points, marker_color, marker=".", size=14 if points.shape[1] <= 150 else 8),
    ]


def create_plotsompos_spec(net: Any, inputs: Any = None) -> PlotSpec:
    distances = np.asarray(_get_map_layer(net, "plotsompos").distances)
    w = _get_weights(net, "plotsompos").T
    links = _find_neighbors(distances if distances.size else np.empty((0, 0)))
    traces = _create_mesh_traces(_project_points(w[:2]), links, RED, NEURON_COLOR)
    if inputs is not None:
        p = to_sample_matrix(align_to_ports(net, "inputs", inputs, "P"), "The inputs")
        if len(p) != len(w):
            raise ValueError(f"The inputs are {format_shape(p)}, but the map takes {len(w)} rows.")
        traces.insert(0, Trace(_project_points(p[:2]), GREEN, marker=".", size=5))
    return PlotSpec(traces, "SOM Weight Positions", ["Weight 1", "Weight 2"])


def plotsompos(
    net: Any, inputs: Any = None, *, figure: Figure | None = None, ax: Axes | None = None
) -> Figure:
    """Plot each neuron at its first two weights, connected to its neighbors.

    Parameters
    ----------
    net : Network
        A self-organizing map or competitive layer.
    inputs : array_like, optional
        Samples to plot behind the neurons, R x Q.
    figure : Figure, optional
        A figure to clear and reuse.
    ax : Axes, optional
        Existing axes to add the plot to, instead of `figure`.

    Returns
    -------
    Figure
    """
    return draw_plot_spec(create_plotsompos_spec(net, inputs), "SOM Weight Positions", ax or figure)


def create_plotsom_spec(W: Any, D: Any = None, ND: Any = 1) -> PlotSpec:
    w = to_matrix(W, "W")
    if D is None:
        points = _project_points(w)
        labels = [f"position({k + 1},i)" for k in range(len(points))]
        traces = _create_mesh_traces(points, _find_neighbors(dist(w)), BLUE, RED)
        return PlotSpec(traces, "Neuron Positions", labels, has_equal_aspect=True)
    distances, points = to_matrix(D, "D"), _project_points(w.T)
    if distances.size and distances.shape != (len(w), len(w)):
        raise ValueError(
            f"W is {format_shape(w)} and D is {format_shape(distances)}; expected a row of W, "
            "and a row and a column of D, for each neuron."
        )
    traces = _create_mesh_traces(
        points, _find_neighbors(distances, NEIGHBOR_DISTANCE * require_scalar(ND, "ND")), BLUE, RED
    )
    return PlotSpec(traces, "Weight Vectors", [f"W(i,{k + 1})" for k in range(len(points))])


def plotsom(
    W: Any, D: Any = None, ND: Any = 1, *, figure: Figure | None = None, ax: Axes | None = None
) -> Figure:
    """Plot a lattice or its weight vectors in up to 3 dimensions, and connect neighbors.

    Parameters
    ----------
    W : array_like
        Without `D`, neuron positions (N x S). With `D`, weight vectors (S x R).
    D : array_like, optional
        The distances between neurons, S x S.
    ND : float, default 1
        The maximum distance in `D` between connected neurons.
    figure : Figure, optional
        A figure to clear and reuse.
    ax : Axes, optional
        Existing axes to add the plot to, instead of `figure`.

    Returns
    -------
    Figure
    """
    return draw_plot_spec(create_plotsom_spec(W, D, ND), "Self-Organizing Map", ax or figure)
