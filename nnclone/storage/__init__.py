"""Saving and loading of .mat files, and export of networks as standalone functions."""
