"""The Textual app, and plain mode beside it."""
