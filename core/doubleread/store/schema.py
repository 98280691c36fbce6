"""The project file's tables.

A released step is never edited. A change is a new step, which takes version n to n + 1; a new
file goes through them all. `pk` is a row's number in this file. `key` is permanent too, and the
same in every project made from the same files, so that ids derived from it are as well.
"""

from collections.abc import Sequence

APPLICATION_ID = int.from_bytes(b"DblR")

_VERSION_1 = (
    "CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE import (
        pk INTEGER PRIMARY KEY,
        at TEXT NOT NULL,
        sources TEXT NOT NULL,  -- JSON list
        notices TEXT NOT NULL   -- JSON list
    )""",
    """CREATE TABLE document (
        pk INTEGER PRIMARY KEY,
        key TEXT NOT NULL,
        id TEXT NOT NULL UNIQUE,
        fields TEXT NOT NULL,   -- JSON object
        text TEXT NOT NULL
    )""",
    """CREATE TABLE concept (
        pk INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL UNIQUE,
        guideline TEXT NOT NULL DEFAULT '',
        declared INTEGER NOT NULL DEFAULT 0,  -- part of the tagset even if nobody uses it
        spans INTEGER NOT NULL DEFAULT 0      -- in current readings
    )""",
    """CREATE TABLE layer (
        pk INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0,
        documents INTEGER NOT NULL DEFAULT 0,
        spans INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE reading (
        pk INTEGER PRIMARY KEY AUTOINCREMENT,
        layer INTEGER NOT NULL REFERENCES layer,
        document INTEGER NOT NULL REFERENCES document,
        import INTEGER REFERENCES import,
        superseded_by INTEGER REFERENCES import,
        labels TEXT NOT NULL,   -- JSON list
        spans TEXT NOT NULL     -- JSON list of [concept pk, fragments, attributes, note]
    )""",
    "CREATE UNIQUE INDEX current_reading ON reading (layer, document) WHERE superseded_by IS NULL",
    "CREATE INDEX reading_document ON reading (document, layer, import)",
    """CREATE TABLE job (
        pk INTEGER PRIMARY KEY AUTOINCREMENT,
        state TEXT NOT NULL,
        attempt INTEGER NOT NULL DEFAULT 0,  -- only the process with the latest may write
        started REAL NOT NULL,
        heartbeat REAL NOT NULL,
        step TEXT NOT NULL DEFAULT '',
        done REAL NOT NULL DEFAULT 0,        -- from 0 to 1
        seconds_left REAL,
        error TEXT NOT NULL DEFAULT ''
    )""",
    """CREATE TABLE run (
        job INTEGER PRIMARY KEY REFERENCES job ON DELETE CASCADE,
        at TEXT NOT NULL,
        first INTEGER NOT NULL REFERENCES layer,
        second INTEGER NOT NULL REFERENCES layer,
        settings TEXT NOT NULL,  -- JSON object
        readings TEXT NOT NULL,  -- a hash of those used
        basis TEXT               -- JSON object, once the documents are split
    )""",
    """CREATE TABLE trial (
        run INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
        learner TEXT NOT NULL,
        series TEXT NOT NULL,
        alpha INTEGER NOT NULL,
        step INTEGER NOT NULL,
        repeat INTEGER NOT NULL,
        kappa REAL,
        documents REAL NOT NULL,
        totals BLOB NOT NULL,    -- this and the next two: zlib over NumPy's .npy format
        counts BLOB NOT NULL,
        predictions BLOB,
        PRIMARY KEY (run, learner, series, alpha, step, repeat)
    )""",
    # Finished tasks of an unfinished run, so that it can resume.
    """CREATE TABLE checkpoint (
        run INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
        task TEXT NOT NULL,
        counts BLOB NOT NULL,
        predictions BLOB NOT NULL,
        PRIMARY KEY (run, task)
    )""",
    # The rest are caches, which can be emptied at any time.
    """CREATE TABLE comparison (
        pk INTEGER PRIMARY KEY,
        layers TEXT NOT NULL UNIQUE,
        rules INTEGER NOT NULL,
        revisions TEXT NOT NULL DEFAULT ''
    )""",
    """CREATE TABLE compared (
        comparison INTEGER NOT NULL REFERENCES comparison ON DELETE CASCADE,
        document INTEGER NOT NULL,
        readings TEXT NOT NULL,
        tokens INTEGER NOT NULL,
        characters INTEGER NOT NULL,
        counts BLOB NOT NULL,
        PRIMARY KEY (comparison, document)
    ) WITHOUT ROWID""",
    """CREATE TABLE dispute (
        comparison INTEGER NOT NULL REFERENCES comparison ON DELETE CASCADE,
        document INTEGER NOT NULL,
        position INTEGER NOT NULL,
        id TEXT NOT NULL,
        kind TEXT NOT NULL,
        concepts TEXT NOT NULL,  -- ",3,7,"
        PRIMARY KEY (comparison, document, position)
    ) WITHOUT ROWID""",
    "CREATE INDEX dispute_id ON dispute (id)",
    """CREATE TABLE part_of_speech (
        tagger TEXT NOT NULL,
        document INTEGER NOT NULL REFERENCES document ON DELETE CASCADE,
        tags TEXT NOT NULL,
        PRIMARY KEY (tagger, document)
    ) WITHOUT ROWID""",
)

MIGRATIONS: Sequence[Sequence[str]] = (_VERSION_1,)
