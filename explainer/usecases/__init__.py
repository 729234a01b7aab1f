"""The use cases, such as `explain` and `check`, that the page, API, CLI and library all call."""
