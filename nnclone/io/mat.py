"""A .mat file reader that wraps SciPy and raises ValueError for any corrupt file."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .mat_validation import normalize_mat

SUBSYSTEM_KEY = "__function_workspace__"
CLASS_FIELD = "nnclone_class"  # the class name, in a struct that represents an object


class UnsupportedVersionError(ValueError):
    """An error for a version 7.3 (HDF5) file, which SciPy cannot read."""


@contextmanager
def translate_read_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        raise UnsupportedVersionError(
            f"{path} is a version 7.3 file. Save it again with -v7."
        ) from None
    except Exception as error:  # the readers raise many exception types for corruption
        raise ValueError(f"{path} is corrupt or not a .mat file ({error}).") from None


def read_mat_variables(path: str | os.PathLike[str], **options: Any) -> dict[str, Any]:
    """Return the variables of `path`, with any subsystem data at `SUBSYSTEM_KEY`.

    `options` are passed to `scipy.io.loadmat`.
    """
    from scipy.io import loadmat

    data = Path(path).read_bytes()
    # For example, an HTML error page saved by a failed download.
    if data and b"\0" not in data[:128] and not data.startswith(b"MATLAB"[: len(data)]):
        raise ValueError(
            f"{path} is not a .mat file: it is text, starting {data[:30]!r}. "
            "Save it with -v7, or read plain numbers with numpy.loadtxt."
        )
    with translate_read_errors(path):
        contents = loadmat(io.BytesIO(normalize_mat(data)), **options)
    return {
        name: value
        for name, value in contents.items()
        if name == SUBSYSTEM_KEY or not name.startswith("__")
    }
