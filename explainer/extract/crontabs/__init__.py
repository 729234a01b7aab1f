"""What the kinds of file that hold or write a crontab share."""
