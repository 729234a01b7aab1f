"""Reads crontab lines, whether in a crontab file, a Dockerfile, a script or a container."""
