"""Tests of kernel cache invalidation, using a small kernel outside the package."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from helpers import ROOT

from nnclone.jit import cache
from nnclone.jit.decorators import JIT_ENABLED, Kernel

pytestmark = pytest.mark.skipif(not JIT_ENABLED, reason="NUMBA_DISABLE_JIT is set")

SOURCES = {
    "tiny_constants.py": "GAIN = 2\nOFFSET = 100\nUNUSED = 5\n",
    "tiny_helpers.py": """
from typing import NamedTuple
import tiny_constants
from tiny_constants import GAIN
from nnclone.jit.decorators import inline_kernel, kernel, with_compiled_methods
from nnclone.jit.registry import defer_registration

@with_compiled_methods
class Pair(NamedTuple):
    first: int; second: int
    def get_first(self):
        return self.first + 0

@inline_kernel
def scale(x, bias=0):
    return x * GAIN + bias

@kernel
def shift(x):
    return x + tiny_constants.OFFSET

def copy_value(x):
    return x

defer_registration("lowering", "define_kernel", kernel(lambda x: x * 1), copy_value)
""",
    "tiny_kernel.py": """
from nnclone.jit.decorators import kernel
from tiny_helpers import Pair, copy_value, scale, shift

@kernel
def compute(pair):
    return shift(scale(copy_value(pair.get_first())))

ARGUMENT = Pair(first=3, second=4)
""",
}
PRINT_RESULT = "from tiny_kernel import *; print(compute(ARGUMENT))"


def edit_source(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def project(tmp_path):
    directory = tmp_path / "project"
    directory.mkdir()
    for name, source in SOURCES.items():
        (directory / name).write_text(source)
    return directory


@pytest.fixture
def run_kernel(project, tmp_path):
    """Return a function that runs the kernel in a subprocess and returns (result, was_compiled)."""

    def run(directory=project, setup="", **environment):
        environment |= {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
        process = subprocess.run(
            [sys.executable, "-B", "-c", f"{setup}\n{PRINT_RESULT}"],
            cwd=directory,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert process.returncode == 0, process.stderr
        return int(process.stdout), "compiling" in process.stderr

    return run


@pytest.fixture
def compute_key(project, monkeypatch):
    """Return a function that imports the kernel again and computes its cache key."""
    monkeypatch.syspath_prepend(project)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def compute():
        import tiny_kernel

        for name in SOURCES:
            del sys.modules[name.removesuffix(".py")]
        dispatcher = tiny_kernel.compute.compiled
        signature = (dispatcher.typeof_pyval(tiny_kernel.ARGUMENT),)
        return cache._compute_key(tiny_kernel.compute, signature, dispatcher.targetctx)

    return compute


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        pytest.param("tiny_constants.py", "GAIN = 2", "GAIN = 3", id="imported constant"),
        pytest.param("tiny_constants.py", "OFFSET = 100", "OFFSET = 1", id="module attribute"),
        pytest.param("tiny_helpers.py", "x * GAIN", "x - GAIN", id="inlined function"),
        pytest.param("tiny_helpers.py", "bias=0", "bias=1", id="default argument"),
        pytest.param("tiny_helpers.py", "x + tiny", "x / tiny", id="called kernel"),
        pytest.param("tiny_helpers.py", "self.first + 0", "self.first + 1", id="method"),
        pytest.param("tiny_helpers.py", "x * 1", "x * 2", id="substitute"),
        pytest.param("tiny_helpers.py", "first: int; second", "second: int; first", id="fields"),
        pytest.param("tiny_kernel.py", "first=3", "first=3.0", id="signature"),
    ],
)
def test_key_covers_dependency(project, compute_key, name, old, new):
    original_key = compute_key()
    edit_source(project / name, old, new)
    assert compute_key() != original_key


def test_key_ignores_code_that_is_not_compiled(project, compute_key):
    original_key = compute_key()
    edit_source(project / "tiny_constants.py", "UNUSED = 5", "UNUSED = 6")
    edit_source(project / "tiny_helpers.py", "@inline_kernel", "# A comment.\n@inline_kernel")
    assert compute_key() == original_key


@pytest.mark.parametrize(
    ("target", "value"),
    [
        *[(f"{name}.__version__", "0") for name in ("numba", "llvmlite", "numpy", "scipy")],
        ("sys.version_info", (3, 99, 0)),
        ("numba.core.config.BOUNDSCHECK", 1),
        ("nnclone.jit.cache.COMPILER_DIGEST", ""),
    ],
)
def test_key_covers_toolchain(compute_key, monkeypatch, target, value):
    original_key = compute_key()
    with monkeypatch.context() as patch:
        patch.setattr(target, value)
        assert compute_key() != original_key


@pytest.mark.parametrize(("path", "is_covered"), [("lowering.py", True), ("llvm/emit.py", False)])
def test_compiler_digest_covers_only_top_level_modules(project, monkeypatch, path, is_covered):
    monkeypatch.setattr(cache, "COMPILER_DIRECTORY", project)
    original_digest = cache._hash_compiler_sources()
    (project / "llvm").mkdir()
    (project / path).write_text("VERSION = 2")
    assert (cache._hash_compiler_sources() != original_digest) == is_covered


def test_swapped_entries_are_recompiled(run_kernel, tmp_path):
    assert run_kernel() == (106, True)
    first_path, second_path, _ = (tmp_path / "cache").rglob("*.nbc")
    first_content = first_path.read_bytes()
    second_path.replace(first_path)
    second_path.write_bytes(first_content)
    assert [run_kernel(), run_kernel()] == [(106, True), (106, False)]


def test_failed_write_does_not_leave_old_code_in_use(project, run_kernel):
    assert run_kernel() == (106, True)
    edit_source(project / "tiny_constants.py", "GAIN = 2", "GAIN = 3")
    fail_writes = "import pathlib, unittest.mock as m\n"
    fail_writes += "pathlib.Path.write_bytes = m.Mock(side_effect=OSError(28, 'Disk full'))"
    assert [run_kernel(setup=fail_writes), run_kernel()] == [(109, True), (109, True)]


def test_cpu_models_do_not_evict_each_other(run_kernel):
    for expected in ((106, True), (106, False)):
        assert [run_kernel(), run_kernel(NUMBA_CPU_NAME="generic")] == [expected, expected]


def test_checkouts_share_entries_without_eviction(project, run_kernel, tmp_path):
    assert run_kernel() == (106, True)
    checkout = shutil.copytree(project, tmp_path / "checkout", copy_function=shutil.copy)
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(
        ROOT / "nnclone", checkout / "nnclone", ignore=ignore, copy_function=shutil.copy
    )
    assert run_kernel(checkout) == (106, False)
    edit_source(checkout / "tiny_constants.py", "OFFSET = 100", "OFFSET = 200")
    assert [run_kernel(checkout), run_kernel()] == [(206, True), (106, False)]


def test_concurrent_threads_share_one_dispatcher(monkeypatch):
    barrier = Barrier(2, timeout=60)

    def create_dispatcher(kernel):
        barrier.wait()
        return object()

    monkeypatch.setattr(cache, "create_dispatcher", create_dispatcher)
    kernel = Kernel(lambda: 0)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: kernel.compiled, range(2))
    assert first is second is kernel.compiled
