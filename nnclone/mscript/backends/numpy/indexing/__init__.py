"""Ranges and subscripts, as zero-based indices and slices."""
