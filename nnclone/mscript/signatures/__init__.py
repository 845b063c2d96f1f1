"""The signatures of the builtins: their modules, effects and result types."""
