"""Tests of the conversion of cell arrays from MATLAB's representation."""

import pytest

from nnclone.data.sequences import create_cell
from nnclone.storage.conversion import to_python_form


@pytest.mark.parametrize("last_item", [6.0, True])
def test_transposed_cell_of_scalars_keeps_order_and_types(last_item):
    cell = create_cell([1.0, 2.0, 3.0, 4.0, 5.0, last_item], (2, 3)).T
    actual = to_python_form(cell)
    assert actual.shape == (3, 2)
    assert [item.tolist() for item in actual.flat] == [[[item]] for item in cell.flat]
    assert actual[2, 1].dtype == type(last_item)
