"""Building blocks that panels, pages, plots and dialogs share."""
