"""What `auto` makes of a photograph: a portrait, or a scene."""
