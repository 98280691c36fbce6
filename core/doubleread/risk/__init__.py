"""The heart-disease risk-factor extractor of Roberts et al. 2015, and its evaluation."""
