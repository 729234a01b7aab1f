"""Turns an English phrase, such as "every weekday at 9am", into a schedule.

The steps are `tokens` (words), `grammar` (facts), `clauses` (facts grouped by schedule) and
`meaning` (calendars). A phrase that could mean two things is rejected, never guessed at.
"""
