"""The risk-factor extractor's findings, scores and ablations, in words and tables."""
