"""The evaluation of a run: folds, test measures and the baseline models."""
