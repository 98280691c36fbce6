"""The tables for the risk-factor extractor."""

TABLES: tuple[str, ...] = ()
