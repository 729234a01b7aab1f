"""What a schedule means, and when it runs. No text, I/O or clock: those arrive as arguments."""
