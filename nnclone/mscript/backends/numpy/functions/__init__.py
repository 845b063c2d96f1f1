"""Rules that translate builtins to direct Python; `nnclone.matlab` provides the other builtins."""
