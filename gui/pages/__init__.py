"""The pages beside Descent, and the first screen."""
