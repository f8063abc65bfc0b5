"""The Cypher files."""
