"""The subcommands. Each module defines one click command, named `command`."""
