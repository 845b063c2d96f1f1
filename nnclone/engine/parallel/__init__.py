"""Threads that run the chunks of a pass on several cores."""
