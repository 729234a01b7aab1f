"""Kinds of configuration file, one module each."""
