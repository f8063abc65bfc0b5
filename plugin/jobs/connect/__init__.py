"""`connect`: what is already known to join some subjects."""
