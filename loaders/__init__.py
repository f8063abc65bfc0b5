"""One reader a format, each giving the same tables. Knows no database."""
