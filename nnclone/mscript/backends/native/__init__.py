"""The native backend, which compiles hot loops and falls back to the literal backend."""
