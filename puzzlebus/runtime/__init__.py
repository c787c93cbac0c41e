"""Runs handlers, in this process or on workers behind NATS. Knows no puzzle."""
