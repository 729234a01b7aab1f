"""Sends the recorded runs as HTTP requests."""
