"""Thin commands, each imported only when it is run."""
