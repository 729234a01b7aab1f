"""From English words to a schedule, by a small grammar that refuses what it is not sure of."""
