"""Entities and the records of sources, as they are stored."""
