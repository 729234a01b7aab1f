"""Guesses at values that look like cron expressions but belong to no known product."""
