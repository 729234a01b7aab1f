"""The page: one form, rendered on the server and kept live by htmx."""
