"""From RDF statements to tables."""
