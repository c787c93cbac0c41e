"""The turns that put a given 3x3 pattern on the front of a solved cube."""
