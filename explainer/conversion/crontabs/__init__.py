"""Converts a whole crontab into the files that run its jobs on another scheduler."""
