"""Keys, labels and kinds: how the graph is laid out."""
