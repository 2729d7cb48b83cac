"""Comparing runs, explaining a step, and checking a learner's numbers."""
