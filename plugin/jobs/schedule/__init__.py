"""Rescoring on a timetable."""
