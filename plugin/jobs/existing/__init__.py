"""Mapping a graph that was in Neo4j before tiefinder came, and leaving it as it was."""
