"""The tables for suggested sides and likely errors."""

TABLES: tuple[str, ...] = ()
