"""The least-squares fit, its distributions, and the named quantities."""
