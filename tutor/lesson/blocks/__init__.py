"""The kinds of fenced block. A new kind is a class in this folder and a line in `kinds.py`."""
