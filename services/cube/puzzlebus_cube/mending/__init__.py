"""Puts right a cube that a builder has turned wrongly."""
