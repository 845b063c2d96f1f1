"""Plotting functions that ported scripts need in addition to `matplotlib.pyplot`."""
