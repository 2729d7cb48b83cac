"""What the plots are built from."""
