"""The analyses that run before emission and choose how a program is translated."""
