"""Reads and validates the settings of apps and jobs, and applies configs to the ledger."""
