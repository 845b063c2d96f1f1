"""Export of a comparison as LaTeX, as spreadsheets, and as a model file."""
