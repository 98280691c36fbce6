"""Sequence taggers: one B/I/O model for each concept, a document being one sequence."""
