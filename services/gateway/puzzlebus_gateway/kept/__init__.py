"""Kept walls, live."""
