"""Tests of network diagrams, and of plots of weights and decision boundaries."""

import itertools

import numpy as np
import pytest

import nnclone as nn

AND_GATE_DATA = np.array([[0, 0, 1, 1], [0, 1, 0, 1]]), [0, 0, 0, 1]


def get_labels(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_view_labels_sizes_functions_and_processing():
    net = nn.configure(
        nn.patternnet(7), np.random.default_rng(0).random((4, 9)), np.eye(3).repeat(3, 1)
    )
    assert {"4 rows", "7 neurons", "tansig", "softmax", "mapminmax", "LW 2,1"} <= set(
        get_labels(nn.view(net))
    )
    assert "size not set" in get_labels(nn.view(nn.fitnet()))


def test_view_labels_do_not_overlap():
    net = nn.newcf([[0, 1]], [3, 4, 2])
    net.layerConnect[1, 3] = 1
    net.layerWeights[1, 3].delays = [1, 2, 3]
    figure = nn.view(net)
    assert {"IW 3,1", "LW 3,1", "LW 1,3", "D 1:3"} <= set(get_labels(figure))
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert not any(
        first_box.overlaps(second_box) for first_box, second_box in itertools.combinations(boxes, 2)
    )


def test_plotpv_marks_classes_and_plotpc_replaces_its_line():
    (ax,) = nn.plotpv(*AND_GATE_DATA).axes
    assert [(line.get_marker(), len(line.get_xdata())) for line in ax.lines] == [("o", 3), ("+", 1)]
    nn.plotpc([2, 1], -2.5, nn.plotpc([1, 1], -1.5))
    assert len(ax.lines) == 3 and ax.get_xlim() == (-0.5, 1.5)
    assert np.allclose(ax.lines[-1].get_xydata() @ [2, 1], 2.5)


@pytest.mark.parametrize("row_count", [1, 2, 3])
def test_plotpc_boundary_is_on_plane_within_limits(row_count):
    generator = np.random.default_rng(row_count)
    p = generator.random((row_count, 6))
    (ax,) = nn.plotpv(p, p[0] > 0.5).axes
    for w in generator.integers(-2, 3, (25, row_count)):
        b = -w @ p[:, 0]
        nn.plotpc(w, b)
        line = ax.lines[-1]
        points = np.array(line.get_data_3d() if row_count == 3 else line.get_data())[:row_count]
        points = points[:, np.isfinite(points[0])]
        assert bool(points.size) == w.any() and np.allclose(w @ points + b, 0)
        assert (
            np.abs(points[0] - np.mean(ax.get_xlim())) <= np.ptp(ax.get_xlim()) / 2 + 1e-9
        ).all()


def test_plotep_extends_trajectory_on_both_axes():
    grid = np.linspace(-1, 1, 5)
    with pytest.raises(ValueError, match="plotes first"):
        nn.plotep(0, 0, 0)
    surface_axes, contour_axes = nn.plotes(grid, grid, grid**2 + grid[:, None] ** 2).axes
    nn.plotep(0.5, 0, 0.25, nn.plotep(1, 1, 2))
    assert np.array(surface_axes.lines[0].get_data_3d()).tolist() == [[1, 0.5], [1, 0], [2, 0.25]]
    assert contour_axes.lines[0].get_xydata().tolist() == [[1, 1], [0.5, 0]]


def test_hinton_area_is_proportional_to_weight():
    positive, negative = nn.hintonw([[4, -1]]).axes[0].collections
    sides = [np.ptp(squares.get_paths()[0].vertices[:, 0]) for squares in (positive, negative)]
    assert sides[0] == pytest.approx(2 * sides[1])
    titles = [ax.get_title() for ax in nn.plotwb(nn.newff([[0, 1]], [2, 1])).axes]
    assert titles == ["b 1", "IW 1,1", "b 2", "LW 2,1"]


def test_plotvec_groups_classes_and_plotv_starts_at_origin():
    lines = nn.plotvec([[1, 2, 3], [4, 5, 6]], [1, 2, 1], "o").axes[0].lines
    assert [line.get_xdata().tolist() for line in lines] == [[1, 3], [2]]
    assert nn.plotv([[3], [4]]).axes[0].lines[0].get_xydata()[:2].tolist() == [[0, 0], [3, 4]]


def test_plotsom_connects_only_neighbors():
    square = np.array([[0, 1, 0, 1], [0, 0, 1, 1]])
    links, neurons = nn.plotsom(square).axes[0].lines
    assert np.isnan(links.get_xdata()).sum() == 4 and len(neurons.get_xdata()) == 4
    links, _ = nn.plotsom(square.T, nn.dist(square), 1.5).axes[0].lines
    assert np.isnan(links.get_xdata()).sum() == 6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.view([1]), "takes a network"),
        (lambda: nn.plotpv(AND_GATE_DATA[0].T, AND_GATE_DATA[1]), "transpose P"),
        (lambda: nn.plotpv(AND_GATE_DATA[0], [0, 1]), "a column for each"),
        (lambda: nn.plotpc([[1, 1]], [1, 2]), "one bias for each"),
        (lambda: nn.plotes([1, 2], [1, 2, 3], np.ones((2, 3))), "a row for each bias"),
        (lambda: nn.plotwb(nn.plotv), "takes a network"),
        (lambda: nn.plotchar([1, 0]), "7 rows of 5"),
    ],
)
def test_plots_reject_invalid_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_som_plots_show_lattice_and_weights():
    net = nn.newsom([[0, 9], [0, 9]], [2, 2], "gridtop")
    net.IW[1, 1] = w = np.array([[1, 2], [3, 4], [5, 6], [7, 9]])
    tiles = nn.plotsomtop(net).axes[0].collections[0].get_paths()
    centers = np.array([tile.vertices[:4].mean(axis=0) for tile in tiles])
    assert centers == pytest.approx(np.array([[0, 0], [1, 0], [0, 1], [1, 1]]))
    assert np.isfinite(nn.plotsomnc(net).axes[0].lines[0].get_xdata()).sum() == 2 * 4
    assert nn.plotsomplanes(net).axes[1].collections[0].get_array().tolist() == [2, 4, 6, 9]
    assert np.array_equal(nn.plotsompos(net).axes[0].lines[-1].get_xydata(), w)


def test_hintonwb_draws_biases_in_column_0():
    positive, negative = nn.hintonwb([[4, 1]], [-2]).axes[0].collections
    [bias] = negative.get_paths()
    assert len(positive.get_paths()) == 2 and bias.vertices[:4, 0].mean() == pytest.approx(0)
