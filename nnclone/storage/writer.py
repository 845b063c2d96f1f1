"""Encoding values in MATLAB's form as a version 7 .mat file.

SciPy's writer loses the shape of empty text and of structs with no fields, and gives the length
of text in code points, where MATLAB and Octave count UTF-16 units.
"""

import struct
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np

from ..io import mat_elements as mat
from ..io.mat_elements import encode_element, encode_integers
from ..io.mat_validation import StoredVariable

HEADER_TEXT = b"MATLAB 5.0 MAT-file, written by nnclone"
NUMERIC_TYPES = {  # array class and data type, by dtype
    "f8": (6, 9),
    "f4": (7, 7),
    "i1": (8, 1),
    "u1": (9, 2),
    "b1": (9 | mat.LOGICAL_FLAG, 2),
    "i2": (10, 3),
    "u2": (11, 4),
    "i4": (12, 5),
    "u4": (13, 6),
    "i8": (14, 12),
    "u8": (15, 13),
}


def write_mat(
    file: BinaryIO,
    variables: Mapping[str, Any],
    existing_variables: Sequence[StoredVariable] = (),
    compress: bool = True,
) -> None:
    """Write `variables` to `file`, and copy the other `existing_variables` byte for byte."""
    elements = [x.original for x in existing_variables if x.name and x.name not in variables]
    for name, value in variables.items():
        element = _encode_array(value, name)
        if compress:
            payload = zlib.compress(element)
            element = struct.pack("<II", mat.COMPRESSED, len(payload)) + payload
        elements.append(element)
    subsystem = [x.original for x in existing_variables if not x.name]
    subsystem_offset = mat.HEADER_SIZE + sum(map(len, elements)) if subsystem else 0
    file.write(HEADER_TEXT.ljust(116) + struct.pack("<Q", subsystem_offset) + b"\0\1IM")
    file.writelines([*elements, *subsystem])


def _encode_matrix(flags: int, shape: Sequence[int], name: str, contents: Iterable[bytes]) -> bytes:
    header = [
        encode_element(mat.UINT32, struct.pack("<II", flags, 0)),
        encode_integers(shape),
        encode_element(mat.INT8, name.encode()),
    ]
    return encode_element(mat.MATRIX, b"".join([*header, *contents]))


def _encode_array(x: Any, name: str = "") -> bytes:
    if isinstance(x, dict):
        return _encode_struct((1, 1), list(x), x.values(), name)
    if isinstance(x, str):
        units = np.frombuffer(x.encode("utf-16-le", "surrogatepass"), "<u2")
        return _encode_text(units.reshape(min(len(x), 1), units.size), name)
    x = np.atleast_2d(x)
    if x.dtype.names is not None:
        values = (value for record in x.ravel("F").tolist() for value in record)
        return _encode_struct(x.shape, x.dtype.names, values, name)
    if x.dtype == object:
        return _encode_matrix(mat.CELL, x.shape, name, map(_encode_array, x.ravel("F")))
    if x.dtype.kind == "U":
        return _encode_text(x.view(np.uint32), name)
    type_code = x.real.dtype.str[1:] if x.real.dtype.str[1:] in NUMERIC_TYPES else "f8"
    flags, data_type = NUMERIC_TYPES[type_code]
    parts = [x]
    if x.dtype.kind == "c":
        flags, parts = flags | mat.COMPLEX_FLAG, [x.real, x.imag]
    payloads = (part.astype(f"<{type_code}", copy=False).tobytes("F") for part in parts)
    return _encode_matrix(flags, x.shape, name, (encode_element(data_type, p) for p in payloads))


def _encode_text(codes: np.ndarray, name: str) -> bytes:
    max_code = codes.max(initial=0)
    data_type, dtype = (mat.UTF16, "<u2") if max_code <= 0xFFFF else (mat.UTF32, "<u4")
    if max_code < 0x80:
        data_type, dtype = mat.UTF8, "u1"
    element = encode_element(data_type, codes.astype(dtype).tobytes("F"))
    return _encode_matrix(mat.CHAR, codes.shape, name, [element])


def _encode_struct(
    shape: Sequence[int], field_names: Sequence[str], values: Iterable[Any], name: str
) -> bytes:
    width = max(map(len, field_names), default=0) + 1
    names = b"".join(field.encode().ljust(width, b"\0") for field in field_names)
    header = [encode_integers([width]), encode_element(mat.INT8, names)]
    return _encode_matrix(mat.STRUCT, shape, name, [*header, *map(_encode_array, values)])
