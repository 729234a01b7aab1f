"""Cron-shaped values that no product has claimed, in any text. Their scheduler is only a guess."""
