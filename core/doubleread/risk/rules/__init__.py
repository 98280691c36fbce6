"""What the extractor decides without training data, each decision with its reason."""
