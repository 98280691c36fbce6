"""Agreement and amounts, as sentences, grids, figures and tables."""
