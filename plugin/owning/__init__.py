"""Which files are tiefinder's. It replaces, removes, hides and locks away those, and no others."""
