"""A terminal tutor for ordinary least squares."""
