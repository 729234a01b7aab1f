"""Checking a repository: the walk, git, the report and the timeline."""
