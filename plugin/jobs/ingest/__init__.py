"""From files to the graph, and out of it again."""
