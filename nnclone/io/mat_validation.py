"""Validation and normalization of a .mat file before SciPy reads it.

Some corrupt files crash SciPy's reader. It also misreads three valid forms, which are rewritten:
text outside the Basic Multilingual Plane, an unset element, and an empty struct with no fields.
"""

import math
import struct
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from . import mat_elements as mat
from .mat_elements import decode_element, encode_element, encode_integers

MAX_UNPACKED_BYTES = 2**31
MAX_DEPTH = 100
NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
NO_FIELDS = "_no_fields"  # the only field of a normalised empty struct that had none

Chunks = list[bytes | memoryview]


class StoredVariable(NamedTuple):
    name: str  # empty for the subsystem data, which holds the contents of opaque objects
    original: bytes | memoryview
    normalized: Chunks


def normalize_mat(data: bytes) -> bytes:
    """Return `data` normalized for SciPy. Raise ValueError if its elements are inconsistent."""
    if (byte_order := mat.get_byte_order(data)) is None:
        return data
    chunks = (
        chunk for variable in split_variables(data, byte_order) for chunk in variable.normalized
    )
    return b"".join([data[: mat.HEADER_SIZE], *chunks])


def split_variables(data: bytes, byte_order: str) -> Iterator[StoredVariable]:
    offset, capacity = mat.HEADER_SIZE, MAX_UNPACKED_BYTES
    try:
        while offset < len(data):
            array = remainder = memoryview(data)[offset:]
            is_compressed = struct.unpack_from(byte_order + "I", remainder)[0] == mat.COMPRESSED
            if is_compressed:
                _, payload, size = decode_element(remainder, byte_order)
                array = memoryview(zlib.decompressobj().decompress(payload, capacity))
                if (capacity := capacity - len(array)) <= 0:
                    raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB, the limit")
            if struct.unpack_from(byte_order + "I", array)[0] != mat.MATRIX:
                raise ValueError(f"the element at byte {offset} is not an array")
            chunks: Chunks = []
            array_size, _, name = _normalize_array(array, byte_order, 1, chunks)
            if is_compressed:
                yield StoredVariable(name, remainder[:size], chunks)
            else:
                size = array_size
                yield StoredVariable(
                    name, encode_element(mat.MATRIX, array[8:size], byte_order), chunks
                )
            offset += size
    except struct.error, zlib.error, IndexError:
        raise ValueError("an element is incomplete") from None


def _normalize_array(
    data: memoryview, byte_order: str, depth: int, chunks: Chunks
) -> tuple[int, int, str]:
    """Normalize the array at the start of `data`, and append it to `chunks`.

    Return the original size, the normalized size and the name of the array. Octave overstates the
    size of a small char matrix, and of its containers, by 4 bytes.
    """
    if depth > MAX_DEPTH:
        raise ValueError(f"it nests over {MAX_DEPTH} levels deep, the limit")
    _, remaining_size = struct.unpack_from(byte_order + "II", data)
    if not remaining_size:  # an unset element is [], which SciPy would give the shape 1x0
        chunks.append(_encode_empty_matrix(byte_order))
        return 8, len(chunks[-1]), ""
    tag_index, offset, new_size, child_count = len(chunks), 8, 0, 0
    chunks.append(b"")
    data_types, payloads = [], []
    while remaining_size >= 8:
        data_type, declared_size = struct.unpack_from(byte_order + "II", data, offset)
        if data_type == mat.MATRIX:
            size, child_size, _ = _normalize_array(data[offset:], byte_order, depth + 1, chunks)
            child_count, new_size = child_count + 1, new_size + child_size
            remaining_size -= 8 + declared_size
        else:
            data_type, payload, size = decode_element(data[offset:], byte_order)
            data_types.append(data_type)
            payloads.append(payload)
            chunks.append(data[offset : offset + size])
            if padding_size := size - len(chunks[-1]):
                chunks[-1] = bytes(chunks[-1]) + bytes(padding_size)
            remaining_size, new_size = remaining_size - size, new_size + size
        offset += size
    array_class, shape = _validate_array(data_types, payloads, child_count, byte_order)
    elements = chunks[tag_index + 1 :] if not child_count else []
    if array_class == mat.CHAR:
        elements[1::2] = (
            _normalize_text(data_types[3], payloads[3], shape, byte_order) or elements[1::2]
        )
    elif array_class == mat.STRUCT and 0 in shape and not payloads[-1]:
        field_name = encode_element(mat.INT8, NO_FIELDS.encode() + b"\0", byte_order)
        elements[-2:] = encode_integers([len(NO_FIELDS) + 1], byte_order), field_name
    if elements:
        chunks[tag_index + 1 :], new_size = elements, sum(map(len, elements))
    chunks[tag_index] = struct.pack(byte_order + "II", mat.MATRIX, new_size)
    return offset, 8 + new_size, str(payloads[1 if array_class == mat.OPAQUE else 2], "latin-1")


