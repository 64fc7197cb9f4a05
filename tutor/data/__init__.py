"""Data files, model formulas and generated data."""
