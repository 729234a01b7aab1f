"""Reads calls, strings and constants in program source or pasted snippets, without running it."""
