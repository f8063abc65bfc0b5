"""Taking one person out of the database."""
