"""Users' files. Readers only parse; `load` turns what they found into checked readings."""
