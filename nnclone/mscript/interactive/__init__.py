"""Input, completion, error reporting and figure display for the console and notebooks."""
