"""From a grid of cells to tables."""
