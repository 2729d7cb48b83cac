"""What every stage uses: arrays, limits, progress and words."""
