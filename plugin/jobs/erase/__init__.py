"""`erase`: forgetting one person, and keeping them forgotten."""
