"""Working out where a table is and what its columns mean."""
