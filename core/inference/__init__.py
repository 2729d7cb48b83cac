"""How far to trust the exact fit."""
