"""Rules that translate graphics commands to calls of matplotlib."""
