"""The tiling service: packing, edge-matching and sliding puzzles."""
