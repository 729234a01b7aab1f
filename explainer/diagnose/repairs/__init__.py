"""Finds the likely cause of an invalid expression, and suggests a fix."""
