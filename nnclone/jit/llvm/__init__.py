"""Compilation to machine code with llvmlite alone, which loads much faster than Numba."""
