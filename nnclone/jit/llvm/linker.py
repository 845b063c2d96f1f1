"""Compilation of LLVM IR for the host processor, and its linking into the process."""

import ctypes
import hashlib
import itertools
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from ..cache_store import find_cache_directory, read_entry, write_entry

_lock = threading.RLock()
_library_numbers = itertools.count()


@cache
def _describe_processor() -> tuple[str, str, str]:
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


@cache
def _get_target_machine(level: int) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, processor, features = _describe_processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        processor, features, opt=level, reloc="pic", codemodel="small"
    )


@cache
def _get_jit() -> Any:
    return llvm.create_lljit_compiler(_get_target_machine(1))


def _compile_object(text: str, is_fully_optimized: bool) -> bytes:
    machine = _get_target_machine(2 if is_fully_optimized else 1)
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_interleaving = False  # most arrays are short
    pass_builder = llvm.create_pass_builder(machine, options)
    if is_fully_optimized:
        passes = pass_builder.getModulePassManager()
    else:
        passes = llvm.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.add_simplify_cfg_pass()
        passes.add_sroa_pass()
        passes.add_dead_code_elimination_pass()
    passes.run(module, pass_builder)
    return machine.emit_object(module)


class Library:
    """Machine code, which stays loaded while this object exists."""

    def __init__(self, code: bytes, symbols: Iterable[str], base: Library | None = None) -> None:
        self.name, self._base = f"library{next(_library_numbers)}", base
        builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
        if base:
            builder.add_jit_library(base.name)
        for symbol in symbols:
            builder.export_symbol(symbol)
        self._tracker = builder.link(_get_jit(), self.name)

    def get_function(
        self, symbol: str, parameter_count: int, holds_gil: bool = True
    ) -> Callable[..., int]:
        """Return a callable for `symbol` that takes `parameter_count` integers or pointers.

        If `holds_gil`, the function may use Python's C API, and an exception that it sets is
        raised.
        """
        prototype = ctypes.PYFUNCTYPE if holds_gil else ctypes.CFUNCTYPE
        return prototype(*[ctypes.c_int64] * (parameter_count + 1))(self._tracker[symbol])


def compile_library(text: str, symbols: Iterable[str], base: Library) -> Library:
    """Compile the IR `text`, which may call `base`, with few passes to minimize compile time."""
    with _lock:
        return Library(_compile_object(text, is_fully_optimized=False), symbols, base)


def load_library(modules: Sequence[ModuleType], symbols: Iterable[str]) -> Library:
    """Return the `native` functions of `modules`, fully optimized, through the kernel cache."""
    digest = hashlib.sha256(repr((llvmlite.__version__, _describe_processor())).encode())
    sources = sorted(Path(__file__).parent.glob("*.py"))
    for path in [*sources, *(Path(str(module.__file__)) for module in modules)]:
        digest.update(path.read_bytes())
    for module in modules:  # imported constants are compiled in too
        digest.update(repr([x for x in vars(module).values() if type(x) in (int, float)]).encode())
    key, directory = digest.hexdigest(), find_cache_directory()
    with _lock:
        if directory and (cached := read_entry(directory, key)):
            return Library(bytes(cached), symbols)
        from .frontend import translate_modules

        code = _compile_object(translate_modules(modules), is_fully_optimized=True)
        if directory:
            write_entry(directory, key, code)
        return Library(code, symbols)
