"""What is open, what is running and what is on display. Nothing here is a widget."""
