"""Reading an answer and judging its method."""
