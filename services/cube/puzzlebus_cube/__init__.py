"""The cube service: mosaic patterns, and whole cubes."""
