"""`puzzlebus serve`: a broker and every service on one machine."""
