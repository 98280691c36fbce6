"""Help from models: a suggested side for each dispute, and likely errors. docs/suggestions.md.

Whatever is said of a document comes from models that were trained on other documents.
"""
