"""Warnings about a valid schedule, and the cause and fix of an invalid one."""
