"""Verdicts on who is who: merging two records, keeping them apart, and undoing either."""
