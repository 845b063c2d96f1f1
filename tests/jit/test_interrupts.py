"""Tests that Ctrl-C during compilation raises KeyboardInterrupt and allows recompilation."""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = """
import signal
from numba.core import codegen
from nnclone.jit.decorators import kernel

@kernel
def add_one(x):
    return x + 1

# LLVM calls this hook through ctypes, which discards exceptions.
original_hook = codegen.JITCodeLibrary._object_compiled_hook

def interrupt_once(module, buffer, signals=[signal.SIGINT]):
    if signals and "add_one" in module.name:
        signal.raise_signal(signals.pop())
    original_hook(module, buffer)

codegen.JITCodeLibrary._object_compiled_hook = staticmethod(interrupt_once)
try:
    add_one(1)
except KeyboardInterrupt:
    print("interrupted", add_one(1), signal.getsignal(signal.SIGINT).__name__)
"""


def test_interrupt_in_llvm_callback_raises_keyboard_interrupt(tmp_path):
    Path("program.py").write_text(PROGRAM)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "0"}
    result = subprocess.run(
        [sys.executable, "program.py"], env=environment, capture_output=True, text=True
    )
    assert result.stdout == "interrupted 2 default_int_handler\n", result.stderr
    assert "Exception ignored" not in result.stderr
