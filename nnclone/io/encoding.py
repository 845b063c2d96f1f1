"""Encoding detection and decoding for text files."""

import os
from pathlib import Path

# DOS code pages that would be mistaken for Windows text with few accented letters.
RARE_CODE_PAGES = [f"cp{n}" for n in (437, 737, 775, 856, 857, 860, 861, 862, 863, 864, 865, 869)]


def detect_encoding(data: bytes, name: str) -> str:
    """Return the Python codec name for `data`. `name` identifies the file in errors."""
    import chardet

    result = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
        exclude_encodings=RARE_CODE_PAGES,
    )
    if result["encoding"] is None:
        raise ValueError(f"{name} is not text in a known encoding. Specify its encoding.")
    return result["encoding"]


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode `data`, remove its byte order mark and normalize its line endings to LF."""
    encoding = encoding or detect_encoding(data, name)
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        raise ValueError(f"{name} is not {encoding} text ({error}). Try another.") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """Return the text of the file at `path`. The encoding is detected if `encoding` is None."""
    return decode_text(Path(path).read_bytes(), str(path), encoding)
