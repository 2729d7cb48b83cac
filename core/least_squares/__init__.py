"""The exact least-squares answer."""
