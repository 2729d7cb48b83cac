"""Results in forms for use elsewhere. In every one of them, a user's names stay text."""
