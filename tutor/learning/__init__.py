"""One learner's way through the course, kept in an attempt log."""
