"""Runs of the λ experiment: starting them, carrying them out and reading them."""
