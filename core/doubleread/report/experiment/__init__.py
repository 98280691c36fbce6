"""A run of the λ experiment in sentences, grids, tables and figures."""
