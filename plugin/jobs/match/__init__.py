"""`match`: the graph to the linkage, and its pairs back to the graph."""
