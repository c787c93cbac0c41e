"""Reads photographs of real cubes: a face, a whole cube, or a built wall. Only this uses OpenCV."""
