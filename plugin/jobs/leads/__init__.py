"""Reading, explaining and reviewing leads."""
