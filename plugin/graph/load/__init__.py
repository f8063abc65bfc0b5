"""Making the graph match a source."""
