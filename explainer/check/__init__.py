"""Support for checking a repository: listing files, git, the report and the timeline."""
