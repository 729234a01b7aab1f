"""Compares, shifts and subtracts whole schedules, by holding their runs as bit masks."""
