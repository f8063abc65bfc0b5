"""Writing leads, reading them, and withdrawing them."""
