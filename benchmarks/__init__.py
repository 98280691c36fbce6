"""Measurements of speed and of calibration. docs/benchmarks.md has their figures and commands."""
