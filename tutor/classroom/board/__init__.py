"""The live board: what the class is doing, read from its attempt logs."""
