"""Reading, fitting and explaining a linear regression. Nothing here imports Qt."""
