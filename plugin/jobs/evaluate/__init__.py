"""How far to trust the leads."""
