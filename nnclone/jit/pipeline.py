"""A Numba pipeline that optimizes each kernel once, with only the passes that kernels need.

Numba would optimize every function that a kernel calls, its own overloads included, emit its
machine code, and repeat both inside each caller. Here a callee is compiled to LLVM IR and no
further.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from numba.core import config, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import PassManager, register_pass

from .array_lowering import ArrayLower

MAX_OPTIMIZATION_LEVEL = 2  # below Numba's default of 3, to shorten compilation


class _CalleeLibrary(JITCodeLibrary):
    """Unoptimized LLVM IR, for linking into kernels."""

    codegen: Any = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _get_module_for_linking(self) -> llvm.ModuleRef:
        """Return the module linked with its callees, because Numba's libraries may also call it."""
        if self._shared_module is None:
            self._shared_module = self._final_module.clone()
            _link_callees(self._shared_module, self)
            _set_linkage(self._shared_module, "linkonce_odr")
        return self._shared_module


class _KernelLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        _link_callees(self._final_module, self)
        self._linking_libraries = []
        super().finalize()

    def _optimize_final_module(self) -> None:
        settings: Any = config
        tuning = llvm.create_pipeline_tuning_options(min(settings.OPT, MAX_OPTIMIZATION_LEVEL))
        tuning.loop_vectorization = bool(settings.LOOP_VECTORIZE)
        # The inner loops are unrolled by hand. Unrolling the others would double the code.
        tuning.loop_unrolling = tuning.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        # Inlining comes first, because the standard pipeline optimizes a callee at every level.
        inlining = llvm.create_new_module_pass_manager()
        inlining.add_sroa_pass()
        inlining.add_simplify_cfg_pass()
        inlining.add_always_inliner_pass()
        inlining.add_global_dead_code_eliminate_pass()
        inlining.add_sroa_pass()
        inlining.add_instruction_combine_pass()
        inlining.add_simplify_cfg_pass()
        inlining.add_refprune_pass()
        inlining.run(self._final_module, builder)
        # Optimizing the wrapper that unboxes the arguments would take longer than a small kernel.
        for function in self._final_module.functions:
            if function.name.startswith("_ZN7cpython"):
                function.add_function_attribute("noinline")
                function.add_function_attribute("optnone")
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        optimization = builder.getModulePassManager()
        optimization.add_refprune_pass()
        optimization.run(self._final_module, builder)


def _set_linkage(module: llvm.ModuleRef, linkage: str) -> None:
    for function in module.functions:
        if not function.is_declaration and function.linkage == llvm.Linkage.external:
            function.linkage = linkage


def _link_callees(module: llvm.ModuleRef, library: JITCodeLibrary) -> None:
    """Link into `module` one copy of each library that `library` calls, directly or indirectly."""
    for callee in _sort_callees(library):
        if isinstance(callee, _CalleeLibrary):
            copy = callee._final_module.clone()
            _set_linkage(copy, "linkonce_odr")
            module.link_in(copy)
        else:
            module.link_in(callee._get_module_for_linking(), preserve=True)


def _sort_callees(library: JITCodeLibrary) -> list[JITCodeLibrary]:
    """Return the direct and indirect callees of `library`, with callers first.

    The order matters because LLVM links only the definitions that are already referenced.
    """
    postorder: dict[JITCodeLibrary, None] = {}

    def visit(caller: JITCodeLibrary) -> None:
        for callee in caller._linking_libraries:
            if callee not in postorder:
                if isinstance(callee, _CalleeLibrary):
                    visit(callee)
                postorder[callee] = None

    visit(library)
    return list(reversed(postorder))


@contextmanager
def use_library_class(codegen: Any, library_class: type) -> Iterator[None]:
    """Make `codegen` create libraries of `library_class` inside the `with` block.

    The caller must hold Numba's compiler lock.
    """
    previous_class, codegen._library_class = codegen._library_class, library_class
    try:
        yield
    finally:
        codegen._library_class = previous_class


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.BaseNativeLowering):
    _name: Any = "nnclone_lowering"
    lowering_class = ArrayLower


class InlinePipeline(Compiler):
    def define_pipelines(self) -> list[PassManager]:
        manager = PassManager("nnclone")
        for compiler_pass in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.InlineOverloads,
            typed_passes.NopythonRewrites,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            _LoweringPass,
            typed_passes.NoPythonBackend,
        ):
            manager.add_pass(compiler_pass)
        manager.finalize()
        return [manager]


class KernelPipeline(InlinePipeline):
    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _KernelLibrary(codegen, function.__qualname__)
        self.state.library.enable_object_caching()
        with use_library_class(codegen, _CalleeLibrary):
            return super().compile_extra(function)
