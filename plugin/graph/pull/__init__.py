"""Reading the graph as columns."""
