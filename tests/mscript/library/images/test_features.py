"""Tests of image features against Octave's image package 2.14 and manually computed values."""

import numpy as np
import pytest

from nnclone.mscript.runner import run_text

IMAGES = """
    [c, r] = meshgrid(1:24, 1:20);
    I = uint8(mod(r .* 7 + c .^ 2, 64) + 150 * ((r - 9) .^ 2 + (c - 12 + r / 2) .^ 2 < 40));
    B = I > 100; B(8:9, 7) = false; B(17:18, 19:22) = true; B(2, 22) = true;
    step = [zeros(9, 5), ones(9, 5)];
"""


def evaluate_expression(expression, setup=""):
    return np.ravel(run_text(f"{IMAGES}{setup} result = {expression};")["result"])


@pytest.mark.parametrize(
    ("operation", "pixel_count", "index_sum"),
    [
        ("clean", 132, 20517),
        ("fill", 133, 20939),
        ("majority", 126, 17514),
        ("remove", 49, 9179),
        ("endpoints", 9, 3682),
        ("spur", 133, 20939),
        ("dilate", 299, 63087),
        ("erode", 12, 1788),
        ("open", 124, 17257),
        ("thin", 51, 8284),
    ],
)
def test_bwmorph_matches_octave(operation, pixel_count, index_sum):
    if operation == "thin":
        pytest.importorskip("skimage")
    actual = evaluate_expression("[nnz(e), sum(find(e))]", f"e = bwmorph(B, '{operation}', 2);")
    assert actual.tolist() == [pixel_count, index_sum]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[s.Perimeter]", [38.316, 7.476, 0]),
        ("[s.Orientation]", [38.698, 0, 0]),
        ("[s.EulerNumber, s.FilledArea]", [0, 1, 1, 126, 8, 1]),
        ("[s.Eccentricity]", [0.79272, 0.86603, 0]),
        ("s(2).PixelIdxList", [377, 378, 397, 398, 417, 418, 437, 438]),
        ("[entropy(I), mean2(I), std2(I), corr2(I, B)]", [6.67817, 70.6417, 68.4865, 0.907548]),
        ("[bweuler(B), nnz(imclearborder(B))]", [2, 9]),
        ("sum([imtophat(I, ones(3)); imbothat(I, ones(3))], 'all')", [8484 + 8518]),
        ("cellfun(@numel, components.PixelIdxList)", [124, 8, 1]),
        ("[sobel, prewitt]", [0.23849, 0.23034]),
    ],
)
def test_measurements_match_octave(expression, expected):
    setup = """components = bwconncomp(B); s = regionprops(components, 'all');
        [~, sobel] = edge(I); [~, prewitt] = edge(I, 'prewitt');"""
    np.testing.assert_allclose(evaluate_expression(expression, setup), expected, rtol=5e-5)


@pytest.mark.parametrize("method", ["sobel", "prewitt", "roberts", "canny"])
def test_edge_finds_vertical_step(method):
    if method == "canny":
        pytest.importorskip("skimage")
    columns = evaluate_expression("find(e(5, :))", f"e = edge(step, '{method}');")
    assert len(columns) and set(columns) <= {5, 6}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("nnz(edge(step, 'sobel', [], 'horizontal'))", [0]),
        ("find(bwmorph(logical([0 1 1 1 0]), 'endpoints'))", [2, 4]),
        ("[size(strel('disk', 5)), nnz(strel('disk', 5)), nnz(strel('disk', 3))]", [9, 9, 69, 25]),
        ("graycomatrix([0 0 1; 1 1 0], 'NumLevels', 2)", [1, 1, 1, 1]),
        ("graycomatrix(uint8([0 255; 0 0]), 'NumLevels', 2, 'Offset', [-1 1])", [0, 1, 0, 0]),
        ("cell2mat(struct2cell(graycoprops([1 1; 1 1])))", [0.5, 0, 0.25, 0.75]),
        ("getfield(regionprops(step > 0, 3 * step, 'MeanIntensity'), 'MeanIntensity')", [3]),
        ("getfield(regionprops(logical([1 0 1; 1 1 1]), 'Solidity'), 'Solidity')", [5 / 6]),
        ("xcorr2([1 2], [1 10])", [10, 21, 2]),
        ("vec2mat(1:5, 3, 9)", [1, 2, 3, 4, 5, 9]),
        ("[F(1.5, -1), isnan(G(1.5, -1)), G(0.5, 0.25)]", [-0.5, 1, 1]),
    ],
)
def test_result_matches_hand_calculation(expression, expected):
    setup = """x = [0; 1; 0; 1]; y = [0; 0; 1; 1];
        F = scatteredInterpolant(x, y, x + 2 * y); G = TriScatteredInterp(x, y, x + 2 * y);"""
    np.testing.assert_allclose(evaluate_expression(expression, setup), expected, atol=1e-12)
