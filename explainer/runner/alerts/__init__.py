"""Alerts when a job fails or recovers, and pings after each run."""
