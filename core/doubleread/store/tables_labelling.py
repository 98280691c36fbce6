"""The tables for lexicons, candidates and judgements."""

TABLES: tuple[str, ...] = ()
