"""How far the leads on a network can be trusted."""
