"""Things to play with, free of any screen."""
