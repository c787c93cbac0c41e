"""The image service: pictures into 3x3 cells, previews, and the printable guide."""
