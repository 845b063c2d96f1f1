"""A directory of checksummed cache entries, which any number of processes may share."""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

ENTRY_SUFFIX, TEMPORARY_SUFFIX = ".nbc", ".tmp"
CHECKSUM_SIZE = hashlib.sha256().digest_size
MAX_UNUSED_SECONDS = 30 * 24 * 3600
MAX_TOTAL_BYTES = 256 * 2**20


def _iterate_candidate_directories() -> Iterator[Path]:
    if configured := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(configured)
    yield Path(__file__).parent / "__pycache__"
    from numba.misc.appdirs import AppDirs

    yield Path(AppDirs("numba", appauthor=False).user_cache_dir)


@cache
def find_cache_directory() -> Path | None:
    """Return the first writable directory among Numba's candidate cache directories."""
    for candidate in _iterate_candidate_directories():
        with suppress(OSError):
            directory = candidate.absolute() / "nnclone-kernels"
            directory.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=directory).close()
            return directory
    return None


def _compute_checksum(key: str, payload: bytes | memoryview) -> bytes:
    """Return the SHA-256 of `key` and `payload`, so that an entry under another key is rejected."""
    checksum = hashlib.sha256(key.encode())
    checksum.update(payload)
    return checksum.digest()


def read_entry(directory: Path, key: str) -> memoryview | None:
    """Return the payload stored under `key`, or None if it is missing, unreadable or corrupt."""
    path = directory / f"{key}{ENTRY_SUFFIX}"
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return None
    payload = content[CHECKSUM_SIZE:]
    if content[:CHECKSUM_SIZE] != _compute_checksum(key, payload):
        return None
    with suppress(OSError):
        os.utime(path)  # `prune_entries` takes the modification time as the time of last use
    return payload


def write_entry(directory: Path, key: str, payload: bytes) -> None:
    """Store `payload` atomically under `key` in `directory`.

    An I/O error is ignored, because it causes only a later recompilation.
    """
    temporary_path = directory / f"{os.urandom(8).hex()}{TEMPORARY_SUFFIX}"
    try:
        directory.mkdir(parents=True, exist_ok=True)
        temporary_path.write_bytes(_compute_checksum(key, payload) + payload)
        temporary_path.replace(directory / f"{key}{ENTRY_SUFFIX}")
    except OSError:
        with suppress(OSError):
            temporary_path.unlink()
    prune_entries(directory)


def prune_entries(directory: Path) -> None:
    """Delete the entries in `directory` that have been unused for MAX_UNUSED_SECONDS.

    Also delete the least recently used entries while the total size exceeds MAX_TOTAL_BYTES.
    """
    entries = []
    for path in directory.glob("*"):
        if path.suffix in (ENTRY_SUFFIX, TEMPORARY_SUFFIX):
            with suppress(OSError):  # another process may have deleted it
                status = path.stat()
                entries.append((status.st_mtime, status.st_size, path))
    expiry_time, total_bytes = time.time() - MAX_UNUSED_SECONDS, 0
    for last_use_time, size, path in sorted(entries, reverse=True):
        total_bytes += size
        if last_use_time < expiry_time or total_bytes > MAX_TOTAL_BYTES:
            with suppress(OSError):
                path.unlink()
