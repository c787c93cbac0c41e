"""What a command may choose before any model is loaded."""

describes_fields = True
"""Only help and the API documents need the fields' docstrings, and finding those is slow."""
