"""Results as people and programs take them: sentences, tables, JSON records and Plotly figures.

Sentences are plain text. Whoever shows one escapes it for the medium.
"""
