"""Which pairs are worth measuring, and which of those are leads."""
