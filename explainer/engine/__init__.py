"""Represents a schedule as plain values, and computes when it runs.

Nothing here parses cron text, words a sentence or reads the clock: the start time and the time zone
arrive as arguments. A "wall time" is what a local clock shows. A DST change either skips wall times
(a "gap") or repeats them (an "overlap", with a first and a second "pass").
"""
