"""The emitters of statements and function definitions."""
