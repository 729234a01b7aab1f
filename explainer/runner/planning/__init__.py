"""Turns schedules into recorded runs."""
