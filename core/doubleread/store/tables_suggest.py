"""The tables for suggested sides and likely errors."""

TABLES: tuple[str, ...] = (
    # The span that a model asked about where no coder had one. It is part of the record.
    """CREATE TABLE proposal (
        decision INTEGER PRIMARY KEY REFERENCES decision,
        spans TEXT NOT NULL
    )""",
    # The rest are caches, which can be emptied at any time.
    """CREATE TABLE advice (
        kind TEXT PRIMARY KEY,      -- the table that it describes: 'suggestion' or 'suspect'
        basis TEXT NOT NULL,        -- whose readings, at which revision
        action INTEGER NOT NULL,    -- the latest at the time
        decisions INTEGER NOT NULL, -- how many were learned from
        kappa REAL                  -- between the taggers and the coders
    )""",
    """CREATE TABLE advice_job (
        kind TEXT PRIMARY KEY,
        job INTEGER NOT NULL REFERENCES job ON DELETE CASCADE
    )""",
    """CREATE TABLE suggestion (
        dispute TEXT PRIMARY KEY,
        document INTEGER NOT NULL REFERENCES document ON DELETE CASCADE,
        spans TEXT NOT NULL,
        confidence REAL NOT NULL,
        reason TEXT NOT NULL,
        decisions INTEGER NOT NULL
    ) WITHOUT ROWID""",
    "CREATE INDEX suggestion_document ON suggestion (document)",
    "CREATE INDEX suggestion_confidence ON suggestion (confidence)",
    """CREATE TABLE suspect (
        rank INTEGER PRIMARY KEY,   -- the worst first
        place TEXT NOT NULL UNIQUE,
        document INTEGER NOT NULL REFERENCES document ON DELETE CASCADE,
        concept INTEGER NOT NULL,
        problem TEXT NOT NULL,
        span TEXT NOT NULL,
        proposed TEXT NOT NULL,
        score REAL NOT NULL,
        reason TEXT NOT NULL
    )""",
    "CREATE INDEX suspect_document ON suspect (document)",
)
