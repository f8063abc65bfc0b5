"""What the analyst's page shows, as plain data."""
