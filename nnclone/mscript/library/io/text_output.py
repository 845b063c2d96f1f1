"""Encoding the text that a script writes, so that an existing file keeps its encoding."""

import codecs
from pathlib import Path

from nnclone.io.atomic_write import append_bytes, open_atomic
from nnclone.io.encoding import detect_encoding
from nnclone.mscript.semantics.session import get_session

# UTF-32 LE precedes UTF-16 LE, whose byte order mark is a prefix of its own.
_UNICODE_ENCODINGS = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


def read_bom_encoding(path: Path) -> str | None:
    """Return the encoding that the byte order mark of `path` declares, or None."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        prefix = file.read(4)
    return next((n for n in _UNICODE_ENCODINGS if prefix.startswith("\ufeff".encode(n))), None)


def detect_file_encoding(path: Path) -> str:
    """Return the encoding of the file at `path`; UTF-8 if it is missing, empty or ASCII."""
    data = path.read_bytes() if path.is_file() else b""
    return "utf-8" if data.isascii() else detect_encoding(data, str(path))


def normalize_encoding(name: str) -> str:
    """Return the variant of the codec `name` that writes no byte order mark."""
    codec = codecs.lookup(name).name
    return {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(codec, codec)


def encode_text(text: str, encoding: str, path: Path, errors: str = "surrogateescape") -> bytes:
    if not text.isascii():  # MATLAB's char holds UTF-16 code units: join surrogate pairs
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    try:
        return text.encode(encoding, errors)
    except UnicodeEncodeError as error:
        raise ValueError(
            f"Cannot write {text[error.start]!r} to {path}, whose encoding is {encoding}. "
            "Convert the file to UTF-8, or write to a new UTF-8 file."
        ) from None


def write_text(path: Path, text: str, encoding: str | None = None) -> None:
    data = encode_text(text, encoding or get_session().encoding or "utf-8", path)
    with open_atomic(path) as file:
        file.write(data)


def append_text(
    path: Path,
    text: str,
    encoding: str | None = None,
    *,
    start_line: bool = False,
    errors: str = "surrogateescape",
) -> None:
    """Append `text` to `path`, in the encoding of the existing file.

    If `start_line`, first terminate an unterminated last line.
    """
    size = path.stat().st_size if path.is_file() else 0
    encoding = read_bom_encoding(path) or encoding or get_session().encoding
    if encoding is None:  # ASCII needs no detection, so a loop of appends takes linear time
        encoding = "ascii" if text.isascii() else detect_file_encoding(path)
    if size:
        encoding = normalize_encoding(encoding)
        if start_line and text:
            with path.open("rb") as file:
                file.seek(max(size - 4, 0))
                if not file.read().endswith(tuple(c.encode(encoding) for c in "\r\n")):
                    text = "\n" + text
    append_bytes(path, encode_text(text, encoding, path, errors))
