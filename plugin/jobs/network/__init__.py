"""From the graph to the network that the model sees."""
