"""Default output paths that never replace an unrelated file.

A generated page or PNG file ends with a signature: the SHA-256 digest of its producer's name and
its content. A producer replaces a file only if the signature matches, so an edited copy is kept.
"""

import hashlib
import itertools
import os
import zlib
from collections.abc import Container
from pathlib import Path

from nnclone.io.atomic_write import open_atomic

PNG_MAGIC = b"\x89PNG"
PNG_END_LENGTH = 12  # the IEND chunk, which must stay last


def get_producer_name(command: str, source: Path, output_directory: Path) -> str:
    """Return an identifier for `command` run on the script `source`.

    If `source` is inside `output_directory`, its path is relative, so the identifier stays valid
    when that directory is moved.
    """
    source, directory = source.resolve().with_suffix(""), output_directory.resolve()
    if source.is_relative_to(directory):
        source = source.relative_to(directory)
    return f"{command} {source.as_posix()}"


def select_output_path(default_path: Path, producer: str, reserved: Container[Path] = ()) -> Path:
    """Return the first of NAME, NAME-2, ... that is unused or is unmodified output of `producer`.

    `reserved` holds resolved paths that must not be replaced in either case.
    """
    numbered_paths = (
        default_path.with_stem(f"{default_path.stem}-{k}") for k in itertools.count(2)
    )
    return next(
        path
        for path in itertools.chain([default_path], numbered_paths)
        if not os.path.lexists(path)
        or (path.resolve() not in reserved and _has_signature(path, producer))
    )


def write_signed_file(path: Path, content: bytes, producer: str) -> None:
    """Write `content`, an HTML page or a PNG image, to `path` with the signature of `producer`."""
    body, trailer = _split_trailer(content)
    with open_atomic(path) as file:
        file.write(body + _compute_signature(body, producer) + trailer)


def _split_trailer(content: bytes) -> tuple[bytes, bytes]:
    if content.startswith(PNG_MAGIC):
        return content[:-PNG_END_LENGTH], content[-PNG_END_LENGTH:]
    return content, b""


def _compute_signature(body: bytes, producer: str) -> bytes:
    """Return the digest of `producer` and `body` as a PNG text chunk or an HTML comment.

    The length is fixed for each format.
    """
    digest = hashlib.sha256(os.fsencode(producer) + b"\0" + body).hexdigest().encode()
    if not body.startswith(PNG_MAGIC):
        return b"<!-- nnclone %s -->\n" % digest
    data = b"nnclone\0" + digest
    return len(data).to_bytes(4) + b"tEXt" + data + zlib.crc32(b"tEXt" + data).to_bytes(4)


def _has_signature(path: Path, producer: str) -> bool:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK | os.W_OK):
        return False
    signed_body, _ = _split_trailer(path.read_bytes())
    length = len(_compute_signature(signed_body[: len(PNG_MAGIC)], producer))
    return signed_body[-length:] == _compute_signature(signed_body[:-length], producer)
