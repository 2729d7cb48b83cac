"""Panels send intent to the controller and show its state."""
