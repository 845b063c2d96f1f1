"""Shared utilities: array conversion, argument validation, structs and release selection."""
