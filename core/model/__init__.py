"""From a table to a Problem: the columns, the terms, the rows and their triangular factor."""
