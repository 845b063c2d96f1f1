"""The vector registers of the processor that Numba compiles for."""

from functools import cache
from typing import NamedTuple

import llvmlite.binding as llvm
from numba.core.registry import cpu_target

_PROBE = """
define void @probe(ptr %address) {
  %x = load <8 x double>, ptr %address
  %y = fmul <8 x double> %x, %x
  store <8 x double> %y, ptr %address
  ret void
}"""


class VectorRegisters(NamedTuple):
    instruction_set: str
    width: int  # doubles in a register


@cache
def get_vector_registers() -> VectorRegisters:
    """Return the registers that LLVM selects, given NUMBA_CPU_NAME and NUMBA_CPU_FEATURES.

    An unknown processor is treated as SSE2, which has the fewest registers.
    """
    assembly = cpu_target.target_context.codegen()._tm.emit_assembly(llvm.parse_assembly(_PROBE))
    for register_name, instruction_set, width in (
        ("zmm", "AVX-512", 8),
        ("ymm", "AVX2", 4),
        (".2d", "NEON", 2),
    ):
        if register_name in assembly:
            return VectorRegisters(instruction_set, width)
    return VectorRegisters("SSE2", 2)
