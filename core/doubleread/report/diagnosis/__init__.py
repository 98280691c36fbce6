"""A diagnosis in words, grids and tables. Without `text`, nothing of a document is in them."""
