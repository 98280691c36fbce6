"""Lexicons in a project, and the labelling of their candidates."""
