"""Matching lexicons to text, their files, and what is built on their matches."""
