"""Which kind a tie is."""
