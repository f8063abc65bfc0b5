"""From the graph to published leads."""
