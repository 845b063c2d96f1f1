"""The data elements of a version 5 to 7 .mat file."""

import struct
from collections.abc import Buffer, Sequence

HEADER_SIZE = 128
BYTE_ORDERS = {b"\0\1IM": "<", b"\1\0MI": ">"}  # by the last four bytes of the header
INT8, UINT16, INT32, UINT32, MATRIX, COMPRESSED, UTF8, UTF16, UTF32 = 1, 4, 5, 6, 14, 15, 16, 17, 18
CELL, STRUCT, OBJECT, CHAR, SPARSE, DOUBLE, HANDLE, OPAQUE = 1, 2, 3, 4, 5, 6, 16, 17  # classes
LOGICAL_FLAG, COMPLEX_FLAG = 0x200, 0x800


def get_byte_order(data: bytes) -> str | None:
    """Return the byte order of `data`, ``'<'`` or ``'>'``, or None unless it is version 5 to 7."""
    return BYTE_ORDERS.get(data[HEADER_SIZE - 4 : HEADER_SIZE])


def encode_element(data_type: int, payload: Buffer, byte_order: str = "<") -> bytes:
    size = memoryview(payload).nbytes
    if 0 < size <= 4:  # MATLAB requires this short form for the length of field names
        return struct.pack(byte_order + "I4s", size << 16 | data_type, bytes(payload))
    return b"".join([struct.pack(byte_order + "II", data_type, size), payload, bytes(-size % 8)])


def encode_integers(numbers: Sequence[int], byte_order: str = "<") -> bytes:
    return encode_element(INT32, struct.pack(f"{byte_order}{len(numbers)}i", *numbers), byte_order)


def decode_element(data: memoryview, byte_order: str) -> tuple[int, memoryview, int]:
    """Return the data type, payload and padded size of the first element in `data`."""
    data_type, size = struct.unpack_from(byte_order + "II", data)
    if data_type >> 16:  # the short form keeps its size and payload within the tag
        return data_type & 0xFFFF, data[4 : 4 + (data_type >> 16)], 8
    if 8 + size > len(data):
        raise ValueError("it is truncated")
    return data_type, data[8 : 8 + size], 8 + size + (-size % 8 if data_type != COMPRESSED else 0)
