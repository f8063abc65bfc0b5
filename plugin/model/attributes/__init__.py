"""People's properties as evidence, and which of them are fair."""
