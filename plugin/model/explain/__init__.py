"""A score as terms that add up, and as a sentence."""
