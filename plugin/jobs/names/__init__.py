"""Names that may be one person's."""
