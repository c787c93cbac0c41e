"""Ways to choose a cube colour for each pixel."""
