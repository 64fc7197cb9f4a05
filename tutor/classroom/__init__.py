"""Roster, SSH server, live board and gradebook."""
