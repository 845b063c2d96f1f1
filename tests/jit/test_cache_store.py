"""Tests of checksums, atomic writes and pruning of cache entries."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from nnclone.jit import cache_store
from nnclone.jit.cache_store import read_entry, write_entry

PAYLOAD = random.Random(0).randbytes(20_000)
DAY_SECONDS = 24 * 3600


def set_age(path, day_count):
    timestamp = time.time() - day_count * DAY_SECONDS
    os.utime(path, (timestamp, timestamp))


def list_names(directory):
    return sorted(path.name for path in directory.iterdir())


@pytest.mark.parametrize(
    "corrupt",
    [
        pytest.param(lambda data: data[:4096] + bytes(4096) + data[8192:], id="zeroed block"),
        pytest.param(lambda data: data[:-1], id="truncated"),
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data + b"\0", id="extended"),
    ],
)
def test_read_rejects_corrupt_entry(tmp_path, corrupt):
    write_entry(tmp_path, "a", PAYLOAD)
    assert read_entry(tmp_path, "a") == PAYLOAD
    path = tmp_path / "a.nbc"
    path.write_bytes(corrupt(path.read_bytes()))
    assert read_entry(tmp_path, "a") is None


def test_read_rejects_entry_of_another_key(tmp_path):
    write_entry(tmp_path, "a", PAYLOAD)
    (tmp_path / "a.nbc").rename(tmp_path / "b.nbc")
    assert read_entry(tmp_path, "b") is None


def test_failed_write_leaves_no_file(tmp_path, monkeypatch):
    def write_partially(path, data):
        path.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_partially)
    write_entry(tmp_path, "a", PAYLOAD)
    assert list_names(tmp_path) == []


def test_concurrent_writers_never_expose_partial_entry(tmp_path):
    payloads = [PAYLOAD * count for count in range(1, 41)]

    def write_and_read(payload):
        write_entry(tmp_path, "a", payload)
        return bytes(read_entry(tmp_path, "a"))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, payloads)) <= set(payloads)
    assert list_names(tmp_path) == ["a.nbc"]


def test_write_prunes_expired_entries_only(tmp_path):
    for key in ("expired", "reused"):
        write_entry(tmp_path, key, PAYLOAD)
    for name in ("expired.nbc", "reused.nbc", "orphan.tmp", "unrelated.txt"):
        (tmp_path / name).touch()
        set_age(tmp_path / name, 31)
    read_entry(tmp_path, "reused")
    write_entry(tmp_path, "new", PAYLOAD)
    assert list_names(tmp_path) == ["new.nbc", "reused.nbc", "unrelated.txt"]


def test_write_prunes_least_recently_used_past_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_store, "MAX_TOTAL_BYTES", 2.5 * len(PAYLOAD))
    for key, day_count in (("a", 1), ("b", 2), ("c", 0)):
        write_entry(tmp_path, key, PAYLOAD)
        set_age(tmp_path / f"{key}.nbc", day_count)
    assert list_names(tmp_path) == ["a.nbc", "c.nbc"]
