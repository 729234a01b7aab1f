"""One module for each tool that schedules jobs. `registry.py` collects their `Product`s."""
