"""IDX files, the format of the MNIST digits."""

import gzip
import math
import os
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_BYTES = 2**31
ELEMENT_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
MNIST_NAMES = (
    "train-images-idx3-ubyte",
    "train-labels-idx1-ubyte",
    "t10k-images-idx3-ubyte",
    "t10k-labels-idx1-ubyte",
)


def read_idx(path: str | os.PathLike[str]) -> NDArray[Any]:
    """Read the array in an IDX file.

    Parameters
    ----------
    path : str or path-like
        The file, uncompressed or gzipped.

    Returns
    -------
    ndarray
        The array, with the file's element type. For MNIST: images x rows x columns, or labels.
    """
    with Path(path).open("rb") as file:
        is_gzipped = file.peek(2)[:2] == b"\x1f\x8b"
        try:
            return _read_array(gzip.GzipFile(fileobj=file) if is_gzipped else file, str(path))
        except EOFError, gzip.BadGzipFile, zlib.error, struct.error:
            raise ValueError(f"{path} is truncated or corrupt. Download it again.") from None


def _read_array(file: Any, name: str) -> NDArray[Any]:
    magic_prefix, type_code, rank = struct.unpack(">HBB", file.read(4))
    if magic_prefix or type_code not in ELEMENT_TYPES or not 1 <= rank <= 32:
        raise ValueError(f"{name} is not an IDX file: it does not start with an IDX header.")
    shape = struct.unpack(f">{rank}I", file.read(4 * rank))
    dtype = np.dtype(ELEMENT_TYPES[type_code])
    message_prefix = f"{name} declares {'x'.join(map(str, shape))} values"
    if math.prod(max(n, 1) for n in shape) * dtype.itemsize > MAX_BYTES:
        raise ValueError(
            f"{message_prefix}, over the limit of {MAX_BYTES >> 30} GB. It may be corrupt."
        )
    size = math.prod(shape) * dtype.itemsize
    data = bytearray()  # sized by the actual content, not by the header
    while len(data) <= size and (chunk := file.read(1 << 22)):
        data += chunk
    if len(data) != size:
        problem = "is truncated" if len(data) < size else "has trailing data"
        raise ValueError(f"{message_prefix} but {problem}. Download it again.")
    return np.frombuffer(data, dtype).reshape(shape).astype(dtype.newbyteorder("="), copy=False)


def find_mnist(directory: str | os.PathLike[str]) -> list[Path]:
    """Return the paths of MNIST's training images and labels and test images and labels.

    File names in `directory` may have ``-idx`` or ``.idx``, any letter case, and ``.gz``.
    """
    root = Path(directory)
    # Some archive tools extract each file into a directory of the same name.
    candidate_paths = sorted([*root.glob("*"), *root.glob("*[uU][bB][yY][tT][eE]/*")], reverse=True)
    paths_by_name = {
        path.name.lower().removesuffix(".gz").replace(".idx", "-idx"): path
        for path in candidate_paths
        if path.is_file()
    }
    if missing_names := [name for name in MNIST_NAMES if name not in paths_by_name]:
        raise FileNotFoundError(
            f"{directory} lacks {', '.join(missing_names)} (plain or .gz). MNIST, by LeCun, "
            "Cortes and "
            "Burges, is published at http://yann.lecun.com/exdb/mnist/ and mirrored at "
            "https://github.com/cvdfoundation/mnist."
        )
    return [paths_by_name[name] for name in MNIST_NAMES]
