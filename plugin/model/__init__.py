"""Arrays in, arrays out. Knows no database and no file format."""
