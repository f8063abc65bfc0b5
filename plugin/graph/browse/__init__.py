"""Small read-only questions."""
