"""Comparison tables: their plan, the reading of each cell, and what they come to."""
