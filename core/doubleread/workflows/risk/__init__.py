"""The risk-factor extractor on a project's or a folder's notes."""
