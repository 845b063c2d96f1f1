"""Compiled kernels over plain arrays, with no dependency on the network object."""
