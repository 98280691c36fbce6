"""Settling disputes: the choices, repeated disputes, merge rules, clashes, and the result."""
