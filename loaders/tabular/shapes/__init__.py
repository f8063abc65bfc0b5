"""One reader for each shape of table."""
