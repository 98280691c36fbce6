"""The values that a project stores, and the units in which text is counted."""
