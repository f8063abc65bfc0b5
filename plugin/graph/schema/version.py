"""The version of what tiefinder stores. Anything written under a higher one is refused untouched."""

SCHEMA_VERSION = 2
