"""Schedules in program source, whether a whole file or a pasted fragment. No code is ever run."""
