"""Recognises logos, drawings and sprites."""
