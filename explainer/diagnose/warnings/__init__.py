"""Warnings about valid schedules."""
