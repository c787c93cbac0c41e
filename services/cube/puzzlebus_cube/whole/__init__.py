"""The shortest solution of a whole cube."""
