"""Views of the run at the cursor."""
