"""Comparing layers: their disputes, their counts, and the documents that hold them."""
