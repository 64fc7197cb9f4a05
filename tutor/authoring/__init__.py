"""Tools for people who write lessons: scaffold, lint, key and print."""
