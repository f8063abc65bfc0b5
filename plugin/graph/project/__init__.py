"""Deriving ties from facts."""
