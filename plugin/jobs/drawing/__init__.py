"""Charts: what is on one, keeping it by name, and drawing it as a file."""
