"""The builtins of scripts, one family per module. They operate on `semantics.values`."""
