"""Ways to look at a chip. Each is imported only when it is asked for."""
