"""What the readers of node-and-edge files share."""
