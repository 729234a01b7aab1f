"""Causes and fixes for text that is refused."""
