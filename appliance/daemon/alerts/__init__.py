"""Tells the owner, once, of a trouble that lasts, and again when it mends."""
