"""Reading an ``nnetParam`` without mat-io, so that a network keeps its saved parameters.

An opaque object in a version 7 file is only an ID. Its properties are in the subsystem data: a
cell whose first element is an index, and whose elements from the third on are property values.
"""

import io
from collections.abc import Callable
from typing import Any

import numpy as np

from ..io.mat import SUBSYSTEM_KEY
from ..io.mat_elements import HEADER_SIZE
from ..io.mat_validation import split_variables

OBJECT_RECORD_SIZE = 6  # in 32-bit words, of which the fifth is the number of its property block
CELL_REFERENCE = 1  # the property type whose value is an index among the property values


def create_parameter_reader(subsystem: np.ndarray) -> Callable[[Any], Any]:
    """Return a function that reads the struct of an opaque ``nnetParam`` from `subsystem`.

    The function returns an object without stored values unchanged.
    """
    from scipy.io import loadmat

    data = subsystem.astype(np.uint8).tobytes()
    # The subsystem data is a .mat file with a header of 8 bytes. Its first variable has the cell.
    header = b"MATLAB".ljust(HEADER_SIZE - 4, b"\0") + data[:4]
    file = io.BytesIO(b"".join([header, *next(split_variables(header + data[8:], "<")).normalized]))
    variables = loadmat(file, mat_dtype=True, chars_as_strings=False)
    cells = variables[SUBSYSTEM_KEY]["MCOS"].item().item()[-1].ravel()
    index = cells[0].tobytes()
    words = np.frombuffer(index, "<u4", len(index) // 4)
    classes_offset, _, objects_offset, blocks_offset, end_offset = words[2:7].tolist()
    names = [b"", *index[40:classes_offset].split(b"\0")]
    objects = words[objects_offset // 4 : blocks_offset // 4].reshape(-1, OBJECT_RECORD_SIZE)
    blocks, offset = [], blocks_offset // 4
    while offset < end_offset // 4:  # a count, then (name, type, value) triples, padded to 8 bytes
        size = 1 + 3 * int(words[offset])
        blocks.append(words[offset + 1 : offset + size].reshape(-1, 3).tolist())
        offset += size + size % 2

    def read_parameters(opaque_object: Any) -> Any:
        object_id = opaque_object.item()[-1].flat[-2]
        for name_index, property_type, value in blocks[objects[object_id, 4]]:
            if names[name_index] == b"values" and property_type == CELL_REFERENCE:
                return cells[value + 2]
        return opaque_object

    return read_parameters
