"""Training, publishing, and whether a run still holds."""
