"""The recorded graph around given nodes, read a little at a time."""
