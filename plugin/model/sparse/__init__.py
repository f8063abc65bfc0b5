"""Sparse matrices, and spreading work on them over the cores."""