def _validate_array(
    data_types: Sequence[int], payloads: Sequence[memoryview], child_count: int, byte_order: str
) -> tuple[int, tuple[int, ...]]:
    """Return the array class and shape in `payloads`. Raise ValueError if they are inconsistent."""
    flags, _ = struct.unpack(byte_order + "II", payloads[0])
    array_class, is_valid = flags & 0xFF, NUMBER_TYPES.issuperset(data_types)
    shape: tuple[int, ...] = ()
    if array_class not in (mat.HANDLE, mat.OPAQUE):
        shape = struct.unpack(f"{byte_order}{len(payloads[1]) // 4}I", payloads[1])
        element_count = math.prod(shape)
        if array_class in (mat.STRUCT, mat.OBJECT):
            field_count = len(payloads[-1]) // max(
                *struct.unpack(byte_order + "I", payloads[-2]), 1
            )
            is_valid &= (
                child_count == element_count * field_count
                and element_count <= MAX_UNPACKED_BYTES // 1000
            )
        elif array_class == mat.CELL:
            is_valid &= child_count == element_count
        else:
            is_complex = flags & mat.COMPLEX_FLAG and array_class != mat.CHAR
            expected_count = (6 if array_class == mat.SPARSE else 4) + bool(is_complex)
            is_valid &= not child_count and len(payloads) == expected_count and len(shape) >= 2
            is_valid &= array_class == mat.SPARSE or element_count <= max(len(payloads[-1]), 1000)
    if not is_valid:
        raise ValueError("an array's contents do not match its header")
    return array_class, shape


def _encode_empty_matrix(byte_order: str) -> bytes:
    flags = encode_element(mat.UINT32, struct.pack(byte_order + "II", mat.DOUBLE, 0), byte_order)
    empty_element = encode_element(mat.INT8, b"", byte_order)  # the name, and also the values
    return encode_element(
        mat.MATRIX, flags + encode_integers((0, 0), byte_order) + 2 * empty_element, byte_order
    )


def _normalize_text(
    data_type: int, payload: memoryview, shape: tuple[int, ...], byte_order: str
) -> Chunks | None:
    """Return new shape and data elements for the char array `payload`, or None if unchanged.

    SciPy interprets `shape` in code points, but MATLAB counts UTF-16 units and Octave often counts
    bytes.
    """
    if data_type not in (mat.UINT16, mat.UTF8, mat.UTF16) or not payload:
        return None
    utf16, utf32 = (f"utf-{bits}-{'le' if byte_order == '<' else 'be'}" for bits in (16, 32))
    codec, element_count = "utf-8" if data_type == mat.UTF8 else utf16, math.prod(shape)
    text = str(payload, codec, "replace")
    counts_bytes = codec != utf16 and len(payload) == element_count
    if len(text) != element_count or (counts_bytes and not text.isascii()):
        if codec != utf16 and not counts_bytes:
            codec, payload = utf16, memoryview(text.encode(utf16))
        units = np.frombuffer(payload, "u2" if codec == utf16 else "u1")
        if len(shape) > 2 or units.size != element_count:
            return None
        rows = [row.tobytes().decode(codec, "replace") for row in units.reshape(shape, order="F")]
        shape = len(rows), max(map(len, rows))
        text = "".join(map("".join, zip(*(row.ljust(shape[1]) for row in rows), strict=True)))
    return [
        encode_integers(shape, byte_order),
        encode_element(mat.UTF32, text.encode(utf32), byte_order),
    ]
