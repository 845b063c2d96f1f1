"""Rewrites of MATLAB's dynamic features into static code, which precede all planning."""
