"""Kept walls as the broker holds them. Gateways serve them, and a command lists them."""
