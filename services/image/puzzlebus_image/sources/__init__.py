"""The first stage: what a wall is made from. `loading` is the way in."""
