"""Runs as sets of bits, which can be compared, shifted and subtracted for all time."""
