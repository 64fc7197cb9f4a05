"""A plot description and a size in, styled text out."""
