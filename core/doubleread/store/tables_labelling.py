"""The tables for lexicons, candidates and judgements."""

TABLES: tuple[str, ...] = (
    # Each change is a new row. A concept's latest is its lexicon; none if that has no content.
    """CREATE TABLE lexicon (
        pk INTEGER PRIMARY KEY,
        concept INTEGER NOT NULL REFERENCES concept,
        at TEXT NOT NULL,
        content TEXT             -- JSON object
    )""",
    """CREATE TABLE snapped (
        layer INTEGER PRIMARY KEY REFERENCES layer,
        source INTEGER NOT NULL REFERENCES layer
    )""",
    # How many of a concept's spans are in derived and judged layers.
    """CREATE TABLE derived_spans (
        concept INTEGER PRIMARY KEY REFERENCES concept,
        spans INTEGER NOT NULL
    )""",
    """CREATE TABLE assignment (
        pk INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL,
        first TEXT NOT NULL,     -- the coder in seat 0
        second TEXT NOT NULL,
        first_layer INTEGER REFERENCES layer,
        second_layer INTEGER REFERENCES layer,
        highlights INTEGER REFERENCES layer,
        documents TEXT NOT NULL, -- how they were chosen, in words
        basis TEXT NOT NULL DEFAULT ''  -- the lexicons and highlights that gave its candidates
    )""",
    """CREATE TABLE asked (
        assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,
        concept INTEGER NOT NULL REFERENCES concept,
        attribute TEXT NOT NULL, -- that a positive candidate is given, if any
        PRIMARY KEY (assignment, concept)
    ) WITHOUT ROWID""",
    """CREATE TABLE assigned (
        document INTEGER NOT NULL REFERENCES document ON DELETE CASCADE,
        concept INTEGER NOT NULL REFERENCES concept,
        assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,
        PRIMARY KEY (document, concept, assignment)
    ) WITHOUT ROWID""",
    """CREATE TABLE candidate (
        pk INTEGER PRIMARY KEY AUTOINCREMENT,
        assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,
        document INTEGER NOT NULL REFERENCES document ON DELETE CASCADE,
        concept INTEGER NOT NULL REFERENCES concept,
        start INTEGER NOT NULL,
        fragments TEXT NOT NULL, -- this and the next: JSON lists
        attributes TEXT NOT NULL,
        highlight TEXT,          -- the attributes of the highlight that was snapped to it
        -- These follow from the judgements. An answer is a JSON list of attributes.
        dropped INTEGER NOT NULL DEFAULT 0,
        answer_0 TEXT,
        answer_1 TEXT,
        skipped_0 INTEGER NOT NULL DEFAULT 0,
        skipped_1 INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE INDEX candidate_queue ON candidate (assignment, concept, document, start)",
    "CREATE INDEX candidate_document ON candidate (document)",
    """CREATE TABLE judgement (
        pk INTEGER PRIMARY KEY,
        candidate INTEGER REFERENCES candidate,  -- none if it was refused
        seat INTEGER,            -- none for a manager's word on a highlight
        coder TEXT NOT NULL,
        kind TEXT NOT NULL,      -- label, skip, undo, drop, restore or refused
        answer TEXT NOT NULL,
        token TEXT NOT NULL UNIQUE,
        outcome TEXT NOT NULL,   -- what its sender must be told
        undoes INTEGER UNIQUE REFERENCES judgement,
        at TEXT NOT NULL
    )""",
    "CREATE INDEX judgement_candidate ON judgement (candidate)",
    # Documents whose layers lag behind: the pair's own and the outcome, or only the outcome.
    """CREATE TABLE lagging (
        document INTEGER PRIMARY KEY REFERENCES document ON DELETE CASCADE,
        only_outcome INTEGER NOT NULL DEFAULT 0
    )""",
)
